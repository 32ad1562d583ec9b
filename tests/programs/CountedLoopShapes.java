// Loops that count, and loops that only seem to, give the same numbers in a kernel and on the host.
import static hat.KernelContext.*;

import hat.*;
import hat.Accelerator.Compute;
import hat.buffer.*;
import hat.device.*;
import hat.types.*;
import java.lang.invoke.MethodHandles;
import jdk.incubator.code.Reflect;
import optkl.ifacemapper.*;

public class CountedLoopShapes {
    static final int N = 4, SHAPES = 14;

    @Reflect
    static int shape(int shape, int n, S32Array data, int own) {
        int sum = 0, i = 1, j;
        switch (shape) {
            case 0 -> {
                for (; i + 2 < n; i += 3) sum += i;
                for (; i < n; i++) sum += 100 * i;
            }
            case 1 -> {
                while (i < n) sum += data.array(i++ % N) * i;
            }
            case 2 -> {
                for (i = n; i >= 0; i -= 2) {
                    if (i == 3) break;
                    if (i % 3 == 0) continue;
                    sum += i;
                }
            }
            case 3 -> {
                for (i = 0, j = n; i < n; i++, j -= 2) {
                    if (i == 2) continue;
                    sum += j;
                }
            }
            case 4 -> {
                for (i = 0; i < n; i++) if (i % 2 == 0) n--;
            }
            case 5 -> {
                for (i = 0, j = 1; i < n; i += j) j++;
            }
            case 6 -> {
                data.array(own, n);
                for (i = 0; i < data.array(own); i++) data.array(own, data.array(own) - 1);
            }
            case 7 -> {
                for (i = Integer.MAX_VALUE - n; i > 0; i += 2) sum++;
            }
            case 8 -> {
                outer:
                for (i = 0; n > i; i++) {
                    for (j = i; j != -1; j--) {
                        if (j == 2) continue outer;
                        sum += j + 1;
                    }
                }
            }
            case 9 -> {
                while (i < n) {
                    sum += i;
                    if (sum == 3) {
                        sum++;
                        continue;
                    }
                    i++;
                }
            }
            case 10 -> {
                for (i = 0; i < n - 7; i += 6 / (n - 1)) sum++;
            }
            case 11 -> {
                for (int round = 0; round < 3; round++) {
                    for (; i < (round + 1) * n / 3; i++) sum += round * i;
                }
            }
            case 12 -> {
                for (long k = 1L << 40; k > 0; k -= (long) n << 36) sum += (int) (k >> 36);
            }
            default -> {
                do sum += i++; while (i < n - 5);
                for (j = 0; j < (n > 5 ? n : Math.min(n, 3)); j++) sum += j;
            }
        }
        return sum * 1000 + i;
    }

    @Reflect
    static void count(S32Array data, S32Array out) {
        for (int shape = 0; shape < SHAPES; shape++) out.array(shape * N + GIX(), shape(shape, 1 + 2 * GIX(), data, N + GIX()));
    }

    @Reflect
    static void count(ComputeContext cc, S32Array data, S32Array out) {
        cc.dispatchKernel(NDRange.of1D(N), () -> count(data, out));
    }

    static int indexAtThrow(int[] values) {
        int i = 0;
        try {
            for (; i < 10; i++) values[i]++;
        } catch (ArrayIndexOutOfBoundsException e) {
            return i;
        }
        return -1;
    }

    public static void main(String[] args) {
        var accelerator = new Accelerator(MethodHandles.lookup());
        var data = S32Array.createFrom(accelerator, new int[] {3, 1, 4, 1, 0, 0, 0, 0});
        var out = S32Array.create(accelerator, N * SHAPES);
        accelerator.compute((@Reflect Compute) cc -> count(cc, data, out));
        for (int shape = 0; shape < SHAPES; shape++) {
            String line = "shape " + shape + ":";
            for (int i = 0; i < N; i++) line += " " + out.array(shape * N + i) + "/" + shape(shape, 1 + 2 * i, data, N + i);
            System.out.println(line);
        }
        System.out.println("thrown at " + indexAtThrow(new int[3]));
    }
}
