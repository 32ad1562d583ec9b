//! rowTotals global=5 a=random:20005 out=random:5 n=4001
//+ map: shared among 32 threads, which combine their partial results
//! rowTotals global=301 a=random:21070 out=random:301 n=70
//+ map: shared among 8 threads
//- map: at the edges
//! rowTotals global=301 a=random:6020 out=random:301 n=20
//- map: shared among
//+ unroll: all 20 iterations
// The total is stored where the loop reads.
//! rowTotals global=1 a=random:400 out=a n=400
//- map: shared among
// A fault must be the first that the loop would meet.
//! rowTotals global=2 a=random:100 out=random:2 n=400
//- map: shared among
@Reflect static void rowTotals(S32Array a, S32Array out, int n) {
    int total = 7, least = 50;
    for (int j = 0; j < n; j++) {
        total += a.array(GIX() * n + j);
        least = Math.min(least, a.array(GIX() * n + j) + 3);
    }
    out.array(GIX(), out.array(GIX()) + total * least);
}

//! normalise global=40 a=random:10240 out=zeros:10240 n=256
//+ map: which hand on what it carries in Java's order
//+ vectorise: a later store replaces it
//! normalise global=40 a=random:10240 out=a n=256
//+ map: in Java's order
//! normalise global=400 a=random:4800 out=zeros:4800 n=12
//+ map: shared among 4 threads
//! normalise global=37 a=random:9287 out=zeros:9287 n=251
//+ map: in Java's order
//! normalise global=3 a=random:9003 out=zeros:9003 n=3001
//+ map: in Java's order
//- vectorise: a later store
@Reflect static void normalise(F32Array a, F32Array out, int n) {
    int start = GIX() * n;
    float least = a.array(start), sum = 0f;
    for (int j = 1; j < n; j++) least = Math.min(least, a.array(start + j));
    for (int j = 0; j < n; j++) {
        out.array(start + j, a.array(start + j) - least);
        sum += out.array(start + j);
    }
    for (int j = 0; j < n; j++) out.array(start + j, out.array(start + j) / sum);
}

//! lastLargest global=33 a=random:6600 out=zeros:33 n=200
//+ map: in Java's order
@Reflect static void lastLargest(S32Array a, S32Array out, int n) {
    int best = 0, largest = -1;
    for (int j = 0; j < n; j++) {
        if (a.array(GIX() * n + j) >= largest) {
            largest = a.array(GIX() * n + j);
            best = j;
        }
    }
    out.array(GIX(), best);
}

// Small whole numbers add up to the same in any order.
//! columnSums global=64 a=random:12800 out=zeros:64 n=200 float=fast
//+ map: which combine their partial results
//! columnSums global=64 a=random:12800 out=zeros:64 n=200
//+ map: in Java's order
//! columnSums global=300 a=random:12000 out=zeros:300 n=40
//- map: shared among
@Reflect static void columnSums(S32Array a, F32Array out, int n) {
    float sum = 1f;
    for (int k = 0; k < n; k++) sum += a.array(k * GSX() + GIX());
    out.array(GIX(), sum);
}
