// Halves, vectors and HATMath: each method runs in a kernel and on the host, which must agree.
import static hat.KernelContext.*;
import static hat.test.exceptions.HATAsserts.*;

import hat.*;
import hat.buffer.*;
import hat.test.annotation.HatTest;
import hat.types.*;
import java.lang.invoke.MethodHandles;
import jdk.incubator.code.Reflect;

public class Arithmetic {
    static final int COUNT = 32;

    final Accelerator acc = new Accelerator(MethodHandles.lookup());

    @Reflect
    static void halves(int i, F16Array a, BF16Array b) {
        float x = 0.37f * (i + 1);
        F16 h = F16.floatToF16(x), g = F16.of((short) 0x3555);
        h = F16.div(F16.mul(F16.sub(F16.add(h, g), F16.of(3)), h), g).add(g).sub(h).mul(g).div(h);
        h = F16.sub(F16.add(F16.div(x, F16.mul(x, F16.sub(x, F16.add(x, h)))), x), 0.1f);
        a.array(i).value(HATMath.maxf16(HATMath.minf16(h, F16.of(9)), HATMath.max(g, g)).value());

        BF16 p = BF16.float2bfloat16(x), q = BF16.of((short) 0x3EAB);
        p = BF16.div(BF16.mul(BF16.sub(BF16.add(p, q), BF16.of(3)), p), q).add(q).sub(p).mul(q).div(p);
        b.array(i).value(BF16.sub(BF16.add(BF16.div(x, BF16.mul(x, BF16.sub(x, BF16.add(x, p)))), x), 0.1f).value());
    }

    @HatTest
    void halves() {
        F16Array a = F16Array.create(acc, COUNT), hostA = F16Array.create(acc, COUNT);
        BF16Array b = BF16Array.create(acc, COUNT), hostB = BF16Array.create(acc, COUNT);
        acc.compute(cc -> cc.dispatchKernel(NDRange.of1D(COUNT), () -> halves(GIX(), a, b)));
        for (int i = 0; i < COUNT; i++) {
            halves(i, hostA, hostB);
            assertEquals(hostA.array(i).value(), a.array(i).value());
            assertEquals(hostB.array(i).value(), b.array(i).value());
        }
        F16 computed = F16.of(1f);
        computed.value((short) 0);
        assertEquals(0x3C00, computed.value());
    }

    @Reflect
    static void vectors(int i, F32ArrayPadded data) {
        Float4 v = data.float4View(4 * i), two = Float4.of(2, 2, 2, 2);
        v = Float4.div(Float4.mul(Float4.sub(Float4.add(v, v), two), v), two).add(two).sub(v).mul(two).div(two);
        Float4.MutableImpl m = Float4.makeMutable(v.add(1).sub(0.5f).mul(2).sqr());
        m.w(m.x() - m.z());
        data.storeFloat4View(m, 4 * i);
        Float2 u = data.float2View(4 * i), k = Float2.of(m.y(), 4);
        data.storeFloat2View(Float2.div(Float2.sub(u.add(k), k.mul(k)), Float2.of(2, 8)), 4 * i);
    }

    @HatTest
    void vectors() {
        F32ArrayPadded data = F32ArrayPadded.create(acc, 8), host = F32ArrayPadded.create(acc, 8);
        for (int i = 0; i < 8; i++) data.array(i, i - 3);
        host.copyFrom(data.arrayView());
        acc.compute(cc -> cc.dispatchKernel(NDRange.of1D(2), () -> vectors(GIX(), data)));
        for (int i = 0; i < 2; i++) {
            vectors(i, host);
            assertEquals(host.float4View(4 * i), data.float4View(4 * i), 0);
        }
        assertEquals(Float2.of(3, 5), Float2.of(1, 5).lanewise(Float2.of(3, 2), Math::max), 0);
        assertEquals(4, Float4.of(1, 2, 3, 4).toArray()[3], 0);
    }

    @Reflect
    static float functions(float x) {
        float single = HATMath.maxf(HATMath.expf(x), HATMath.minf(x, HATMath.PI)) + HATMath.sinf(x) + HATMath.cosf(x)
                + HATMath.tanf(x) + HATMath.sqrtf(x) + F16.f16ToFloat(HATMath.expf16(F16.of(x)));
        double wide = HATMath.maxd(HATMath.expd(x), HATMath.mind(x, 1)) + HATMath.sind(x) + HATMath.cosd(x)
                + HATMath.tand(x) + HATMath.sqrtd(x);
        float rough = HATMath.native_sinf(x) + HATMath.native_cosf(x) + HATMath.native_tanf(x) + HATMath.native_expf(x);
        float older = HATMath.max(HATMath.exp(x), HATMath.min(x, 1)) + HATMath.sqrt(x) + HATMath.sin(x) + HATMath.cos(x)
                + HATMath.tan(x) + HATMath.native_exp(x);
        double java = Math.sqrt(x) + Math.exp(x) + Math.log(x + 1) + Math.pow(x, 3) + Math.sin(x) * Math.cos(x)
                + Math.min(Math.max(x, Float.MIN_VALUE), Float.MAX_VALUE) + Math.ceilDiv((int) (x * 100), 7) + Math.round(x);
        return (float) (single + wide + rough + older + java);
    }

    @HatTest
    void functions() {
        F32Array out = F32Array.create(acc, COUNT);
        acc.compute(cc -> cc.dispatchKernel(NDRange.of1D(COUNT), () -> out.array(GIX(), functions(GIX() / 32f))));
        for (int i = 0; i < COUNT; i++) assertEquals(functions(i / 32f), out.array(i), 0.005f);
    }
}
