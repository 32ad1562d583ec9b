//! rowTotals global=5 a=random:20000 out=zeros:5 n=4000
@Reflect static void rowTotals(S32Array a, S32Array out, int n) {
    int total = 0;
    for (int j = 0; j < n; j++) total += a.array(GIX() * n + j);
    out.array(GIX(), total);
}
