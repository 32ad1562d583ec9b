// Kernels with local memory and barriers. A `//!` line is a launch, as in the optimiser's tests.

interface Floats extends NonMappableIface {
    float array(long i);
    void array(long i, float value);
    DeviceSchema<Floats> deviceSchema = DeviceSchema.of(Floats.class, s -> s.array("array", 1056));
    static Floats createLocal() { return null; }
}

interface Ints extends NonMappableIface {
    int array(long i);
    void array(long i, int value);
    DeviceSchema<Ints> deviceSchema = DeviceSchema.of(Ints.class, s -> s.array("array", 512));
    static Ints createLocal() { return null; }
}

//! dot global=40000512 local=512 a=random:40000001 b=random:40000001 out=zeros:78126
@Reflect static void dot(F32Array a, F32Array b, F32Array out) {
    Floats sums = Floats.createLocal();
    int lane = LIX(), i = BIX() * LSX() + lane;
    sums.array(lane, i < a.length() ? a.array(i) * b.array(i) : 0f);
    barrier();
    for (int s = LSX() >> 1; s > 0; s >>= 1) {
        if (lane < s) sums.array(lane, sums.array(lane) + sums.array(lane + s));
        barrier();
    }
    if (lane == 0) out.array(BIX(), sums.array(0));
}

//! interleaved global=50000000 local=128 a=random:50000000 out=zeros:390625
@Reflect static void interleaved(S32Array a, S32Array out) {
    Ints best = Ints.createLocal();
    int lane = LIX();
    best.array(lane, a.array(GIX()));
    for (int s = 1; s < LSX(); s *= 2) {
        barrier();
        if (lane % (2 * s) == 0 && best.array(lane + s) > best.array(lane)) best.array(lane, best.array(lane + s));
    }
    if (lane == 0) out.array(BIX(), best.array(0));
}

//! scan global=33554432 local=256 a=random:33554432 out=zeros:33554432
@Reflect static void scan(S32Array a, S32Array out) {
    Ints sums = Ints.createLocal();
    int lane = LIX();
    sums.array(lane, a.array(GIX()));
    barrier();
    for (int offset = 1; offset < LSX(); offset *= 2) {
        int before = 0;
        if (lane >= offset) before = sums.array(lane - offset);
        barrier();
        sums.array(lane, sums.array(lane) + before);
        barrier();
    }
    out.array(GIX(), sums.array(lane));
}

//! groupPerRow global=4194304 local=256 a=random:67108864 out=zeros:67108864 n=4096
@Reflect static void groupPerRow(F32Array a, F32Array out, int n) {
    Floats sums = Floats.createLocal();
    int lane = LIX(), start = BIX() * n;
    float own = 0f;
    for (int j = lane; j < n; j += LSX()) own += a.array(start + j) * a.array(start + j);
    sums.array(lane, own);
    for (int s = LSX() / 2; s > 0; s /= 2) {
        barrier();
        if (lane < s) sums.array(lane, sums.array(lane) + sums.array(lane + s));
    }
    barrier();
    float scale = 1f / (float) Math.sqrt(sums.array(0) / n);
    for (int j = lane; j < n; j += LSX()) out.array(start + j, a.array(start + j) * scale);
}

//! tiledTurn global=6400,6400 local=32,32 a=random:40960000 out=zeros:40960000 n=6400
@Reflect static void tiledTurn(F32Array a, F32Array out, int n) {
    Floats tile = Floats.createLocal();
    tile.array(LIY() * 33 + LIX(), a.array(GIY() * n + GIX()));
    barrier();
    out.array((BIX() * 32 + LIY()) * n + BIY() * 32 + LIX(), tile.array(LIX() * 33 + LIY()));
}

//! guardedTiles global=1504,1504 local=32,32 a=random:2250000 b=random:2250000 c=zeros:2250000 n=1500
//! guardedTiles global=2048,2048 local=16,16 a=random:4194304 b=random:4194304 c=zeros:4194304 n=2048
@Reflect static void guardedTiles(F32Array a, F32Array b, F32Array c, int n) {
    Floats left = Floats.createLocal();
    Floats right = Floats.createLocal();
    int side = LSX(), i = LIX(), j = LIY(), row = GIX(), column = GIY();
    float sum = 0f;
    for (int start = 0; start < n; start += side) {
        left.array(i * side + j, row < n && start + j < n ? a.array(row * n + start + j) : 0f);
        right.array(i * side + j, start + i < n && column < n ? b.array((start + i) * n + column) : 0f);
        barrier();
        for (int k = 0; k < side; k++) sum += left.array(i * side + k) * right.array(k * side + j);
        barrier();
    }
    if (row < n && column < n) c.array(row * n + column, sum);
}

