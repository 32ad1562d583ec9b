// What cuTensorMapEncodeTiled fills in.
struct TensorMap;
struct __align__(64) TensorMap {
    unsigned char opaque[128];
};

$static unsigned pair_of(f16 low, f16 high) {
    return low | (unsigned)high << 16;
}

$static void warp_mma_f16(float *sums, f16 a0, f16 a1, f16 a2, f16 a3, f16 a4, f16 a5, f16 a6, f16 a7,
                                  f16 b0, f16 b1, f16 b2, f16 b3) {
    asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32"
                 " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                 : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
                 : "r"(pair_of(a0, a1)), "r"(pair_of(a2, a3)), "r"(pair_of(a4, a5)), "r"(pair_of(a6, a7)),
                   "r"(pair_of(b0, b1)), "r"(pair_of(b2, b3)));
}

$static unsigned float_to_tf32(float x) {
    unsigned rounded;
    asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(rounded) : "f"(x));
    return rounded;
}

$static void warp_mma_tf32(float *sums, float a0, float a1, float a2, float a3, float b0, float b1) {
    asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32"
                 " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                 : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
                 : "r"(float_to_tf32(a0)), "r"(float_to_tf32(a1)), "r"(float_to_tf32(a2)), "r"(float_to_tf32(a3)),
                   "r"(float_to_tf32(b0)), "r"(float_to_tf32(b1)));
}

// wgmma updates its sums after it returns, so the compiler must not move their uses across this.
$static void pin_sums(float *sums, int count) {
#pragma unroll
    for (int i = 0; i < count; i++) asm volatile("" : "+f"(sums[i]) : : "memory");
}

$static void gate_init(int gate, int arrivals) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" : : "r"(gate), "r"(arrivals) : "memory");
    asm volatile("fence.mbarrier_init.release.cluster;" : : : "memory");
}

$static void gate_arrive(int gate) {
    asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" : : "r"(gate) : "memory");
}

$static void gate_expect(int gate, int bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" : : "r"(gate), "r"(bytes) : "memory");
}

$static void gate_wait(int gate, int parity) {
    asm volatile("{ .reg .pred done; again: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1; @!done bra again; }"
                 : : "r"(gate), "r"(parity) : "memory");
}

$static void copy_box(int to, const TensorMap &map, int row, int column, int gate) {
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1, {%2, %3}], [%4];"
                 : : "r"(to), "l"(&map), "r"(column), "r"(row), "r"(gate) : "memory");
}
