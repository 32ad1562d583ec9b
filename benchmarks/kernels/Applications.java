// Steps of whole applications, as their authors would first write them. A `//!` line is a launch.

interface Block extends NonMappableIface {
    float array(long i);
    void array(long i, float value);
    DeviceSchema<Block> deviceSchema = DeviceSchema.of(Block.class, s -> s.array("array", 2048));
    static Block createLocal() { return null; }
}

//! bitonicStep global=33554432 data=random:33554432 j=1024 k=65536
//! bitonicStep global=33554432 data=random:33554432 j=2 k=65536
@Reflect static void bitonicStep(S32Array data, int j, int k) {
    int i = GIX(), other = i ^ j;
    if (other > i) {
        int a = data.array(i), b = data.array(other);
        if (((i & k) == 0) == (a > b)) {
            data.array(i, b);
            data.array(other, a);
        }
    }
}

//! butterfly global=8388608 re=random:16777216 im=random:16777216 half=4096
@Reflect static void butterfly(F32Array re, F32Array im, int half) {
    int t = GIX(), k = t % half, i = t / half * 2 * half + k, j = i + half;
    float angle = -3.14159265f * k / half, c = (float) Math.cos(angle), s = (float) Math.sin(angle);
    float x = c * re.array(j) - s * im.array(j), y = s * re.array(j) + c * im.array(j);
    re.array(j, re.array(i) - x);
    im.array(j, im.array(i) - y);
    re.array(i, re.array(i) + x);
    im.array(i, im.array(i) + y);
}

//! shortestPaths global=6000,6000 from=random:36000000 to=zeros:36000000 n=6000 k=77
@Reflect static void shortestPaths(F32Array from, F32Array to, int n, int k) {
    int i = GIX(), j = GIY();
    to.array(i * n + j, Math.min(from.array(i * n + j), from.array(i * n + k) + from.array(k * n + j)));
}

//! eliminate global=5000,5000 a=random:25000000 factors=random:5000 pivots=random:5000 n=5000 k=100
@Reflect static void eliminate(F32Array a, F32Array factors, F32Array pivots, int n, int k) {
    int column = GIX(), row = GIY();
    if (row > k && column >= k) a.array(row * n + column, a.array(row * n + column) - factors.array(row) * pivots.array(column));
}

//! covariance global=1024,1024 data=random:2048000 means=random:1024 out=zeros:1048576 samples=2000 n=1024
@Reflect static void covariance(F32Array data, F32Array means, F32Array out, int samples, int n) {
    int i = GIX(), j = GIY();
    float sum = 0;
    for (int s = 0; s < samples; s++) sum += (data.array(s * n + i) - means.array(i)) * (data.array(s * n + j) - means.array(j));
    out.array(i * n + j, sum / (samples - 1));
}

//! attend global=8192 q=random:524288 k=random:131072 v=random:131072 out=zeros:524288 keys=2048
@Reflect static void attend(F32Array q, F32Array k, F32Array v, F32Array out, int keys) {
    int row = GIX();
    float[] sums = new float[64];
    float total = 0;
    for (int key = 0; key < keys; key++) {
        float score = 0;
        for (int d = 0; d < 64; d++) score += q.array(row * 64 + d) * k.array(key * 64 + d);
        float weight = (float) Math.exp(score * 0.125f);
        total += weight;
        for (int d = 0; d < 64; d++) sums[d] += weight * v.array(key * 64 + d);
    }
    for (int d = 0; d < 64; d++) out.array(row * 64 + d, sums[d] / total);
}

//! rotary global=64,262144 x=random:33554432 width=128
@Reflect static void rotary(F32Array x, int width) {
    int pair = GIX(), position = GIY(), at = position * width + 2 * pair;
    float angle = position % 4096 * (float) Math.pow(10000f, -2f * pair / width);
    float c = (float) Math.cos(angle), s = (float) Math.sin(angle), a = x.array(at), b = x.array(at + 1);
    x.array(at, a * c - b * s);
    x.array(at + 1, a * s + b * c);
}

//! adam global=20000000 w=random:20000000 g=random:20000000 m=random:20000000 v=random:20000000 rate=0.001
@Reflect static void adam(F32Array w, F32Array g, F32Array m, F32Array v, float rate) {
    int i = GIX();
    m.array(i, 0.9f * m.array(i) + 0.1f * g.array(i));
    v.array(i, 0.999f * v.array(i) + 0.001f * g.array(i) * g.array(i));
    w.array(i, w.array(i) - rate * m.array(i) / ((float) Math.sqrt(v.array(i)) + 1e-8f));
}

