// The packages, context fields and ranges of HAT's first three generations.
import static hat.ifacemapper.MappableIface.RO;

import hat.*;
import hat.backend.Backend;
import hat.buffer.*;
import hat.ifacemapper.MappableIface;
import hat.ifacemapper.MappableIface.RW;
import hat.ifacemapper.Schema;
import hat.test.annotation.HatTest;
import hat.test.engine.HatAsserts;
import java.lang.invoke.MethodHandles;
import java.lang.runtime.CodeReflection;

public class OlderGenerations {
    private final Accelerator accelerator = new Accelerator(MethodHandles.lookup(), Backend.FIRST);

    @CodeReflection
    private static void number(@RO KernelContext kc, @MappableIface.WO S32Array out) {
        if (kc.x < kc.maxX) out.array((kc.z * kc.maxY + kc.y) * kc.maxX + kc.x, kc.x + 10 * kc.y + 100 * kc.z + 1);
    }

    private void expectNumbers(S32Array out, int width, int height, int depth) {
        for (int i = 0; i < out.length(); i++) {
            int number = i % width + 10 * (i / width % height) + 100 * (i / width / height) + 1;
            HatAsserts.assertEquals(i < width * height * depth ? number : 0, out.array(i));
            out.array(i, 0);
        }
    }

    @HatTest
    public void plainSizes() {
        S32Array out = S32Array.create(accelerator, 64);
        accelerator.compute(cc -> cc.dispatchKernel(25, kc -> number(kc, out)));
        expectNumbers(out, 25, 1, 1);
        accelerator.compute(cc -> cc.dispatchKernel(5, 3, kc -> number(kc, out)));
        expectNumbers(out, 5, 3, 1);
        accelerator.compute(cc -> { cc.dispatchKernel(5, 3, 2, kc -> { number(kc, out); }); });
        expectNumbers(out, 5, 3, 2);
    }

    @HatTest
    public void aKernelRunsAsALoopOnTheHost() {
        S32Array out = S32Array.create(accelerator, 8);
        KernelContext kc = accelerator.range(NDRange.of(5));
        for (kc.x = 0; kc.x < 7; kc.x++) number(kc, out);
        expectNumbers(out, 5, 1, 1);
    }

    public interface Halves extends hat.device.DeviceType {
        hat.device.DeviceSchema<Halves> schema = hat.device.DeviceSchema.of(Halves.class,
                halves -> halves.array("array", 2, F16.class, half -> half.field("value")));

        F16 array(int index);

        static Halves createPrivate() { return null; }
    }

    @CodeReflection
    @TileModel(model = "has no effect")
    private static void halve(KernelContext kc, S32Array out, @Constant int value) {
        Halves halves = Halves.createPrivate();
        halves.array(1).value(F16.of(value / 2f).value());
        out.array(kc.gix, (int) F16.f16ToFloat(halves.array(1)));
    }

    @HatTest
    public void shortLivedSpellings() {
        S32Array out = S32Array.create(accelerator, 1);
        accelerator.compute(cc -> cc.dispatchKernel(1, kc -> halve(kc, out, 42)));
        HatAsserts.assertEquals(21, out.array(0));
    }

    private void expectRange(ComputeRange range, int width, int height, int depth) {
        S32Array out = S32Array.create(accelerator, 64);
        accelerator.compute(cc -> cc.dispatchKernel(range, kc -> number(kc, out)));
        expectNumbers(out, width, height, depth);
    }

    @HatTest
    public void meshes() {
        expectRange(ComputeRange.SINGLE_THREADED, 1, 1, 1);
        expectRange(ComputeRange.of(7), 7, 1, 1);
        expectRange(new ComputeRange(new ThreadMesh(9)), 9, 1, 1);
        expectRange(new ComputeRange(new ThreadMesh2D(4, 2), new ThreadMesh2D(2, 2)), 4, 2, 1);
        expectRange(new ComputeRange(new GlobalMesh1D(8), new LocalMesh1D(4)), 8, 1, 1);
        expectRange(new ComputeRange(new GlobalMesh3D(4, 3, 2)), 4, 3, 2);
    }

    @CodeReflection
    static void describe(@RO KernelContext kc, @RW S32Array out) {
        if (kc.gix == 5 && kc.giy == 3) {
            out.array(0, kc.gsx * 100 + kc.gsy * 10 + kc.gsz);
            out.array(1, kc.lix * 100 + kc.liy * 10 + kc.liz);
            out.array(2, kc.lsx * 100 + kc.lsy * 10 + kc.lsz);
            out.array(3, kc.bix * 100 + kc.biy * 10 + kc.biz + kc.giz);
            out.array(4, kc.bsx * 100 + kc.bsy * 10 + kc.bsz);
            out.array(5, kc.wrs + kc.warpSize);
        }
    }

    @HatTest
    public void contextFields() {
        S32Array out = S32Array.create(accelerator, 6);
        NDRange range = NDRange.of(new NDRange.Global2D(6, 4), hat.Local2D.of(2, 4));
        accelerator.compute(cc -> cc.dispatchKernel(range, kc -> describe(kc, out)));
        HatAsserts.assertEquals("[641, 130, 241, 200, 311, 64]", java.util.Arrays.toString(out.arrayView()));
    }

    interface Scratch extends Buffer {
        float array(long index);
        void array(long index, float value);

        Schema<Scratch> schema = Schema.of(Scratch.class, scratch -> scratch.array("array", 8));

        static Scratch create(Accelerator accelerator) { return schema.allocate(accelerator, 1); }
        static Scratch createLocal() { return create(new Accelerator(MethodHandles.lookup(), Backend.FIRST)); }
    }

    @CodeReflection
    static void mirror(KernelContext kc, F16Array halves) {
        Scratch scratch = Scratch.createLocal();
        F16Array.F16 half = halves.array(kc.gix);
        scratch.array(kc.lix, F16.f16ToFloat(half));
        kc.barrier();
        Float4 lanes = Float4.of(0, 0, 0, 0);
        lanes.y(scratch.array(7 - kc.lix));
        half.value(F16.of(lanes.y()).value());
    }

    @HatTest
    public void aBufferInLocalMemory() {
        F16Array halves = F16Array.create(accelerator, 16);
        for (int i = 0; i < 16; i++) halves.array(i).value(F16.of(i).value());
        accelerator.compute(cc -> cc.dispatchKernel(NDRange.of(Global1D.of(16), Local1D.of(8)), kc -> mirror(kc, halves)));
        for (int i = 0; i < 16; i++) HatAsserts.assertEquals(i ^ 7, F16.f16ToFloat(halves.array(i)), 0);
    }
}
