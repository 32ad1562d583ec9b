// Kernels whose work-items each run a long loop. A `//!` line is a launch, as in the optimiser's tests.

interface Doubles extends Buffer {
    int length();
    double array(long i);
    void array(long i, double value);
    Schema<Doubles> schema = Schema.of(Doubles.class, s -> s.arrayLen("length").array("array"));
}

//! gemm global=1500,1900 a=random:1950000 b=random:2470000 c=random:2850000 n=1900 depth=1300
@Reflect static void gemm(F32Array a, F32Array b, F32Array c, int n, int depth) {
    int i = GIX(), j = GIY();
    float sum = 0f;
    for (int k = 0; k < depth; k++) sum += a.array(i * depth + k) * b.array(j * depth + k);
    c.array(i * n + j, 1.5f * sum + 0.5f * c.array(i * n + j));
}

//! batched global=256,256,64 local=16,16,1 a=random:4194304 b=random:4194304 c=zeros:4194304 n=256
@Reflect static void batched(S32Array a, S32Array b, S32Array c, int n) {
    int start = GIZ() * n * n, sum = 0;
    for (int k = 0; k < n; k++) sum += a.array(start + k * n + GIY()) * b.array(start + k * n + GIX());
    c.array(start + GIY() * n + GIX(), sum);
}

//! flatProduct global=1002001 a=random:1002001 b=random:1002001 c=zeros:1002001 n=1001
@Reflect static void flatProduct(Doubles a, Doubles b, Doubles c, int n) {
    int row = GIX() / n, column = GIX() % n;
    double sum = 0;
    for (int k = 0; k < n; k++) sum += a.array(row * n + k) * b.array(k * n + column);
    c.array(GIX(), sum);
}

//! halfProduct global=2048,2048 a=random:2097152 b=random:2097152 c=zeros:4194304 n=2048 depth=1024
@Reflect static void halfProduct(F16Array a, F16Array b, F16Array c, int n, int depth) {
    F16 sum = F16.of(0f);
    for (int k = 0; k < depth; k++) sum = F16.add(sum, F16.mul(a.array(GIY() * depth + k), b.array(k * n + GIX())));
    c.array(GIY() * n + GIX()).value(sum.value());
}

//! rowUpdates global=1024 a=random:1048576 b=random:1048576 c=zeros:1048576 n=1024
@Reflect static void rowUpdates(F32Array a, F32Array b, F32Array c, int n) {
    int i = GIX();
    for (int k = 0; k < n; k++) {
        for (int j = 0; j < n; j++) c.array(i * n + j, c.array(i * n + j) + a.array(i * n + k) * b.array(k * n + j));
    }
}

//! distances global=4096,4096 points=random:262144 out=zeros:16777216 d=64
@Reflect static void distances(F32Array points, F32Array out, int d) {
    float sum = 0f;
    for (int k = 0; k < d; k++) {
        float apart = points.array(GIX() * d + k) - points.array(GIY() * d + k);
        sum += apart * apart;
    }
    out.array(GIX() * GSY() + GIY(), (float) Math.sqrt(sum));
}

//! columnSums global=8192 a=random:67108864 x=random:8192 out=zeros:8192 rows=8192
@Reflect static void columnSums(F32Array a, F32Array x, F32Array out, int rows) {
    float sum = 0f;
    for (int k = 0; k < rows; k++) sum += a.array(k * GSX() + GIX()) * x.array(k);
    out.array(GIX(), sum);
}

//! rowDots global=4096 a=random:33554432 b=random:33554432 out=zeros:4096 n=8192
//! rowDots global=30011 a=random:30041011 b=random:30041011 out=zeros:30011 n=1001
//! rowDots global=1500000 a=random:30000000 b=random:30000000 out=zeros:1500000 n=20
@Reflect static void rowDots(F32Array a, F32Array b, F32Array out, int n) {
    float sum = 0f;
    for (int k = 0; k < n; k++) sum += a.array(GIX() * n + k) * b.array(GIX() * n + k);
    out.array(GIX(), sum);
}

//! argMax global=50000 a=random:50000000 out=zeros:50000 n=1000
@Reflect static void argMax(F32Array a, S32Array out, int n) {
    int best = 0;
    float largest = a.array(GIX() * n);
    for (int k = 1; k < n; k++) {
        if (a.array(GIX() * n + k) > largest) {
            largest = a.array(GIX() * n + k);
            best = k;
        }
    }
    out.array(GIX(), best);
}

//! layerNorm global=65536 a=random:50331648 gain=random:768 out=zeros:50331648 n=768
@Reflect static void layerNorm(F32Array a, F32Array gain, F32Array out, int n) {
    int start = GIX() * n;
    float mean = 0f, spread = 0f;
    for (int j = 0; j < n; j++) mean += a.array(start + j);
    mean /= n;
    for (int j = 0; j < n; j++) spread += (a.array(start + j) - mean) * (a.array(start + j) - mean);
    float scale = 1f / (float) Math.sqrt(spread / n + 1e-5f);
    for (int j = 0; j < n; j++) out.array(start + j, (a.array(start + j) - mean) * scale * gain.array(j));
}

//! nearest global=1000000 points=random:16000000 centres=random:2048 out=zeros:1000000 count=128 d=16
@Reflect static void nearest(F32Array points, F32Array centres, S32Array out, int count, int d) {
    int best = 0;
    float least = Float.MAX_VALUE;
    for (int c = 0; c < count; c++) {
        float sum = 0f;
        for (int k = 0; k < d; k++) {
            float apart = points.array(GIX() * d + k) - centres.array(c * d + k);
            sum += apart * apart;
        }
        if (sum < least) {
            least = sum;
            best = c;
        }
    }
    out.array(GIX(), best);
}

