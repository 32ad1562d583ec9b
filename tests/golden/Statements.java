import hat.buffer.F32Array;
import hat.buffer.S32Array;
import jdk.incubator.code.Reflect;

import static hat.KernelContext.*;

public class Statements {
    @Reflect
    static void multiply(F32Array a, F32Array b, F32Array c, int n) {
        int row = GIY();
        int column = GIX();
        if (row < n && column < n) {
            float sum = 0;
            for (int k = 0; k < n; k++) {
                sum += a.array(row * n + k) * b.array(k * n + column);
            }
            c.array(row * n + column, sum);
        }
    }

    @Reflect
    static void guarded(F32Array a) {
        if (GIX() < GSX() && GIY() < GSY()) {
            a.array(GIY() * GSX() + GIX(), Float.POSITIVE_INFINITY);
        }
    }

    @Reflect
    static int sign(float x) {
        if (x > 0) {
            return 1;
        } else if (x < 0) {
            return -1;
        }
        return 0;
    }

    @Reflect
    static int next(S32Array counts, int at) {
        counts.array(at, counts.array(at) + 1);
        return counts.array(at);
    }

    @Reflect
    static void jumps(S32Array counts, F32Array values) {
        int i = GIX();
        int found = 0;
        search:
        for (int row = 0; row < 8; row++) {
            for (int step = 1; step < 100; step *= 3) {
                if (values.array(row) == 0 || step == i) continue search;
                if (!(values.array(step) < 1)) break search;
                found += sign(values.array(step));
            }
        }
        do {
            found >>= 1;
        } while (found > 9);
        switch (i & 3) {
            case 0, 1:
                found = i > 4 ? found : 7;
            case 2:
                found--;
                break;
            default:
                return;
        }
        // The load comes before the call that changes it, and the old `found` before the new one.
        int union = counts.array(i) + next(counts, i);
        counts.array(i, found + (found = union) * found);
    }
}
