package hat;

import hat.types.Tile;
import milliner.Counted;
import milliner.Op;
import milliner.Value;
import optkl.ifacemapper.Buffer;

/** A block's place in its launch, and its access to tensors. Older code calls the same methods on a parameter. */
@Value("void")
public final class TileContext {
    /** A position in a tensor, counted in tiles. */
    @Value("axes") public static final class Index {}

    /** An order of axes. */
    @Value("axes") public static final class DimMap {}

    private TileContext() {}

    @Op("op gpu.id group x") public static int BIDX() { throw outsideKernel(); }
    @Op("op gpu.id group y") public static int BIDY() { throw outsideKernel(); }
    @Op("op gpu.id group z") public static int BIDZ() { throw outsideKernel(); }

    @Op("op tile.axes (%a)") public static Shape shape(int a) { throw outsideKernel(); }
    @Op("op tile.axes (%a, %b)") public static Shape shape(int a, int b) { throw outsideKernel(); }
    @Op("op tile.axes (%a, %b, %c)") public static Shape shape(int a, int b, int c) { throw outsideKernel(); }
    @Op("op tile.axes (%i)") public static Index index(int i) { throw outsideKernel(); }
    @Op("op tile.axes (%i, %j)") public static Index index(int i, int j) { throw outsideKernel(); }
    @Op("op tile.axes (%a)") public static DimMap dimMap(int a) { throw outsideKernel(); }
    @Op("op tile.axes (%a, %b)") public static DimMap dimMap(int a, int b) { throw outsideKernel(); }
    @Op("op tile.axes (%a, %b, %c)") public static DimMap dimMap(int a, int b, int c) { throw outsideKernel(); }

    @Op("op tile.load %tensor, %index, %shape")
    public static Tile load(Buffer tensor, Index index, Shape shape) { throw outsideKernel(); }
    public static Tile load(Buffer tensor, int i, Shape shape) { return load(tensor, index(i), shape); }
    public static Tile load(Buffer tensor, int i, int length) { return load(tensor, index(i), shape(length)); }

    @Op("op tile.store %tensor, %index = %tile")
    public static void store(Buffer tensor, Index index, Tile tile) { throw outsideKernel(); }
    public static void store(Buffer tensor, int i, Tile tile) { store(tensor, index(i), tile); }

    @Counted
    public static int[] irange(int end) { return irange(0, end); }

    @Counted
    public static int[] irange(int start, int end) {
        int[] all = new int[end > start ? end - start : 0];
        for (int i = 0; i < all.length; i++) all[i] = start + i;
        return all;
    }

    // The early spelling.
    public static int bid(int axis) { return axis == 0 ? BIDX() : axis == 1 ? BIDY() : BIDZ(); }
    public static Tile zeros(int a) { return Tile.zeros(a); }
    public static Tile zeros(int a, int b) { return Tile.zeros(a, b); }
    public static Tile zeros(Shape shape) { return Tile.zeros(shape); }
    public static Tile full(Shape shape, float value) { return Tile.full(shape, value); }
    public static Tile sum(Tile tile, int axis) { return Tile.sum(tile, axis); }
    public static Tile transpose(Tile tile) { return Tile.transpose(tile); }
    public static int num_tiles(Buffer tensor, int axis, int size) { return Tile.numTiles(tensor, axis, size); }
    public static int num_tiles(Buffer tensor, int axis, Shape shape) { return Tile.numTiles(tensor, axis, shape); }

    private static RuntimeException outsideKernel() {
        return new UnsupportedOperationException("TileContext works only inside a kernel");
    }
}
