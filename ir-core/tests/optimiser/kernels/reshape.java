//! scaleRows global=40 a=random:2000 out=zeros:2000 n=50
//+ reshape: its 50 iterations are independent
//! scaleRows global=40 a=random:2000 out=a n=50
//+ reshape: its 50 iterations are independent
@Reflect static void scaleRows(F32Array a, F32Array out, int n) {
    for (int j = 0; j < n; j++) out.array(GIX() * n + j, 2f * a.array(GIX() * n + j));
}

//! gridStride global=64 a=random:5000 n=5000
//+ reshape: are independent
@Reflect static void gridStride(S32Array a, int n) {
    for (int i = GIX(); i < n; i += GSX()) a.array(i, a.array(i) + i);
}

//! prefixSums global=40 a=random:2000 n=50
//? reshape: one iteration may write what another reads
@Reflect static void prefixSums(F32Array a, int n) {
    for (int j = 1; j < n; j++) a.array(GIX() * n + j, a.array(GIX() * n + j) + a.array(GIX() * n + j - 1));
}

//! runningTotal global=40 a=random:2000 out=zeros:2000 n=50
//? reshape: a variable carries a value
@Reflect static void runningTotal(F32Array a, F32Array out, int n) {
    float total = 0f;
    for (int j = 0; j < n; j++) {
        total += a.array(GIX() * n + j);
        out.array(GIX() * n + j, total);
    }
}

//! byFirst global=40 a=random:2000 n=50
//? reshape: the code around it cannot be repeated
@Reflect static void byFirst(F32Array a, int n) {
    float first = a.array(GIX() * n);
    for (int j = 0; j < n; j++) a.array(GIX() * n + j, a.array(GIX() * n + j) - first);
}

//! mirror global=3000 a=random:3000 out=zeros:3000 width=60
//+ reshape: rows of 60
//! mirror global=3000 a=random:3000 out=zeros:3000 width=3
//- reshape:
@Reflect static void mirror(S32Array a, S32Array out, int width) {
    int x = GIX() % width, y = GIX() / width;
    out.array(y * width + width - 1 - x, a.array(GIX()));
}

//! rowUpdates global=40 a=random:1440 b=random:1800 c=random:2000 n=50 depth=36
//+ reshape: its 50 iterations are independent
//+ hoist: stays in a register
//! rowUpdates global=1 a=random:50 b=random:1800 c=a n=50 depth=36
//? reshape: the code around it cannot be repeated
@Reflect static void rowUpdates(F32Array a, F32Array b, F32Array c, int n, int depth) {
    int row = GIX() * n;
    for (int j = 0; j < n; j++) c.array(row + j, 1f);
    for (int k = 0; k < depth; k++) {
        float factor = a.array(GIX() * depth + k);
        for (int j = 0; j < n; j++) c.array(row + j, c.array(row + j) + factor * b.array(k * n + j));
    }
}

//! twoPasses global=20 a=random:1000 out=zeros:1000 n=50
//? reshape: one iteration may write what another reads
@Reflect static void twoPasses(F32Array a, F32Array out, int n) {
    for (int j = 0; j < n; j++) a.array(GIX() * n + j, 2f * a.array(GIX() * n + j));
    for (int j = 0; j < n; j++) out.array(GIX() * n + j, a.array(GIX() * n + n - 1 - j));
}
