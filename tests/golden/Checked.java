import hat.buffer.S32Array;
import jdk.incubator.code.Reflect;

import static hat.KernelContext.*;

public class Checked {
    @Reflect
    static void gather(S32Array from, S32Array places, S32Array to) {
        int i = GIX();
        if (i < to.length()) {
            to.array(i, 100 / from.array(places.array(i)));
            System.out.println("item " + i + " of " + 0.5f * GSX());
        }
    }

    @Reflect
    static void rounds(S32Array data) {
        for (int round = 0; round < 4; round++) {
            data.array(GIX(), round);
            barrier();
        }
    }

    @Reflect
    static void unsure(S32Array data) {
        if (LIX() < data.length()) {
            barrier();
        }
        barrier();
    }
}
