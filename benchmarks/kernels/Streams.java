// Kernels that touch each element about once. A `//!` line is a launch, as in the optimiser's tests.

interface Doubles extends Buffer {
    int length();
    double array(long i);
    void array(long i, double value);
    Schema<Doubles> schema = Schema.of(Doubles.class, s -> s.arrayLen("length").array("array"));
}

interface Bytes extends Buffer {
    int length();
    byte array(long i);
    void array(long i, byte value);
    Schema<Bytes> schema = Schema.of(Bytes.class, s -> s.arrayLen("length").array("array"));
}

interface Particles extends Buffer {
    interface Particle extends Struct {
        float x(); float y(); float vx(); float vy();
        void x(float value); void y(float value); void vx(float value); void vy(float value);
    }
    int length();
    Particle particle(long i);
    Schema<Particles> schema = Schema.of(Particles.class, s -> s.arrayLen("length").array("particle", p -> p.fields("x", "y", "vx", "vy")));
}

//! triad global=30000001 a=random:30000001 b=random:30000001 out=zeros:30000001 n=30000001
@Reflect static void triad(Doubles a, Doubles b, Doubles out, int n) {
    int i = GIX();
    if (i < n) out.array(i, a.array(i) + 3.0 * b.array(i));
}

//! leaky global=50000000 a=random:50000000 out=zeros:50000000
@Reflect static void leaky(F32Array a, F32Array out) {
    int i = GIX();
    if (i >= a.length()) return;
    if (a.array(i) > 0.5f) out.array(i, a.array(i));
    else out.array(i, 0.1f * a.array(i));
}

//! clip global=50000000 a=random:50000000
@Reflect static void clip(F32Array a) {
    if (a.array(GIX()) > 0.9f) a.array(GIX(), 0.9f);
}

//! gelu global=50000000 a=random:50000000 out=zeros:50000000
@Reflect static void gelu(F32Array a, F32Array out) {
    float x = a.array(GIX());
    out.array(GIX(), 0.5f * x * (1f + (float) Math.tanh(0.7978846f * (x + 0.044715f * x * x * x))));
}

//! brighten global=30000000 rgb=random:90000000
@Reflect static void brighten(Bytes rgb) {
    for (int channel = 0; channel < 3; channel++) {
        int level = (rgb.array(3 * GIX() + channel) & 255) + 20;
        rgb.array(3 * GIX() + channel, (byte) (level > 255 ? 255 : level));
    }
}

//! blend global=6000,4000 a=random:96000000 b=random:96000000 out=zeros:96000000 width=6000
@Reflect static void blend(Bytes a, Bytes b, Bytes out, int width) {
    int at = 4 * (GIY() * width + GIX());
    int alpha = a.array(at + 3) & 255;
    for (int c = 0; c < 3; c++) {
        out.array(at + c, (byte) (((a.array(at + c) & 255) * alpha + (b.array(at + c) & 255) * (255 - alpha)) / 255));
    }
    out.array(at + 3, (byte) 255);
}

//! halfScale global=60000000 a=random:60000000 out=random:60000000
@Reflect static void halfScale(F16Array a, F16Array out) {
    F16 result = F16.add(F16.mul(F16.of(0.5f), a.array(GIX())), out.array(GIX()));
    out.array(GIX()).value(result.value());
}

//! addBias global=8000,6001 a=random:48008000 bias=random:6001 columns=6001
@Reflect static void addBias(F32Array a, F32Array bias, int columns) {
    int row = GIX(), column = GIY();
    a.array(row * columns + column, a.array(row * columns + column) + bias.array(column));
}

//! strided global=65536 a=random:50000000 out=zeros:50000000
@Reflect static void strided(F32Array a, F32Array out) {
    for (int i = GIX(); i < a.length(); i += GSX()) out.array(i, a.array(i) * a.array(i));
}

//! chunks global=200000 a=random:50000000 out=zeros:50000000 each=250
@Reflect static void chunks(S32Array a, S32Array out, int each) {
    for (int i = GIX() * each; i < (GIX() + 1) * each; i++) out.array(i, a.array(i) * 3 + 1);
}

