//! add global=8192 a=random:8192 b=random:8192 n=8192
//+ map: 4 work-items in each thread
//- map: at the edges
//! add global=8448 a=random:8203 b=random:8203 n=8203
//+ map: at the edges
// Too few to share out.
//! add global=100 a=random:100 b=random:100 n=100
//+ map: 1 work-items in each thread
//! add global=8448 a=random:8203 b=random:8200 n=8203
@Reflect static void add(F32Array a, F32Array b, int n) {
    int i = GIX();
    if (i < n) b.array(i, a.array(i) + b.array(i));
}

//! byColumns global=70,130 a=random:9100 out=zeros:9100 n=130
//+ map: threads along y by x
@Reflect static void byColumns(S32Array a, S32Array out, int n) {
    out.array(GIX() * n + GIY(), a.array(GIX() * n + GIY()) + LIX() + 100 * BIY());
}

//! clampedBlur global=132,70 a=random:9240 out=zeros:9240 w=132 h=70
//+ map: at the edges
//+ vectorise: loaded 16 bytes
//! clampedBlur global=131,67 a=random:8777 out=zeros:8777 w=131 h=67
@Reflect static void clampedBlur(F32Array a, F32Array out, int w, int h) {
    float sum = 0f;
    for (int dy = -1; dy <= 1; dy++) {
        for (int dx = -1; dx <= 1; dx++) {
            sum += a.array(Math.min(Math.max(GIY() + dy, 0), h - 1) * w + Math.min(Math.max(GIX() + dx, 0), w - 1));
        }
    }
    out.array(GIY() * w + GIX(), sum / 9f);
}

//! wrappedVolume global=40,18,14 local=8,2,2 a=random:10080 out=zeros:10080
//+ map: at the edges
@Reflect static void wrappedVolume(S32Array a, S32Array out) {
    int x = GIX(), y = GIY(), z = GIZ(), w = GSX(), h = GSY(), d = GSZ();
    int sum = a.array((z * h + y) * w + (x + 1) % w) - a.array((z * h + (y + h - 1) % h) * w + x);
    out.array((z * h + y) * w + x, sum + a.array(((z + 1) % d * h + y) * w + x));
}

//! collatz global=9000 out=zeros:9000
//+ map: 1 work-items in each thread
@Reflect static void collatz(S32Array out) {
    int steps = 0;
    for (int v = GIX() % 9 + 1; v != 1; steps++) v = v % 2 == 0 ? v / 2 : 3 * v + 1;
    out.array(GIX(), steps);
}

//! gather global=8192 a=random:64 at=random:8192 out=zeros:8192 mask=63
//! gather global=8192 a=random:8 at=random:8192 out=zeros:8192 mask=63
@Reflect static void gather(F32Array a, S32Array at, F32Array out, int mask) {
    out.array(GIX(), a.array(at.array(GIX()) & mask));
}

//! chatty global=8192 out=zeros:8192
//? map: what each prints stays together
@Reflect static void chatty(S32Array out) {
    if (GIX() < 2) System.out.println(GIX());
    out.array(GIX(), 1);
}

//! shear global=256,64 in=random:16384 out=zeros:16384
//+ map: blocks of 8 by
@Reflect static void shear(F32Array in, F32Array out) {
    int column = (int) (GIX() * 0.5f + GIY() * 0.25f), row = (int) (GIY() * 0.5f + GIX() * 0.1f);
    out.array(GIY() * 256 + GIX(), in.array(row * 256 + column));
}
