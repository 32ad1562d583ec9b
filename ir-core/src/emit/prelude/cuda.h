#ifndef INFINITY
#define INFINITY __int_as_float(0x7f800000)
#endif

typedef unsigned short f16;

typedef unsigned short bf16;

template <class To, class From> $static To bit_cast(From from) {
    To to;
    memcpy(&to, &from, sizeof to);
    return to;
}

$static float f16_to_float(f16 x) {
    float wide;
    asm("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(x));
    return wide;
}

$static f16 float_to_f16(float x) {
    f16 narrow;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(narrow) : "f"(x));
    return narrow;
}

$static float bf16_to_float(bf16 x) {
    return __uint_as_float((unsigned)x << 16);
}

$static bf16 float_to_bf16(float x) {
#if __CUDA_ARCH__ >= 800
    bf16 narrow;
    asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(narrow) : "f"(x));
    return narrow;
#else
    unsigned bits = __float_as_uint(x);
    return x != x ? 0x7fff : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
#endif
}

$static unsigned pack_halves(unsigned short low, unsigned short high) {
    unsigned word;
    asm("mov.b32 %0, {%1, %2};" : "=r"(word) : "h"(low), "h"(high));
    return word;
}

$static unsigned short low_half(unsigned word) {
    unsigned short half;
    asm("mov.b32 {%0, _}, %1;" : "=h"(half) : "r"(word));
    return half;
}

$static unsigned short high_half(unsigned word) {
    unsigned short half;
    asm("mov.b32 {_, %0}, %1;" : "=h"(half) : "r"(word));
    return half;
}

$static unsigned pack_bytes(int a, int b, int c, int d) {
    return __byte_perm(__byte_perm(a, b, 0x40), __byte_perm(c, d, 0x40), 0x5410);
}

$static f16 f16_add(f16 a, f16 b) {
    asm("add.rn.f16 %0, %0, %1;" : "+h"(a) : "h"(b));
    return a;
}

