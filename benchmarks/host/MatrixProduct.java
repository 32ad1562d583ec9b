import hat.Accelerator;
import hat.buffer.F32Array;
import java.lang.invoke.MethodHandles;

/** The loop with which a test checks a kernel's matrix product. */
public class MatrixProduct {
    static void multiply(F32Array a, F32Array b, F32Array c, int n) {
        for (int row = 0; row < n; row++) {
            for (int column = 0; column < n; column++) {
                float sum = 0f;
                for (int k = 0; k < n; k++) {
                    sum += a.array(row * n + k) * b.array(k * n + column);
                }
                c.array(row * n + column, sum);
            }
        }
    }

    public static void main(String[] args) {
        var accelerator = new Accelerator(MethodHandles.lookup());
        // The first fits the cache, so instructions count. The second waits for memory.
        for (int n : new int[] {200, 1024}) {
            var a = F32Array.create(accelerator, n * n);
            var b = F32Array.create(accelerator, n * n);
            var c = F32Array.create(accelerator, n * n);
            for (int i = 0; i < a.length(); i++) {
                a.array(i, i % 13 / 7f);
                b.array(i, i % 17 / 9f);
            }
            for (long done = 0; done < 1L << 30; done += (long) n * n * n) {
                multiply(a, b, c, n);
            }
            System.out.println(c.array(n + 1) + " " + c.array(n * n - 1));
        }
    }
}
