//! shortestPaths global=128,128 a=random:5120 b=random:5120 out=zeros:16384 depth=40
//+ map: a block loads each element once
//! shortestPaths global=75,67 a=random:2479 b=random:2775 out=zeros:5025 depth=37
//+ map: a block loads each element once
//! shortestPaths global=64,64 a=random:512 b=random:512 out=zeros:4096 depth=8
//- map: passes through local memory
@Reflect static void shortestPaths(F32Array a, F32Array b, F32Array out, int depth) {
    float best = Float.MAX_VALUE;
    for (int k = 0; k < depth; k++) best = Math.min(best, a.array(GIY() * depth + k) + b.array(k * GSX() + GIX()));
    out.array(GIY() * GSX() + GIX(), best);
}

// Each work-item runs once only, since it reads what it writes.
//! accumulate global=70,40,2 a=random:5760 b=random:2880 out=random:5600 depth=36
//+ map: a block loads each element once
//- map: at the edges
@Reflect static void accumulate(S32Array a, S32Array b, S32Array out, int depth) {
    int row = GIZ() * GSX() + GIX(), column = GIZ() * GSY() + GIY();
    for (int k = 0; k < depth; k++) {
        int at = row * GSY() + GIY();
        out.array(at, out.array(at) + a.array(row * depth + k) * b.array(column * depth + k));
    }
}

//! rowScan global=100 a=random:15000 out=zeros:15000 n=150
//+ map: a warp moves neighbouring elements
//! rowScan global=64 a=random:8192 out=a n=128
//+ map: a warp moves neighbouring elements
@Reflect static void rowScan(F32Array a, F32Array out, int n) {
    float total = 0f;
    for (int j = 0; j < n; j++) {
        total += a.array(GIX() * n + j);
        out.array(GIX() * n + j, total);
    }
}

// The loop reads an element that an earlier iteration wrote.
//! rowRecurrence global=64 a=random:8192 n=128
//- map: passes through local memory
@Reflect static void rowRecurrence(F32Array a, int n) {
    for (int j = 2; j < n; j++) a.array(GIX() * n + j, a.array(GIX() * n + j - 2) * 0.5f + 1f);
}

//! rotate global=100,70 a=random:7000 out=zeros:7000
//+ map: a warp loads neighbouring elements
@Reflect static void rotate(S32Array a, S32Array out) {
    out.array(GIX() * GSY() + GIY(), a.array((GSY() - 1 - GIY()) * GSX() + GIX()));
}
