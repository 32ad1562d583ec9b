// Correctly rounded between 2^-60 and 2^60, and for a dividend of zero.
$static float moderate_div(float a, float b) {
#if defined(__CUDA_ARCH__) || defined(__NV_CL_C_VERSION)
    float r;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(r) : "f"(b));
    r = fma$f(r, fma$f(-b, r, 1.0f), r);
    float q = a * r;
    return copysign$f(fma$f(r, fma$f(-b, q, a), q), q);
#else
    return a / b;
#endif
}

// Correctly rounded for finite values from 2^-100.
$static float moderate_sqrt(float x) {
#if defined(__CUDA_ARCH__) || defined(__NV_CL_C_VERSION)
    float r;
    asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(r) : "f"(x));
    float s = x * r;
    return fma$f(fma$f(-s, s, x), r * 0.5f, s);
#else
    return sqrt(x);
#endif
}

$static bool is_moderate(float x) {
    return (fabs$f(x) >= 0x1p-60f) & (fabs$f(x) <= 0x1p60f);
}

$static bool divides_moderately(float a, float b) {
    return (is_moderate(a) | (a == 0.0f)) & is_moderate(b);
}

$static $cold float4 extreme_div(float4 a, float4 b) {
    return $quad(a.x / b.x, a.y / b.y, a.z / b.z, a.w / b.w);
}

$static $cold float4 extreme_sqrt(float4 x) {
    return $quad(sqrt$f(x.x), sqrt$f(x.y), sqrt$f(x.z), sqrt$f(x.w));
}

$static float4 float4_div(float4 a, float4 b) {
    float4 q = $quad(moderate_div(a.x, b.x), moderate_div(a.y, b.y), moderate_div(a.z, b.z), moderate_div(a.w, b.w));
#if defined(__CUDA_ARCH__) || defined(__NV_CL_C_VERSION)
    bool is_right = divides_moderately(a.x, b.x) & divides_moderately(a.y, b.y) & divides_moderately(a.z, b.z) & divides_moderately(a.w, b.w);
    if (__builtin_expect(!is_right, 0)) return extreme_div(a, b);
#endif
    return q;
}

$static float4 float4_sqrt(float4 x) {
    float4 s = $quad(moderate_sqrt(x.x), moderate_sqrt(x.y), moderate_sqrt(x.z), moderate_sqrt(x.w));
#if defined(__CUDA_ARCH__) || defined(__NV_CL_C_VERSION)
    // NaN passes these tests, and gives NaN.
    bool is_right = (fmin$f(fmin$f(x.x, x.y), fmin$f(x.z, x.w)) >= 0x1p-100f) & (fmax$f(fmax$f(x.x, x.y), fmax$f(x.z, x.w)) <= 0x1p127f);
    if (__builtin_expect(!is_right, 0)) return extreme_sqrt(x);
#endif
    return s;
}