//! quantisedRows global=14336 weights=random:14680064 scales=random:1835008 x=random:4096 out=zeros:14336 n=4096
@Reflect static void quantisedRows(S32Array weights, F32Array scales, F32Array x, F32Array out, int n) {
    int row = GIX();
    float sum = 0;
    for (int word = 0; word < n / 4; word++) {
        int packed = weights.array(row * (n / 4) + word);
        float scale = scales.array(row * (n / 32) + word / 8);
        for (int b = 0; b < 4; b++) sum += (byte) (packed >> 8 * b) * scale * x.array(4 * word + b);
    }
    out.array(row, sum);
}

//! median global=6000,4000 in=random:24000000 out=zeros:24000000 w=6000 h=4000
@Reflect static void median(F32Array in, F32Array out, int w, int h) {
    int x = GIX(), y = GIY(), count = 0;
    float[] window = new float[9];
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            window[count++] = in.array(Math.min(Math.max(y + dy, 0), h - 1) * w + Math.min(Math.max(x + dx, 0), w - 1));
    for (int i = 0; i < 5; i++) {
        for (int j = i + 1; j < 9; j++) {
            if (window[j] < window[i]) {
                float least = window[j];
                window[j] = window[i];
                window[i] = least;
            }
        }
    }
    out.array(y * w + x, window[4]);
}

//! rotate global=6000,4000 in=random:24000000 out=zeros:24000000 w=6000 h=4000 c=0.8 s=0.6
@Reflect static void rotate(F32Array in, F32Array out, int w, int h, float c, float s) {
    int x = GIX(), y = GIY();
    float u = c * (x - w / 2) - s * (y - h / 2) + w / 2, v = s * (x - w / 2) + c * (y - h / 2) + h / 2, value = 0;
    int left = (int) u, top = (int) v;
    if (u >= 0 && v >= 0 && left < w - 1 && top < h - 1) {
        float a = u - left, b = v - top;
        value = (1 - b) * ((1 - a) * in.array(top * w + left) + a * in.array(top * w + left + 1))
            + b * ((1 - a) * in.array((top + 1) * w + left) + a * in.array((top + 1) * w + left + 1));
    }
    out.array(y * w + x, value);
}

//! matchTemplate global=2000,2000 image=random:4064256 patch=random:256 out=zeros:4000000 w=2016
@Reflect static void matchTemplate(S32Array image, S32Array patch, S32Array out, int w) {
    int x = GIX(), y = GIY(), distance = 0;
    for (int j = 0; j < 16; j++)
        for (int i = 0; i < 16; i++) distance += Math.abs((image.array((y + j) * w + x + i) & 255) - (patch.array(j * 16 + i) & 255));
    out.array(y * GSX() + x, distance);
}

//! react global=4096,4096 u=random:16777216 v=random:16777216 u2=zeros:16777216 v2=zeros:16777216 n=4096
@Reflect static void react(F32Array u, F32Array v, F32Array u2, F32Array v2, int n) {
    int x = GIX(), y = GIY(), at = y * n + x;
    float meeting = u.array(at) * v.array(at) * v.array(at);
    u2.array(at, u.array(at) + 0.2f * laplacian(u, x, y, n) - meeting + 0.04f * (1 - u.array(at)));
    v2.array(at, v.array(at) + 0.1f * laplacian(v, x, y, n) + meeting - 0.1f * v.array(at));
}

@Reflect static float laplacian(F32Array a, int x, int y, int n) {
    return a.array(y * n + (x + 1) % n) + a.array(y * n + (x + n - 1) % n) + a.array((y + 1) % n * n + x)
        + a.array((y + n - 1) % n * n + x) - 4 * a.array(y * n + x);
}

//! tridiagonal global=65536 d=random:33554432 scratch=zeros:33554432 n=512
@Reflect static void tridiagonal(F32Array d, F32Array scratch, int n) {
    int base = GIX() * n;
    scratch.array(base, -0.25f);
    for (int i = 1; i < n; i++) {
        float pivot = 4 + scratch.array(base + i - 1);
        scratch.array(base + i, -1 / pivot);
        d.array(base + i, (d.array(base + i) + d.array(base + i - 1)) / pivot);
    }
    for (int i = n - 2; i >= 0; i--) d.array(base + i, d.array(base + i) - scratch.array(base + i) * d.array(base + i + 1));
}

//! throwDarts global=1000000 hits=zeros:1000000 darts=500
@Reflect static void throwDarts(S32Array hits, int darts) {
    long state = GIX() * 0x9E3779B97F4A7C15L + 1;
    int inside = 0;
    for (int i = 0; i < darts; i++) {
        state = state * 6364136223846793005L + 1442695040888963407L;
        float x = (state >>> 40) / 16777216f, y = (state >>> 16 & 0xFFFFFF) / 16777216f;
        if (x * x + y * y <= 1) inside++;
    }
    hits.array(GIX(), inside);
}