//! drift global=12000000 particles=random:12000000 dt=0.01
@Reflect static void drift(Particles particles, float dt) {
    Particles.Particle p = particles.particle(GIX());
    p.vy(p.vy() - 9.8f * dt);
    p.x(p.x() + p.vx() * dt);
    p.y(p.y() + p.vy() * dt);
}

//! lookUp global=60000000 table=random:256 a=random:60000000 out=zeros:60000000
@Reflect static void lookUp(Bytes table, Bytes a, Bytes out) {
    out.array(GIX(), table.array(a.array(GIX()) & 255));
}

//! embed global=40000,1024 table=random:33554432 tokens=random:40000 out=zeros:40960000 width=1024
@Reflect static void embed(F32Array table, S32Array tokens, F32Array out, int width) {
    int token = tokens.array(GIX()) & 32767;
    out.array(GIX() * width + GIY(), table.array(token * width + GIY()));
}

//! reverse global=50000000 a=random:50000000 out=zeros:50000000 n=50000000
@Reflect static void reverse(S32Array a, S32Array out, int n) {
    out.array(n - 1 - GIX(), a.array(GIX()));
}

//! turnHalves global=6000,9000 local=16,16 a=random:54000000 out=zeros:54000000
@Reflect static void turnHalves(F16Array a, F16Array out) {
    out.array(GIX() * GSY() + GIY()).value(a.array(GIY() * GSX() + GIX()).value());
}

//! addTurned global=5001,5001 a=random:25010001 b=random:25010001 out=zeros:25010001 n=5001
@Reflect static void addTurned(F32Array a, F32Array b, F32Array out, int n) {
    int i = GIX(), j = GIY();
    if (i < n && j < n) out.array(i * n + j, a.array(i * n + j) + b.array(j * n + i));
}

//! permute global=48000000 a=random:48000000 out=zeros:48000000 h=400 w=600
@Reflect static void permute(F32Array a, F32Array out, int h, int w) {
    int x = GIX() % w, y = GIX() / w % h, z = GIX() / (w * h);
    out.array((z * w + x) * h + y, a.array(GIX()));
}

//! addFours global=12000000 a=random:48000000 b=random:48000000 out=zeros:48000000
@Reflect static void addFours(F32ArrayPadded a, F32ArrayPadded b, F32ArrayPadded out) {
    out.storeFloat4View(Float4.add(a.float4View(4 * GIX()), b.float4View(4 * GIX())), 4 * GIX());
}

//! scatter global=33554432 a=random:33554432 out=zeros:33554432
@Reflect static void scatter(F32Array a, F32Array out) {
    out.array(GIX() ^ 21, a.array(GIX()));
}

//! turnInPlace global=6000,6000 a=random:36000000 n=6000
@Reflect static void turnInPlace(F32Array a, int n) {
    int x = GIX(), y = GIY();
    if (x < y) {
        float held = a.array(y * n + x);
        a.array(y * n + x, a.array(x * n + y));
        a.array(x * n + y, held);
    }
}

//! planes global=16000000 rgb=random:48000000 out=zeros:48000000
@Reflect static void planes(Bytes rgb, F32Array out) {
    for (int c = 0; c < 3; c++) out.array(c * GSX() + GIX(), (rgb.array(3 * GIX() + c) & 255) / 255f);
}

//! channels global=2000,2000,3 local=16,16,1 a=random:12000000 out=zeros:12000000
@Reflect static void channels(F32Array a, F32Array out) {
    int at = (GIY() * GSX() + GIX()) * 3 + GIZ();
    out.array(at, a.array(at) * (GIZ() + 1));
}

//! noise global=4000000 out=zeros:4000000 rounds=200
@Reflect static void noise(S32Array out, int rounds) {
    int state = GIX() + 1, inside = 0;
    for (int k = 0; k < rounds; k++) {
        state = state * 1664525 + 1013904223;
        if ((state >>> 8) % 1000 < 785) inside++;
    }
    out.array(GIX(), inside);
}