$static unsigned f16x2_add(unsigned a, unsigned b) {
    asm("add.rn.f16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
}

$static f16 f16_sub(f16 a, f16 b) {
    asm("sub.rn.f16 %0, %0, %1;" : "+h"(a) : "h"(b));
    return a;
}

$static unsigned f16x2_sub(unsigned a, unsigned b) {
    asm("sub.rn.f16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
}

$static f16 f16_mul(f16 a, f16 b) {
    asm("mul.rn.f16 %0, %0, %1;" : "+h"(a) : "h"(b));
    return a;
}

$static unsigned f16x2_mul(unsigned a, unsigned b) {
    asm("mul.rn.f16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
}

$static bf16 bf16_add(bf16 a, bf16 b) {
#if __CUDA_ARCH__ >= 900
    asm("add.rn.bf16 %0, %0, %1;" : "+h"(a) : "h"(b));
    return a;
#else
    return float_to_bf16(__fadd_rn(bf16_to_float(a), bf16_to_float(b)));
#endif
}

$static unsigned bf16x2_add(unsigned a, unsigned b) {
#if __CUDA_ARCH__ >= 900
    asm("add.rn.bf16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
#else
    return pack_halves(bf16_add(a, b), bf16_add(a >> 16, b >> 16));
#endif
}

$static bf16 bf16_sub(bf16 a, bf16 b) {
#if __CUDA_ARCH__ >= 900
    asm("sub.rn.bf16 %0, %0, %1;" : "+h"(a) : "h"(b));
    return a;
#else
    return float_to_bf16(__fsub_rn(bf16_to_float(a), bf16_to_float(b)));
#endif
}

$static unsigned bf16x2_sub(unsigned a, unsigned b) {
#if __CUDA_ARCH__ >= 900
    asm("sub.rn.bf16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
#else
    return pack_halves(bf16_sub(a, b), bf16_sub(a >> 16, b >> 16));
#endif
}

$static bf16 bf16_mul(bf16 a, bf16 b) {
#if __CUDA_ARCH__ >= 900
    asm("mul.rn.bf16 %0, %0, %1;" : "+h"(a) : "h"(b));
    return a;
#else
    return float_to_bf16(__fmul_rn(bf16_to_float(a), bf16_to_float(b)));
#endif
}

$static unsigned bf16x2_mul(unsigned a, unsigned b) {
#if __CUDA_ARCH__ >= 900
    asm("mul.rn.bf16x2 %0, %0, %1;" : "+r"(a) : "r"(b));
    return a;
#else
    return pack_halves(bf16_mul(a, b), bf16_mul(a >> 16, b >> 16));
#endif
}

$static float float_min(float a, float b) {
#if __CUDA_ARCH__ >= 800
    asm("min.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
    return a;
#else
    return a != a || b != b ? a + b : fminf(a, b);
#endif
}

$static double double_min(double a, double b) {
    return a != a || b != b ? a + b : fmin(a, b);
}

$static float float_max(float a, float b) {
#if __CUDA_ARCH__ >= 800
    asm("max.NaN.f32 %0, %0, %1;" : "+f"(a) : "f"(b));
    return a;
#else
    return a != a || b != b ? a + b : fmaxf(a, b);
#endif
}

$static double double_max(double a, double b) {
    return a != a || b != b ? a + b : fmax(a, b);
}

// Java's cast: it saturates, and NaN gives 0.
$static int float_to_int(float x) {
    int whole;
    asm("cvt.rzi.s32.f32 %0, %1;" : "=r"(whole) : "f"(x));
    return whole;
}

$static long long float_to_long(float x) {
    long long whole;
    asm("cvt.rzi.s64.f32 %0, %1;" : "=l"(whole) : "f"(x));
    return x != x ? 0 : whole;
}

$static int double_to_int(double x) {
    int whole;
    asm("cvt.rzi.s32.f64 %0, %1;" : "=r"(whole) : "d"(x));
    return x != x ? 0 : whole;
}

$static long long double_to_long(double x) {
    long long whole;
    asm("cvt.rzi.s64.f64 %0, %1;" : "=l"(whole) : "d"(x));
    return x != x ? 0 : whole;
}

// From sm_90 on, ptxas 13 drops a plain negation that it folds into a three-way min or max.
$static int int_neg(int x) {
    asm("{ not.b32 %0, %0; add.s32 %0, %0, 1; }" : "+r"(x));
    return x;
}

$static int int_bit_count(int x) {
    return __popc(x);
}

$static int int_leading_zeros(int x) {
    return __clz(x);
}

$static int int_trailing_zeros(int x) {
    return __clz(__brev(x));
}

$static int int_reverse_bits(int x) {
    return __brev(x);
}

$static int long_bit_count(long long x) {
    return __popcll(x);
}

$static int long_leading_zeros(long long x) {
    return __clzll(x);
}

$static int long_trailing_zeros(long long x) {
    return __clzll(__brevll(x));
}

$static long long long_reverse_bits(long long x) {
    return __brevll(x);
}

$static int3 work_item(int x, int y, int z) {
    return make_int3(x, y, z);
}

$static int3 own_item() {
    return make_int3(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                     blockIdx.z * blockDim.z + threadIdx.z);
}

$static bool report_claim(int *report, int site) {
    return atomicCAS(report, 0, site) == 0;
}

$static int report_reserve(int *cursor, int words) {
    return atomicAdd(cursor, words);
}

// A barrier. It is false if a thread of the block has returned.
$static bool all_arrive() {
    return __syncthreads_count(1) == blockDim.x * blockDim.y * blockDim.z;
}

// A barrier. It is false unless the whole block waits at this one, whose number is not 0.
// A warp's threads at different copies of a barrier would get its count in each other's registers, so there is one copy.
$static $cold bool all_wait_at(int number, int bits) {
    for (int bit = 0; bit < bits; bit++) {
        int vote = number >> bit & 1, votes;
        asm volatile("{ .reg .pred p; setp.ne.s32 p, %1, 0; barrier.red.popc.u32 %0, 0, p; }"
                     : "=r"(votes) : "r"(vote) : "memory");
        if (votes != vote * blockDim.x * blockDim.y * blockDim.z) return false;
    }
    return true;
}
