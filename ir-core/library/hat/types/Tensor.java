package hat.types;

import hat.buffer.F16Array;
import milliner.Op;
import milliner.Value;
import optkl.ifacemapper.Buffer;

/** A warp's fragment of a matrix. With the shape (M, N, K), a product takes M by K times K by N. */
@Value("tile")
public final class Tensor {
    public static final int FIRST = 0, SECOND = 1, ACC = 2;

    @Value("axes") public static final class Shape extends hat.Shape {}

    /** In a kernel, whether a matrix is stored column by column. */
    @Value("boolean") public static final class Order {}

    private Tensor() {}

    @Op("op tile.axes (%m, %n, %k)") public static Shape shape(int m, int n, int k) { throw outsideKernel(); }
    @Op("op core.constant boolean false") public static Order ofRowMajor() { throw outsideKernel(); }
    @Op("op core.constant boolean true") public static Order ofColumnMajor() { throw outsideKernel(); }

    public static Tensor zeros(hat.Shape shape, Class<?> element) { return fragment(shape, ofRowMajor()); }
    public static Tensor create(hat.Shape shape, Class<?> element) { return fragment(shape, ofRowMajor()); }

    @Op("op tile.assign %target = %value")
    public static void fill(Tensor target, float value) { throw outsideKernel(); }

    @Op("op tile.load_fragment %from, %row, %column, %stride, %shape, %order")
    public static Tensor loadF16(F16Array from, int row, int column, int stride, hat.Shape shape, Order order) {
        throw outsideKernel();
    }

    public static Tensor loadF16(F16Array from, int row, int column, int stride, hat.Shape shape) {
        return loadF16(from, row, column, stride, shape, ofRowMajor());
    }

    @Op("op tile.mma %a, %b, %sums")
    public static Tensor mma(Tensor a, Tensor b, Tensor sums) { throw outsideKernel(); }

    @Op("op tile.store_fragment %to, %row, %column, %stride, %order = %sums")
    public static void store(Buffer to, int row, int column, Tensor sums, int stride, Order order) {
        throw outsideKernel();
    }

    public static void store(Buffer to, int row, int column, Tensor sums, int stride) {
        store(to, row, column, sums, stride, ofRowMajor());
    }

    // The older spelling.
    public static Shape Shape(int m, int n, int k) { return shape(m, n, k); }
    public static Tensor create(int role, hat.Shape shape, Class<?> element) { return fragment(shape, ofRowMajor()); }
    public static Tensor create(int role, hat.Shape shape, Class<?> element, Order order) {
        return fragment(shape, order);
    }
    public static void mma(Tensor target, Tensor a, Tensor b, Tensor sums) { assign(target, mma(a, b, sums)); }

    @Op("op tile.load_fragment %from, %row, %column, %stride, none, none")
    public static Tensor load(F16Array from, int row, int column, int stride) { throw outsideKernel(); }

    @Op("op tile.fragment %shape, %order")
    private static Tensor fragment(hat.Shape shape, Order order) { throw outsideKernel(); }

    @Op("op tile.assign %target = %value")
    private static void assign(Tensor target, Tensor value) { throw outsideKernel(); }

    private static RuntimeException outsideKernel() {
        return new UnsupportedOperationException("a Tensor exists only inside a kernel");
    }
}