//! potential global=512,512 xs=random:4000 ys=random:4000 charges=random:4000 out=zeros:262144
@Reflect static void potential(F32Array xs, F32Array ys, F32Array charges, F32Array out) {
    float x = GIX() / 512f, y = GIY() / 512f, sum = 0f;
    for (int k = 0; k < charges.length(); k++) {
        float dx = xs.array(k) - x, dy = ys.array(k) - y;
        sum += charges.array(k) / (float) Math.sqrt(dx * dx + dy * dy + 0.01f);
    }
    out.array(GIY() * GSX() + GIX(), sum);
}

//! julia global=16000000 out=zeros:16000000 side=4000 limit=500
@Reflect static void julia(S32Array out, int side, int limit) {
    float re = 3f * (GIX() % side) / side - 1.5f, im = 3f * (GIX() / side) / side - 1.5f;
    int steps;
    for (steps = 0; steps < limit; steps++) {
        if (re * re + im * im > 4f) break;
        float next = re * re - im * im - 0.8f;
        im = 2f * re * im + 0.156f;
        re = next;
    }
    out.array(GIX(), steps);
}

//! sparse global=1000000 lengths=random:1000000 columns=random:32000000 values=random:32000000 x=random:65536 out=zeros:1000000
@Reflect static void sparse(S32Array lengths, S32Array columns, F32Array values, F32Array x, F32Array out) {
    int start = 32 * GIX(), end = start + (lengths.array(GIX()) & 31);
    float sum = 0f;
    for (int k = start; k < end; k++) sum += values.array(k) * x.array(columns.array(k) & 65535);
    out.array(GIX(), sum);
}

//! softmaxInPlace global=100000 a=random:50000000 n=500
@Reflect static void softmaxInPlace(F32Array a, int n) {
    int start = GIX() * n;
    float largest = a.array(start), sum = 0f;
    for (int j = 1; j < n; j++) {
        if (a.array(start + j) > largest) largest = a.array(start + j);
    }
    for (int j = 0; j < n; j++) {
        a.array(start + j, (float) Math.exp(a.array(start + j) - largest));
        sum += a.array(start + j);
    }
    for (int j = 0; j < n; j++) a.array(start + j, a.array(start + j) / sum);
}

//! rowScan global=40000 a=random:40000000 out=zeros:40000000 n=1000
@Reflect static void rowScan(F32Array a, F32Array out, int n) {
    float total = 0f;
    for (int j = 0; j < n; j++) {
        total += a.array(GIX() * n + j);
        out.array(GIX() * n + j, total);
    }
}

//! shortRows global=2000000 a=random:48000000 out=zeros:48000000 n=24
@Reflect static void shortRows(F32Array a, F32Array out, int n) {
    float sum = 0f;
    for (int j = 0; j < n; j++) sum += a.array(GIX() * n + j);
    for (int j = 0; j < n; j++) out.array(GIX() * n + j, a.array(GIX() * n + j) / sum);
}

//! lowerProduct global=1500,1500 a=random:2250000 b=random:2250000 c=zeros:2250000 n=1500
@Reflect static void lowerProduct(F32Array a, F32Array b, F32Array c, int n) {
    int row = GIX(), column = GIY();
    float sum = 0f;
    for (int k = 0; k <= row; k++) sum += a.array(row * n + k) * b.array(k * n + column);
    c.array(row * n + column, sum);
}

//! thinProduct global=100000,8 a=random:25600000 b=random:2048 c=zeros:800000 depth=256
@Reflect static void thinProduct(F32Array a, F32Array b, F32Array c, int depth) {
    float sum = 0f;
    for (int k = 0; k < depth; k++) sum += a.array(GIX() * depth + k) * b.array(k * 8 + GIY());
    c.array(GIX() * 8 + GIY(), sum);
}

//! shallowProduct global=4096,4096 a=random:131072 b=random:131072 c=zeros:16777216 depth=32
@Reflect static void shallowProduct(F32Array a, F32Array b, F32Array c, int depth) {
    float sum = 0f;
    for (int k = 0; k < depth; k++) sum += a.array(GIY() * depth + k) * b.array(GIX() * depth + k);
    c.array(GIY() * GSX() + GIX(), sum);
}

//! fourier global=16384 signal=random:16384 re=zeros:16384 im=zeros:16384 n=16384
@Reflect static void fourier(F32Array signal, F32Array re, F32Array im, int n) {
    float real = 0f, imaginary = 0f;
    for (int t = 0; t < n; t++) {
        float angle = -6.2831855f * (GIX() * t % n) / n;
        real += signal.array(t) * (float) Math.cos(angle);
        imaginary += signal.array(t) * (float) Math.sin(angle);
    }
    re.array(GIX(), real);
    im.array(GIX(), imaginary);
}

//! forces global=20000 xs=random:20000 ys=random:20000 out=zeros:40000
@Reflect static void forces(F32Array xs, F32Array ys, F32Array out) {
    int i = GIX();
    float fx = 0f, fy = 0f;
    for (int j = 0; j < xs.length(); j++) {
        if (j == i) continue;
        float dx = xs.array(j) - xs.array(i), dy = ys.array(j) - ys.array(i);
        float distance = (float) Math.sqrt(dx * dx + dy * dy + 0.01f);
        fx += dx / (distance * distance * distance);
        fy += dy / (distance * distance * distance);
    }
    out.array(2 * i, fx);
    out.array(2 * i + 1, fy);
}
