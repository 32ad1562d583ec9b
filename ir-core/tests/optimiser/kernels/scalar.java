//! window global=200 a=random:210 out=zeros:200 taps=5
//+ specialise: taps = 5
//+ unroll: all 5 iterations
//! window global=200 a=random:300 out=zeros:200 taps=90
//- unroll:
// The last work-items read past the end, and that is still reported.
//! window global=200 a=random:202 out=zeros:200 taps=5
@Reflect static void window(F32Array a, F32Array out, int taps) {
    float sum = 0f;
    for (int k = 0; k < taps; k++) sum += a.array(GIX() + k);
    out.array(GIX(), sum);
}

//! halving global=64 a=random:64
//+ unroll: all 6 iterations
@Reflect static void halving(S32Array a) {
    int v = a.array(GIX());
    for (int s = 32; s > 0; s /= 2) v ^= v >>> s;
    a.array(GIX(), v);
}

//! earlyExit global=64 a=random:64
//- unroll:
@Reflect static void earlyExit(S32Array a) {
    int v = a.array(GIX());
    for (int k = 0; k < 8; k++) {
        if ((v & 3) == 0) break;
        v = v * 5 + k;
    }
    a.array(GIX(), v);
}

//! reversed global=50 a=random:200 out=zeros:200
//+ registers: kept in 4 registers
@Reflect static void reversed(F32Array a, F32Array out) {
    float[] held = new float[4];
    for (int k = 0; k < 4; k++) held[k] = a.array(4 * GIX() + k);
    for (int k = 0; k < 4; k++) out.array(4 * GIX() + k, held[3 - k]);
}

//! lookUp global=50 a=random:200 out=zeros:50
//? registers: known only at run time
@Reflect static void lookUp(S32Array a, S32Array out) {
    int[] held = new int[4];
    for (int k = 0; k < 4; k++) held[k] = a.array(4 * GIX() + k);
    out.array(GIX(), held[held[0] & 3]);
}

//! inPlace global=40 a=random:2400 scale=random:40 out=random:40 n=60
//+ hoist: made once, before the loop
//+ hoist: stays in a register
// The loop now changes what it loads.
//! inPlace global=40 a=random:2400 scale=random:40 out=scale n=60
//- hoist: made once, before the loop
//! inPlace global=1 a=random:60 scale=random:1 out=a n=60
//- hoist: stays in a register
@Reflect static void inPlace(F32Array a, F32Array scale, F32Array out, int n) {
    int i = GIX();
    for (int k = 0; k < n; k++) out.array(i, out.array(i) + scale.array(i) * a.array(k * GSX() + i));
}

//! segments global=30 lengths=random:30 a=random:200 out=zeros:30
//+ loop-checks: checked once
//! segments global=30 lengths=random:30 a=random:50 out=zeros:30
//+ loop-checks: checked once
//! segments global=30 lengths=random:30 a=random:600 out=zeros:30
//- loop-checks:
@Reflect static void segments(S32Array lengths, F32Array a, F32Array out) {
    int start = GIX() < 15 ? lengths.array(GIX()) & 63 : 200;
    int end = GIX() < 15 ? start + (lengths.array(GIX()) & 127) : 100;
    float sum = 0f;
    for (int k = start; k < end; k++) sum += a.array(k);
    out.array(GIX(), sum);
}

//! orbit global=200 out=zeros:200 limit=100
//+ bounded: once in 8 iterations
//! orbit global=200 out=zeros:200 limit=40
//- bounded:
@Reflect static void orbit(S32Array out, int limit) {
    float x = 0f, c = 0.24f + GIX() / 4000f;
    int steps = 0;
    while (x < 2f && steps < limit) {
        x = x * x + c;
        if (steps == GIX() + 3) break;
        steps += 1 + GIX() % 2;
    }
    out.array(GIX(), steps);
}

//! others global=40 a=random:41 out=zeros:40 n=40 first=0
//+ speculate: without a branch
// The iteration that is skipped would be out of range.
//! others global=1 a=random:40 out=zeros:1 n=41 first=40
//- speculate:
@Reflect static void others(F32Array a, F32Array out, int n, int first) {
    float sum = 0f;
    for (int j = 0; j < n; j++) {
        if (j == first + GIX()) continue;
        sum += 1f / (a.array(j) - a.array(GIX()));
    }
    out.array(GIX(), sum);
}

//! sortFive global=40 a=random:200
//+ unroll: all 4 iterations
//+ registers: kept in 5 registers
@Reflect static void sortFive(F32Array a) {
    float[] held = new float[5];
    for (int i = 0; i < 5; i++) held[i] = a.array(5 * GIX() + i);
    for (int i = 0; i < 4; i++) {
        for (int j = i + 1; j < 5; j++) {
            float least = Math.min(held[i], held[j]);
            held[j] = Math.max(held[i], held[j]);
            held[i] = least;
        }
    }
    for (int i = 0; i < 5; i++) a.array(5 * GIX() + i, held[i]);
}

//! network global=64 a=random:64 top=16
//+ unroll: all 4 iterations
//! network global=64 a=random:64 top=1073741823
//- unroll:
@Reflect static void network(S32Array a, int top) {
    int v = a.array(GIX());
    for (int k = 2; k <= top; k *= 2) {
        for (int j = k / 2; j > 0; j /= 2) v = v * 3 + (v >>> j) + k;
    }
    a.array(GIX(), v);
}
