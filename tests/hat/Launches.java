// The newest accelerator, compute context and ranges.
import static hat.KernelContext.*;
import static hat.NDRange.Global2D;
import static hat.NDRange.of3D;
import static hat.test.exceptions.HATAsserts.*;

import hat.Accelerator;
import hat.ComputeContext;
import hat.KernelContext;
import hat.NDRange;
import hat.NDRange.*;
import hat.backend.Backend;
import hat.buffer.S32Array;
import hat.test.annotation.HatTest;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;
import java.util.NoSuchElementException;
import jdk.incubator.code.Reflect;

public class Launches {
    static final Accelerator ACCELERATOR = new Accelerator(MethodHandles.lookup(), backend -> !backend.getName().isEmpty());

    private static class Sizes {
        @Reflect
        static void sizes(S32Array out) {
            if (GIX() + GIY() + GIZ() + LIX() + LIY() + LIZ() + BIX() + BIY() + BIZ() > 0) return;
            int[] all = out.arrayView();
            all[0] = GSX(); all[1] = GSY(); all[2] = GSZ();
            all[3] = LSX(); all[4] = LSY(); all[5] = LSZ();
            all[6] = BSX(); all[7] = BSY(); all[8] = BSZ() * WRS() / 32;
        }

        @Reflect
        static void sizes(ComputeContext cc, NDRange range, S32Array out) {
            cc.dispatchKernel(range, () -> sizes(out));
            cc.copyOutOnExit(out);
        }
    }

    static String sizes(NDRange range) {
        S32Array out = S32Array.create(ACCELERATOR, 9);
        ACCELERATOR.compute((Accelerator.@Reflect Compute) cc -> Sizes.sizes(cc, range, out));
        return Arrays.toString(out.copyTo(new int[9]));
    }

    @HatTest
    static void defaultGroups() {
        assertEquals("[32, 1, 1, 32, 1, 1, 1, 1, 1]", sizes(NDRange.of1D(32)));
        assertEquals("[1000, 1, 1, 256, 1, 1, 4, 1, 1]", sizes(NDRange1D.of(Global1D.of(1000))));
        assertEquals("[64, 5, 1, 16, 4, 1, 4, 2, 1]", sizes(NDRange2D.of(Global2D.of(64, 5), Local2D.EMPTY)));
        assertEquals("[4, 2, 8, 4, 2, 8, 1, 1, 1]", sizes(of3D(4, 2, 8)));
    }

    @HatTest
    static void givenGroups() {
        assertEquals("[128, 1, 1, 16, 1, 1, 8, 1, 1]", sizes(NDRange.of1D(128, 16)));
        assertEquals("[8, 6, 1, 4, 2, 1, 2, 3, 1]", sizes(NDRange.of2D(8, 6, 4, 2)));
        assertEquals("[4, 6, 8, 1, 2, 2, 4, 3, 4]", sizes(NDRange3D.of(Global3D.of(4, 6, 8), Local3D.of(1, 2, 2))));
    }

    @HatTest
    static void tilesAndWarps() {
        NDRange range = NDRange2D.of(Global2D.of(64, 60), Local2D.of(32, 2), Tile2D.of(16, 16), Warp2D.of(true, false));
        assertEquals("[128, 4, 1, 32, 2, 1, 4, 2, 1]", sizes(range));
    }

    @Reflect
    static void add(KernelContext unused, S32Array to, S32Array from) {
        to.array(KernelContext.GIX(), to.array(KernelContext.GIX()) + from.array(0));
    }

    @Reflect
    static void accumulate(ComputeContext cc, S32Array total) {
        S32Array step = S32Array.create(cc, 1), zero = S32Array.create(cc.accelerator, 1);
        for (int i = 0; i < 3; i++) {
            step.array(0, total.array(1) + 1);
            cc.dispatchKernel(NDRange.of1D(2), kc -> add(kc, total, step));
        }
        cc.dispatchKernel(NDRange.of1D(2), kc -> add(kc, total, zero));
    }

    @HatTest
    static void aComputeMethodIsOrdinaryJava() {
        S32Array total = S32Array.create(ACCELERATOR, 2);
        new Accelerator(MethodHandles.lookup(), Backend.FIRST).compute(cc -> accumulate(cc, total));
        assertEquals(7, total.array(0));
    }

    @HatTest
    static void aBackendObject() {
        S32Array total = S32Array.create(ACCELERATOR, 2);
        var backend = new hat.backend.java.JavaSequentialBackend();
        new Accelerator(MethodHandles.lookup(), backend).compute(cc -> accumulate(cc, total));
        assertEquals(7, total.array(0));
    }

    @HatTest
    static void noSuchBackend() {
        try {
            new Accelerator(MethodHandles.lookup(), backend -> backend.getName().contains("Abacus"));
            assertTrue(false);
        } catch (NoSuchElementException expected) {
            assertEquals("the predicate accepts no back end", expected.getMessage());
        }
    }
}
