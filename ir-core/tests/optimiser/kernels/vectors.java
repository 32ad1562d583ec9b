//! halves global=16384 a=random:16384 b=random:16384 out=zeros:16384
//+ vectorise: loaded 16 bytes
//+ vectorise: stored 16 bytes
//+ vectorise: computed 2 at a time
@Reflect static void halves(F16Array a, F16Array b, F16Array out) {
    out.array(GIX()).value(F16.mul(F16.add(a.array(GIX()), b.array(GIX())), a.array(GIX())).value());
}

// A wide store would overwrite the elements between.
//! everyOther global=8192 out=random:16384
//- vectorise: stored
@Reflect static void everyOther(S32Array out) {
    out.array(2 * GIX(), GIX());
}

// A wide load would take in an element that the next work-item writes.
//! spareLane global=512 a=random:2052
//- vectorise: loaded 16
@Reflect static void spareLane(S32Array a) {
    int i = 4 * GIX();
    a.array(i + 5, a.array(i) + a.array(i + 2) + a.array(i + 3));
}

//! swapPairs global=4096 a=random:8192 out=zeros:8192
//+ vectorise: loaded
//! swapPairs global=4096 a=random:8192 out=a
@Reflect static void swapPairs(S32Array a, S32Array out) {
    int i = 2 * GIX();
    out.array(i, a.array(i + 1));
    out.array(i + 1, a.array(i) + 1);
}

//! weighted global=2048 weights=random:43 out=zeros:2048 n=43
//+ widen: iterations at a time
@Reflect static void weighted(F32Array weights, F32Array out, int n) {
    float sum = GIX();
    for (int k = 1; k < n; k++) sum = sum * 0.5f + weights.array(k);
    out.array(GIX(), sum);
}

//! logistic global=64 a=random:64 n=200
//- widen:
@Reflect static void logistic(F32Array a, int n) {
    float x = a.array(GIX());
    for (int k = 0; k < n; k++) x = 3.7f * x * (1f - x);
    a.array(GIX(), x);
}

//! field global=260 a=random:50 out=zeros:260
//+ vectorise: computed 4 at a time
@Reflect static void field(F32Array a, F32Array out) {
    float sum = 0f;
    for (int k = 0; k < a.length(); k++) sum += 1f / (float) Math.sqrt(a.array(k) + GIX());
    out.array(GIX(), sum);
}

// Each division needs the one before.
//! fraction global=40 a=random:50 out=zeros:40
//- vectorise: computed
@Reflect static void fraction(F32Array a, F32Array out) {
    float x = GIX();
    for (int k = 0; k < a.length(); k++) x = 1f / (a.array(k) + x);
    out.array(GIX(), x);
}

//! halfProduct global=64,32 a=random:1280 b=random:2560 out=zeros:2048 depth=40
//+ vectorise: computed 2 at a time
@Reflect static void halfProduct(F16Array a, F16Array b, F16Array out, int depth) {
    F16 sum = F16.of(0f);
    for (int k = 0; k < depth; k++) sum = F16.add(sum, F16.mul(a.array(GIY() * depth + k), b.array(k * GSX() + GIX())));
    out.array(GIY() * GSX() + GIX()).value(sum.value());
}
