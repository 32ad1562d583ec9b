// What cuTensorMapEncodeTiled fills in.
struct TensorMap;
struct __align__(64) TensorMap {
    unsigned char opaque[128];
};

template <bool transposed> $static uint2 load_2_matrices(const f16 *row) {
    uint2 pairs;
    int address = __cvta_generic_to_shared(row);
    if (transposed) {
        asm volatile("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0, %1}, [%2];"
                     : "=r"(pairs.x), "=r"(pairs.y) : "r"(address) : "memory");
    } else {
        asm volatile("ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%0, %1}, [%2];"
                     : "=r"(pairs.x), "=r"(pairs.y) : "r"(address) : "memory");
    }
    return pairs;
}

template <bool transposed> $static uint4 load_4_matrices(const f16 *row) {
    uint4 pairs;
    int address = __cvta_generic_to_shared(row);
    if (transposed) {
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(pairs.x), "=r"(pairs.y), "=r"(pairs.z), "=r"(pairs.w) : "r"(address) : "memory");
    } else {
        asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                     : "=r"(pairs.x), "=r"(pairs.y), "=r"(pairs.z), "=r"(pairs.w) : "r"(address) : "memory");
    }
    return pairs;
}

$static void warp_mma_f16(float *sums, uint4 a, uint2 b) {
    asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32"
                 " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                 : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
                 : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(b.x), "r"(b.y));
}

$static unsigned float_to_tf32(float x) {
    unsigned rounded;
    asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(rounded) : "f"(x));
    return rounded;
}

$static void warp_mma_tf32(float *sums, float4 a, float2 b) {
    asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.tf32.tf32.f32"
                 " {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                 : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
                 : "r"(float_to_tf32(a.x)), "r"(float_to_tf32(a.y)), "r"(float_to_tf32(a.z)), "r"(float_to_tf32(a.w)),
                   "r"(float_to_tf32(b.x)), "r"(float_to_tf32(b.y)));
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
