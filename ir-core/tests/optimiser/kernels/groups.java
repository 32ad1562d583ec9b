interface Shared extends NonMappableIface {
    float array(long i);
    void array(long i, float value);
    DeviceSchema<Shared> deviceSchema = DeviceSchema.of(Shared.class, s -> s.array("array", 256));
    static Shared createLocal() { return null; }
}

//! largest global=16384 local=256 a=random:16384 out=zeros:64
//+ map: each thread with
//+ map: shuffles replace its local memory
//! largest global=9856 local=128 a=random:9856 out=zeros:77
//+ map: each thread with
//! largest global=256 local=256 a=random:256 out=zeros:1
//? map: more would not be faster
//! largest global=16384 local=256 a=random:16380 out=zeros:64
@Reflect static void largest(F32Array a, F32Array out) {
    Shared best = Shared.createLocal();
    int lane = LIX();
    best.array(lane, a.array(GIX()));
    for (int stride = LSX() / 2; stride > 0; stride /= 2) {
        barrier();
        if (lane < stride) best.array(lane, Math.max(best.array(lane), best.array(lane + stride)));
    }
    if (lane == 0) out.array(BIX(), best.array(0));
}

//! scan global=8192 local=128 a=random:8192
//+ map: shuffles replace its local memory
@Reflect static void scan(F32Array a) {
    Shared sums = Shared.createLocal();
    int lane = LIX();
    sums.array(lane, a.array(GIX()));
    for (int offset = 1; offset < LSX(); offset *= 2) {
        barrier();
        float before = lane >= offset ? sums.array(lane - offset) : 0f;
        barrier();
        sums.array(lane, sums.array(lane) + before);
    }
    a.array(GIX(), sums.array(lane));
}

//! tiledProduct global=64,40 local=8,8 a=random:10560 b=random:16896 out=zeros:2560 depth=264
//+ map: each thread with
//- map: shuffles
//+ prefetch: the next iteration's data
// The loop's loads could read what the kernel stores.
//! tiledProduct global=8,8 local=8,8 a=random:2112 b=a out=a depth=264
//- prefetch:
@Reflect static void tiledProduct(F32Array a, F32Array b, F32Array out, int depth) {
    Shared left = Shared.createLocal();
    Shared right = Shared.createLocal();
    int x = LIX(), y = LIY(), side = LSX();
    float sum = 0f;
    for (int start = 0; start < depth; start += side) {
        left.array(y * side + x, a.array(GIY() * depth + start + x));
        right.array(y * side + x, b.array((start + y) * GSX() + GIX()));
        barrier();
        for (int k = 0; k < side; k++) sum += left.array(y * side + k) * right.array(k * side + x);
        barrier();
    }
    out.array(GIY() * GSX() + GIX(), sum);
}

//! partedGroup global=8192 local=128 a=random:8192 waiting=100
//? map: not every work-item of a group is sure to reach
@Reflect static void partedGroup(F32Array a, int waiting) {
    if (LIX() < waiting) barrier();
    a.array(GIX(), 1f);
}
