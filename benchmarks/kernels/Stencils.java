// Kernels that read their neighbours. A `//!` line is a launch, as in the optimiser's tests.

interface Bytes extends Buffer {
    int length();
    byte array(long i);
    void array(long i, byte value);
    Schema<Bytes> schema = Schema.of(Bytes.class, s -> s.arrayLen("length").array("array"));
}

//! jacobi global=7000,7000 a=random:49000000 out=zeros:49000000 n=7000
//! jacobi global=7001,7001 a=random:49014001 out=zeros:49014001 n=7001
@Reflect static void jacobi(F32Array a, F32Array out, int n) {
    int x = GIX(), y = GIY();
    if (x > 0 && y > 0 && x < n - 1 && y < n - 1) {
        int at = y * n + x;
        out.array(at, 0.25f * (a.array(at - 1) + a.array(at + 1) + a.array(at - n) + a.array(at + n)));
    }
}

//! heat global=384,384,384 local=8,8,4 a=random:56623104 out=zeros:56623104 n=384
@Reflect static void heat(F32Array a, F32Array out, int n) {
    int x = GIX(), y = GIY(), z = GIZ(), at = (z * n + y) * n + x;
    if (x == 0 || y == 0 || z == 0 || x == n - 1 || y == n - 1 || z == n - 1) {
        out.array(at, a.array(at));
        return;
    }
    float around = a.array(at - 1) + a.array(at + 1) + a.array(at - n) + a.array(at + n) + a.array(at - n * n) + a.array(at + n * n);
    out.array(at, 0.4f * a.array(at) + 0.1f * around);
}

//! boxBlur global=6000,5000 a=random:30000000 out=zeros:30000000 width=6000 height=5000 radius=4
@Reflect static void boxBlur(F32Array a, F32Array out, int width, int height, int radius) {
    float sum = 0f;
    int count = 0;
    for (int y = GIY() - radius; y <= GIY() + radius; y++) {
        for (int x = GIX() - radius; x <= GIX() + radius; x++) {
            if (x < 0 || y < 0 || x >= width || y >= height) continue;
            sum += a.array(y * width + x);
            count++;
        }
    }
    out.array(GIY() * width + GIX(), sum / count);
}

//! wideFilter global=4096,4096 a=random:16777216 filter=random:225 out=zeros:16777216 n=4096 side=15
@Reflect static void wideFilter(F32Array a, F32Array filter, F32Array out, int n, int side) {
    float sum = 0f;
    for (int j = 0; j < side; j++) {
        for (int i = 0; i < side; i++) {
            int x = Math.min(Math.max(GIX() + i - side / 2, 0), n - 1);
            int y = Math.min(Math.max(GIY() + j - side / 2, 0), n - 1);
            sum += a.array(y * n + x) * filter.array(j * side + i);
        }
    }
    out.array(GIY() * n + GIX(), sum);
}

//! fir global=30000000 a=random:30000100 taps=random:101 out=zeros:30000000
@Reflect static void fir(F32Array a, F32Array taps, F32Array out) {
    float sum = 0f;
    for (int k = 0; k < taps.length(); k++) sum += a.array(GIX() + k) * taps.array(k);
    out.array(GIX(), sum);
}

@Reflect static int pixel(Bytes image, int x, int y, int width, int height) {
    x = x < 0 ? 0 : x >= width ? width - 1 : x;
    if (y < 0) y = 0;
    if (y >= height) y = height - 1;
    return image.array(y * width + x) & 255;
}

//! sobel global=64000000 a=random:64000000 out=zeros:64000000 w=8000 h=8000
@Reflect static void sobel(Bytes a, Bytes out, int w, int h) {
    int x = GIX() % w, y = GIX() / w;
    int across = 0, down = 0;
    for (int d = -1; d <= 1; d++) {
        int weight = d == 0 ? 2 : 1;
        across += weight * (pixel(a, x + 1, y + d, w, h) - pixel(a, x - 1, y + d, w, h));
        down += weight * (pixel(a, x + d, y + 1, w, h) - pixel(a, x + d, y - 1, w, h));
    }
    out.array(GIX(), (byte) Math.min(255, Math.abs(across) + Math.abs(down)));
}

//! pool global=4000,4000 a=random:64000000 out=zeros:16000000 width=8000
@Reflect static void pool(F32Array a, F32Array out, int width) {
    int at = 2 * GIY() * width + 2 * GIX();
    out.array(GIY() * GSX() + GIX(), Math.max(Math.max(a.array(at), a.array(at + 1)), Math.max(a.array(at + width), a.array(at + width + 1))));
}

//! layer global=256,256,64 local=16,16,1 a=random:2130048 weights=random:18432 out=zeros:4194304 n=256 channels=32
@Reflect static void layer(F32Array a, F32Array weights, F32Array out, int n, int channels) {
    int x = GIX(), y = GIY(), feature = GIZ();
    float sum = 0f;
    for (int c = 0; c < channels; c++) {
        for (int j = 0; j < 3; j++) {
            for (int i = 0; i < 3; i++) {
                sum += a.array((c * (n + 2) + y + j) * (n + 2) + x + i) * weights.array(((feature * channels + c) * 3 + j) * 3 + i);
            }
        }
    }
    out.array((feature * n + y) * n + x, Math.max(sum, 0f));
}

//! tallFilter global=6000,6000 a=random:36384000 taps=random:65 out=zeros:36000000
@Reflect static void tallFilter(F32Array a, F32Array taps, F32Array out) {
    float sum = 0f;
    for (int k = 0; k < taps.length(); k++) sum += a.array((GIY() + k) * GSX() + GIX()) * taps.array(k);
    out.array(GIY() * GSX() + GIX(), sum);
}

//! swapBoards global=36000000 control=zeros:2 cells=random:72000000 width=6000
@Reflect static void swapBoards(S32Array control, Bytes cells, int width) {
    int x = GIX() % width, y = GIX() / width, from = control.array(0), to = GSX() - from;
    if (x > 0 && y > 0 && x < width - 1 && y < width - 1) {
        int count = 0;
        for (int dy = -1; dy <= 1; dy++) {
            for (int dx = -1; dx <= 1; dx++) count += cells.array(from + (y + dy) * width + x + dx) & 1;
        }
        cells.array(to + GIX(), (byte) (count == 3 ? 1 : 0));
    }
}

//! enlarge global=8000,6000 a=random:12010000 out=zeros:48000000
@Reflect static void enlarge(F32Array a, F32Array out) {
    int at = GIY() / 2 * 4000 + GIX() / 2;
    out.array(GIY() * GSX() + GIX(), 0.5f * (a.array(at) + a.array(at + GIX() % 2)));
}