//! patches global=262144 local=256 a=random:4194304 b=random:4194304 c=zeros:4194304 n=2048
@Reflect static void patches(F32Array a, F32Array b, F32Array c, int n) {
    Floats left = Floats.createLocal();
    Floats right = Floats.createLocal();
    float[] sums = new float[16];
    int top = BIX() / (n / 64) * 64, side = BIX() % (n / 64) * 64, row = LIX() / 16 * 4, column = LIX() % 16 * 4;
    for (int start = 0; start < n; start += 8) {
        for (int i = LIX(); i < 512; i += 256) {
            left.array(i, a.array((top + i / 8) * n + start + i % 8));
            right.array(i, b.array((start + i / 64) * n + side + i % 64));
        }
        barrier();
        for (int k = 0; k < 8; k++) {
            for (int i = 0; i < 4; i++) {
                for (int j = 0; j < 4; j++) sums[i * 4 + j] += left.array((row + i) * 8 + k) * right.array(k * 64 + column + j);
            }
        }
        barrier();
    }
    for (int i = 0; i < 16; i++) c.array((top + row + i / 4) * n + side + column + i % 4, sums[i]);
}

//! haloBlur global=40000000 local=256 a=random:40000008 out=zeros:40000000
@Reflect static void haloBlur(F32Array a, F32Array out) {
    Floats line = Floats.createLocal();
    line.array(LIX(), a.array(GIX()));
    if (LIX() < 8) line.array(LSX() + LIX(), a.array(GIX() + LSX()));
    barrier();
    float sum = 0f;
    for (int k = 0; k <= 8; k++) sum += line.array(LIX() + k);
    out.array(GIX(), sum / 9f);
}

//! tiledField global=65536 local=256 xs=random:65536 out=zeros:65536
@Reflect static void tiledField(F32Array xs, F32Array out) {
    Floats tile = Floats.createLocal();
    float own = xs.array(GIX()), sum = 0f;
    for (int start = 0; start < GSX(); start += LSX()) {
        tile.array(LIX(), xs.array(start + LIX()));
        barrier();
        for (int j = 0; j < LSX(); j++) sum += 1f / (float) Math.sqrt((tile.array(j) - own) * (tile.array(j) - own) + 0.1f);
        barrier();
    }
    out.array(GIX(), sum);
}

//! strideThenTree global=262144 local=256 a=random:60000000 out=zeros:1024
@Reflect static void strideThenTree(F32Array a, F32Array out) {
    Floats sums = Floats.createLocal();
    float own = 0f;
    for (int i = GIX(); i < a.length(); i += GSX()) own += a.array(i);
    sums.array(LIX(), own);
    for (int s = LSX() / 2; s > 0; s /= 2) {
        barrier();
        if (LIX() < s) sums.array(LIX(), sums.array(LIX()) + sums.array(LIX() + s));
    }
    if (LIX() == 0) out.array(BIX(), sums.array(0));
}

//! firstLaneSums global=16777216 local=64 a=random:16777216 out=zeros:262144
@Reflect static void firstLaneSums(F32Array a, F32Array out) {
    Floats values = Floats.createLocal();
    values.array(LIX(), a.array(GIX()));
    barrier();
    if (LIX() == 0) {
        float sum = 0f;
        for (int k = 0; k < LSX(); k++) sum += values.array(k);
        out.array(BIX(), sum);
    }
}

//! treeInBuffer global=33554432 local=256 a=random:33554432
@Reflect static void treeInBuffer(S32Array a) {
    for (int s = LSX() / 2; s > 0; s /= 2) {
        if (LIX() < s) a.array(GIX(), a.array(GIX()) + a.array(GIX() + s));
        barrier();
    }
}

//! tiledStencil global=6400,6400 local=16,16 a=random:40985604 out=zeros:40960000
@Reflect static void tiledStencil(F32Array a, F32Array out) {
    Floats tile = Floats.createLocal();
    for (int i = LIY() * 16 + LIX(); i < 18 * 18; i += 256) {
        tile.array(i, a.array((BIY() * 16 + i / 18) * (GSX() + 2) + BIX() * 16 + i % 18));
    }
    barrier();
    int at = (LIY() + 1) * 18 + LIX() + 1;
    out.array(GIY() * GSX() + GIX(), tile.array(at - 1) + tile.array(at + 1) + tile.array(at - 18) + tile.array(at + 18));
}
