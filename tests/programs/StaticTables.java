// A kernel reads static final fields that are not compile-time constants: computed numbers, an F16, and tables. It makes arrays of arrays too.
import static hat.KernelContext.*;

import hat.*;
import hat.Accelerator.Compute;
import hat.buffer.*;
import hat.device.*;
import hat.types.*;
import java.lang.invoke.MethodHandles;
import jdk.incubator.code.Reflect;
import optkl.ifacemapper.*;

public class StaticTables {
    static final int N = 4;
    static final String[] ROWS = {"listed", "computed", "filled by a block", "scalars", "length", "two dimensions", "own matrix", "listed objects"};
    static final float[] WEIGHTS = {0.25f, 0.5f, -1.5f};
    static final int[] CHECKSUMS = checksums(16);
    static final long[] FACTORIALS = new long[15];
    static final int[][] EDGES = {{-1, 0, 1}, {-2, 0, 2}}, PRODUCTS = new int[4][5];
    static final float ROOT = (float) Math.sqrt(2);
    static final int LAST = CHECKSUMS.length - Other.OFFSET;
    static final F16 THIRD = F16.of(1f / 3);

    static {
        FACTORIALS[0] = 1;
        for (int i = 1; i < FACTORIALS.length; i++) FACTORIALS[i] = FACTORIALS[i - 1] * i;
        for (int i = 0; i < 20; i++) PRODUCTS[i / 5][i % 5] = i / 5 * (i % 5);
    }

    static class Other {
        static final int OFFSET = Math.max(1, Integer.bitCount(4));
    }

    static int[] checksums(int count) {
        int[] table = new int[count];
        for (int i = 0; i < count; i++) {
            int sum = i;
            for (int bit = 0; bit < 4; bit++) sum = (sum & 1) == 0 ? sum >>> 1 : 0xEDB88320 ^ sum >>> 1;
            table[i] = sum;
        }
        return table;
    }

    @Reflect
    static float weigh(float x) {
        float sum = 0;
        for (float weight : WEIGHTS) sum = sum * x + weight;
        return sum;
    }

    @Reflect
    static void look(S32Array out) {
        int i = GIX();
        out.array(i, (int) (100 * (weigh(i) + WEIGHTS[i % 3])));
        out.array(N + i, CHECKSUMS[i * 5] ^ CHECKSUMS[LAST]);
        out.array(2 * N + i, (int) (FACTORIALS[11 + i] / 1000));
        out.array(3 * N + i, (int) (1e6f * ROOT * F16.f16ToFloat(THIRD.mul(F16.of(i)))));
        out.array(4 * N + i, FACTORIALS.length + i);
        int edges = 0;
        for (int[] row : EDGES) edges = edges * 10 + row[i % row.length];
        out.array(5 * N + i, edges * 100 + PRODUCTS[i][4]);

        int side = 2;
        int[][] own = new int[side + 1][side * 2];
        for (int k = 0; k < 5; k++) own[(i + k) % own.length][k % own[0].length] += k + 1;
        out.array(6 * N + i, own[0][0] + 10 * own[1][1] + 100 * own[2][0] + 1000 * own[2][3]);

        int[][] jagged = {{i}, {1, 2, 3}};
        jagged[1][i % 3] += 10;
        F16[] halves = {THIRD, F16.of(i)};
        out.array(7 * N + i, jagged[i % 2].length * 1000 + jagged[i % 2][0] * 10 + (int) F16.f16ToFloat(halves[i / 2]));
    }

    @Reflect
    static void look(ComputeContext cc, S32Array out) {
        cc.dispatchKernel(NDRange.of1D(N), () -> look(out));
    }

    public static void main(String[] args) {
        var accelerator = new Accelerator(MethodHandles.lookup());
        var out = S32Array.create(accelerator, N * ROWS.length);
        accelerator.compute((@Reflect Compute) cc -> look(cc, out));
        for (int row = 0; row < ROWS.length; row++) {
            String line = ROWS[row] + ":";
            for (int i = 0; i < N; i++) line += " " + out.array(row * N + i);
            System.out.println(line);
        }
        System.out.println(java.util.Arrays.toString(WEIGHTS));
    }
}
