// Correctly rounded between 2^-60 and 2^60, and for a dividend of zero.
$static float moderate_div(float a, float b) {
    float r;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(r) : "f"(b));
    r = __fmaf_rn(r, __fmaf_rn(-b, r, 1.0f), r);
    float q = __fmul_rn(a, r);
    return copysignf(__fmaf_rn(r, __fmaf_rn(-b, q, a), q), q);
}

// Correctly rounded for finite values from 2^-100.
$static float moderate_sqrt(float x) {
    float r;
    asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(r) : "f"(x));
    float s = __fmul_rn(x, r);
    return __fmaf_rn(__fmaf_rn(-s, s, x), __fmul_rn(r, 0.5f), s);
}

$static bool is_moderate(float x) {
    return (fabsf(x) >= 0x1p-60f) & (fabsf(x) <= 0x1p60f);
}

$static __noinline__ float4 extreme_div(float4 a, float4 b) {
    return make_float4(a.x / b.x, a.y / b.y, a.z / b.z, a.w / b.w);
}

$static __noinline__ float4 extreme_sqrt(float4 x) {
    return make_float4(sqrtf(x.x), sqrtf(x.y), sqrtf(x.z), sqrtf(x.w));
}

$static bool divides_moderately(float a, float b) {
    return (is_moderate(a) | (a == 0.0f)) & is_moderate(b);
}

$static float4 float4_div(float4 a, float4 b) {
    float4 q = make_float4(moderate_div(a.x, b.x), moderate_div(a.y, b.y), moderate_div(a.z, b.z), moderate_div(a.w, b.w));
    bool is_right = divides_moderately(a.x, b.x) & divides_moderately(a.y, b.y) & divides_moderately(a.z, b.z) & divides_moderately(a.w, b.w);
    return __builtin_expect(is_right, 1) ? q : extreme_div(a, b);
}

$static float4 float4_sqrt(float4 x) {
    float4 s = make_float4(moderate_sqrt(x.x), moderate_sqrt(x.y), moderate_sqrt(x.z), moderate_sqrt(x.w));
    // NaN passes these tests, and gives NaN.
    bool is_right = (fminf(fminf(x.x, x.y), fminf(x.z, x.w)) >= 0x1p-100f) & (fmaxf(fmaxf(x.x, x.y), fmaxf(x.z, x.w)) <= 0x1p127f);
    return __builtin_expect(is_right, 1) ? s : extreme_sqrt(x);
}
