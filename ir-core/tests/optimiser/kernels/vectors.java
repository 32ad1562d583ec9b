//! halves global=16384 a=random:16384 b=random:16384 out=zeros:16384
//+ vectorise: loaded 16 bytes
//+ vectorise: stored 16 bytes
//+ vectorise: two at a time
@Reflect static void halves(F16Array a, F16Array b, F16Array out) {
    out.array(GIX()).value(F16.mul(F16.add(a.array(GIX()), b.array(GIX())), a.array(GIX())).value());
}

// A wide store would overwrite the elements between.
//! everyOther global=8192 out=random:16384
//- vectorise: stored
@Reflect static void everyOther(S32Array out) {
    out.array(2 * GIX(), GIX());
}

//! swapPairs global=4096 a=random:8192 out=zeros:8192
//+ vectorise: loaded
//! swapPairs global=4096 a=random:8192 out=a
@Reflect static void swapPairs(S32Array a, S32Array out) {
    int i = 2 * GIX();
    out.array(i, a.array(i + 1));
    out.array(i + 1, a.array(i) + 1);
}

//! weighted global=64 weights=random:203 out=zeros:64 n=203
//+ widen: 4 iterations at a time
@Reflect static void weighted(F32Array weights, F32Array out, int n) {
    float sum = GIX();
    for (int k = 1; k < n; k++) sum = sum * 0.5f + weights.array(k);
    out.array(GIX(), sum);
}

//! strided global=64 a=random:12800 out=zeros:64 n=200
//- widen:
@Reflect static void strided(F32Array a, F32Array out, int n) {
    float sum = 0f;
    for (int k = 0; k < n; k++) sum += a.array(k * GSX() + GIX());
    out.array(GIX(), sum);
}
