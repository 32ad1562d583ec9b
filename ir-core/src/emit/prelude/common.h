// In C, the least int divided by -1 is undefined.
$static int int_div(int a, int b) {
    return b == -1 || b == 0 ? (int)(($uint)a * b) : a / b;
}

$static int int_rem(int a, int b) {
    return b == -1 || b == 0 ? 0 : a % b;
}

$static int int_abs(int x) {
    return x < 0 ? (int)-($uint)x : x;
}

// In C, the least long divided by -1 is undefined.
$static $long long_div($long a, $long b) {
    return b == -1 || b == 0 ? ($long)(($ulong)a * b) : a / b;
}

$static $long long_rem($long a, $long b) {
    return b == -1 || b == 0 ? 0 : a % b;
}

$static $long long_abs($long x) {
    return x < 0 ? ($long)-($ulong)x : x;
}

// Java gives NaN where C gives 1.
$static float float_pow(float x, float y) {
    return fabs$f(x) == 1 && !isfinite(y) ? y - y : pow$f(x, y);
}

// Java gives NaN where C gives 1.
$static double double_pow(double x, double y) {
    return fabs(x) == 1 && !isfinite(y) ? y - y : pow(x, y);
}

$static void report_long($global int *words, $long value) {
    words[0] = value;
    words[1] = value >> 32;
}

$static void report_item($global int *words, int3 item) {
    words[0] = item.x;
    words[1] = item.y;
    words[2] = item.z;
}

// Only the first fault of a launch is kept.
$static void report_fault($global int *report, int site, int3 item, $long index, $long length) {
    if (report_claim(report, site)) {
        report_item(report + $ITEM, item);
        report_long(report + $INDEX, index);
        report_long(report + $LENGTH, length);
    }
}

// Starts a printed record. It is null once the buffer is full.
$static $global int *report_record($global int *report, int site, int3 item, int words) {
    if (report_reserve(report + $CURSOR, 0) > $CAPACITY) return 0;
    int at = report_reserve(report + $CURSOR, words);
    if (at >= $CAPACITY) return 0;
    $global int *record = report + $HEADER + at;
    bool fits = at + words <= $CAPACITY;
    record[0] = fits ? site : 0;
    if (!fits) return 0;
    report_item(record + $ITEM, item);
    return record;
}
