typedef ushort f16;

typedef ushort bf16;

$static float f16_to_float(f16 x) {
    return vload_half(0, (const half *)&x);
}

$static f16 float_to_f16(float x) {
    f16 narrow;
    vstore_half_rte(x, 0, (half *)&narrow);
    return narrow;
}

$static float bf16_to_float(bf16 x) {
    return as_float((uint)x << 16);
}

$static bf16 float_to_bf16(float x) {
    uint bits = as_uint(x);
    return x != x ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
}

$static uint pack_halves(ushort low, ushort high) {
    return upsample(high, low);
}

$static uint pack_bytes(int a, int b, int c, int d) {
    return as_uint((uchar4)(a, b, c, d));
}

$static f16 f16_add(f16 a, f16 b) {
    return float_to_f16(f16_to_float(a) + f16_to_float(b));
}

$static f16 f16_sub(f16 a, f16 b) {
    return float_to_f16(f16_to_float(a) - f16_to_float(b));
}

$static f16 f16_mul(f16 a, f16 b) {
    return float_to_f16(f16_to_float(a) * f16_to_float(b));
}

$static uint f16x2_add(uint a, uint b) {
#ifdef __NV_CL_C_VERSION
    asm("add.rn.f16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
#else
    return pack_halves(f16_add(a, b), f16_add(a >> 16, b >> 16));
#endif
}

$static uint f16x2_sub(uint a, uint b) {
#ifdef __NV_CL_C_VERSION
    asm("sub.rn.f16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
#else
    return pack_halves(f16_sub(a, b), f16_sub(a >> 16, b >> 16));
#endif
}

$static uint f16x2_mul(uint a, uint b) {
#ifdef __NV_CL_C_VERSION
    asm("mul.rn.f16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
#else
    return pack_halves(f16_mul(a, b), f16_mul(a >> 16, b >> 16));
#endif
}

$static bf16 bf16_add(bf16 a, bf16 b) {
    return float_to_bf16(bf16_to_float(a) + bf16_to_float(b));
}

$static bf16 bf16_sub(bf16 a, bf16 b) {
    return float_to_bf16(bf16_to_float(a) - bf16_to_float(b));
}

$static bf16 bf16_mul(bf16 a, bf16 b) {
    return float_to_bf16(bf16_to_float(a) * bf16_to_float(b));
}

// A double has enough bits for the second rounding to change nothing.
$static float float_div(float a, float b) {
    return (double)a / b;
}

$static float float_sqrt(float x) {
    return sqrt((double)x);
}

// PoCL's library has undefined behaviour that its compiler acts on if it can see a NaN or a huge argument.
$static float float_opaque(volatile float x) {
    return x;
}

$static double double_opaque(volatile double x) {
    return x;
}

$static float float_min(float a, float b) {
    return a == b ? as_float(as_int(a) | as_int(b)) : a != a || a < b ? a : b;
}

$static float float_max(float a, float b) {
    return a == b ? as_float(as_int(a) & as_int(b)) : a != a || a > b ? a : b;
}

$static double double_min(double a, double b) {
    return a == b ? as_double(as_long(a) | as_long(b)) : a != a || a < b ? a : b;
}

$static double double_max(double a, double b) {
    return a == b ? as_double(as_long(a) & as_long(b)) : a != a || a > b ? a : b;
}

// NVIDIA's assembler drops a plain negation that it folds into a three-way min or max.
$static int int_neg(int x) {
#ifdef __NV_CL_C_VERSION
    asm("{ not.b32 %0, %0; add.s32 %0, %0, 1; }" : "+r"(x));
    return x;
#else
    return -(uint)x;
#endif
}

$static int float_to_int(float x) {
    return x != x ? 0 : x >= 0x1p31f ? INT_MAX : x <= -0x1p31f ? INT_MIN : (int)x;
}

$static long float_to_long(float x) {
    return x != x ? 0 : x >= 0x1p63f ? LONG_MAX : x <= -0x1p63f ? LONG_MIN : (long)x;
}

$static int double_to_int(double x) {
    return x != x ? 0 : x >= 0x1p31 ? INT_MAX : x <= -0x1p31 ? INT_MIN : (int)x;
}

$static long double_to_long(double x) {
    return x != x ? 0 : x >= 0x1p63 ? LONG_MAX : x <= -0x1p63 ? LONG_MIN : (long)x;
}

$static int int_bit_count(int x) {
    return popcount(x);
}

$static int int_leading_zeros(int x) {
    return clz(x);
}

$static int int_trailing_zeros(int x) {
    return popcount(~x & ((uint)x - 1));
}

$static int long_bit_count(long x) {
    return popcount(x);
}

$static int long_leading_zeros(long x) {
    return clz(x);
}

$static int long_trailing_zeros(long x) {
    return popcount(~x & ((ulong)x - 1));
}

$static int int_reverse_bits(uint x) {
    x = (x & 0x55555555) << 1 | (x >> 1 & 0x55555555);
    x = (x & 0x33333333) << 2 | (x >> 2 & 0x33333333);
    x = (x & 0x0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f);
    return as_int(as_uchar4(x).wzyx);
}

$static long long_reverse_bits(long x) {
    return upsample(int_reverse_bits(x), (uint)int_reverse_bits(x >> 32));
}

$static int3 work_item(int x, int y, int z) {
    return (int3)(x, y, z);
}

$static int3 own_item(void) {
    return (int3)(get_global_id(0), get_global_id(1), get_global_id(2));
}

$static bool report_claim(__global int *report, int site) {
    return atomic_cmpxchg(report, 0, site) == 0;
}

$static int report_reserve(__global int *cursor, int words) {
    return atomic_add(cursor, words);
}

// A barrier. It is false unless the whole group gives the same number.
$static bool all_wait_at(int number, volatile __local int *votes) {
    if (get_local_id(0) + get_local_id(1) + get_local_id(2) == 0) votes[0] = number;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (number != votes[0]) votes[1] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    return votes[1];
}