//! search global=10000000 sorted=random:1000000 keys=random:10000000 places=zeros:10000000
@Reflect static void search(F32Array sorted, F32Array keys, S32Array places) {
    int low = 0, high = sorted.length();
    while (low < high) {
        int middle = (low + high) >>> 1;
        if (sorted.array(middle) < keys.array(GIX())) low = middle + 1; else high = middle;
    }
    places.array(GIX(), low);
}

//! histograms global=65536 values=random:33554432 counts=zeros:1048576 each=512
@Reflect static void histograms(S32Array values, S32Array counts, int each) {
    int[] own = new int[16];
    for (int i = 0; i < each; i++) own[values.array(GIX() * each + i) & 15]++;
    for (int bin = 0; bin < 16; bin++) counts.array(GIX() * 16 + bin, own[bin]);
}

//! rank global=65536 values=random:65536 ranks=zeros:65536
@Reflect static void rank(F32Array values, S32Array ranks) {
    int i = GIX(), smaller = 0;
    for (int j = 0; j < values.length(); j++) {
        if (values.array(j) < values.array(i) || values.array(j) == values.array(i) && j < i) smaller++;
    }
    ranks.array(i, smaller);
}

//! traceSpheres global=3840,2160 spheres=random:256 out=zeros:8294400
@Reflect static void traceSpheres(F32Array spheres, F32Array out) {
    float x = GIX() / (float) GSX(), y = GIY() / (float) GSY(), depth = -1e9f, shade = 0;
    for (int s = 0; s < spheres.length() / 4; s++) {
        float dx = x - spheres.array(4 * s), dy = y - spheres.array(4 * s + 1), radius = 0.1f * spheres.array(4 * s + 3);
        if (dx * dx + dy * dy < radius * radius) {
            float dz = (float) Math.sqrt(radius * radius - dx * dx - dy * dy);
            if (dz + spheres.array(4 * s + 2) > depth) {
                depth = dz + spheres.array(4 * s + 2);
                shade = dz / radius;
            }
        }
    }
    out.array(GIY() * GSX() + GIX(), shade);
}

//! movingAverage global=30000000 prices=random:30000000 out=zeros:30000000 days=20
@Reflect static void movingAverage(F32Array prices, F32Array out, int days) {
    int i = GIX(), first = Math.max(0, i - days + 1);
    float sum = 0;
    for (int j = first; j <= i; j++) sum += prices.array(j);
    out.array(i, sum / (i - first + 1));
}

//! normaliseColumns global=8192 a=random:33554432 rows=4096 columns=8192
@Reflect static void normaliseColumns(F32Array a, int rows, int columns) {
    int column = GIX();
    float squares = 0;
    for (int row = 0; row < rows; row++) squares += a.array(row * columns + column) * a.array(row * columns + column);
    for (int row = 0; row < rows; row++) a.array(row * columns + column, a.array(row * columns + column) / (float) Math.sqrt(squares));
}

//! sortBlocks global=16777216 local=256 data=random:16777216
@Reflect static void sortBlocks(F32Array data) {
    Block block = Block.createLocal();
    int lane = LIX();
    block.array(lane, data.array(GIX()));
    barrier();
    for (int k = 2; k <= LSX(); k *= 2) {
        for (int j = k / 2; j > 0; j /= 2) {
            int other = lane ^ j;
            if (other > lane && ((lane & k) == 0) == (block.array(lane) > block.array(other))) {
                float held = block.array(lane);
                block.array(lane, block.array(other));
                block.array(other, held);
            }
            barrier();
        }
    }
    data.array(GIX(), block.array(lane));
}

//! rootMeanSquare global=2097152 local=256 x=random:33554432 gain=random:4096 out=zeros:33554432 n=4096
@Reflect static void rootMeanSquare(F32Array x, F32Array gain, F32Array out, int n) {
    Block sums = Block.createLocal();
    int lane = LIX(), base = BIX() * n;
    float sum = 0;
    for (int i = lane; i < n; i += LSX()) sum += x.array(base + i) * x.array(base + i);
    sums.array(lane, sum);
    barrier();
    for (int s = LSX() / 2; s > 0; s /= 2) {
        if (lane < s) sums.array(lane, sums.array(lane) + sums.array(lane + s));
        barrier();
    }
    float scale = 1 / (float) Math.sqrt(sums.array(0) / n + 1e-5f);
    for (int i = lane; i < n; i += LSX()) out.array(base + i, x.array(base + i) * scale * gain.array(i));
}
