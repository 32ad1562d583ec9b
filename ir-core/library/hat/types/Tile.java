package hat.types;

import hat.Shape;
import hat.TileContext;
import hat.TileContext.DimMap;
import jdk.incubator.code.dialect.java.JavaType;
import milliner.Op;
import milliner.Value;
import optkl.ifacemapper.Buffer;

/** An immutable block of floats, of rank 1 to 3. */
@Value("tile")
public final class Tile {
    private Tile() {}

    @Op("op tile.full %shape, %value") public static Tile full(Shape shape, float value) { throw outsideKernel(); }
    public static Tile zeros(Shape shape) { return full(shape, 0f); }
    public static Tile zeros(int a) { return zeros(TileContext.shape(a)); }
    public static Tile zeros(int a, int b) { return zeros(TileContext.shape(a, b)); }
    public static Tile zeros(int a, int b, int c) { return zeros(TileContext.shape(a, b, c)); }

    @Op("op tile.range %n, %start, %step")
    public static Tile arange(int n, int start, int step) { throw outsideKernel(); }
    public static Tile arange(int n) { return arange(n, 0, 1); }
    public static Tile arange(int n, JavaType type) { return arange(n, 0, 1); }
    public static Tile arange(int n, int start, int step, JavaType type) { return arange(n, start, step); }

    @Op("op tile.combine add %a, %b") public static Tile add(Tile a, Tile b) { throw outsideKernel(); }
    @Op("op tile.combine add %a, %b") public static Tile add(Tile a, float b) { throw outsideKernel(); }
    @Op("op tile.combine add %a, %b") public static Tile add(float a, Tile b) { throw outsideKernel(); }
    @Op("op tile.combine sub %a, %b") public static Tile sub(Tile a, Tile b) { throw outsideKernel(); }
    @Op("op tile.combine sub %a, %b") public static Tile sub(Tile a, float b) { throw outsideKernel(); }
    @Op("op tile.combine sub %a, %b") public static Tile sub(float a, Tile b) { throw outsideKernel(); }
    @Op("op tile.combine mul %a, %b") public static Tile mul(Tile a, Tile b) { throw outsideKernel(); }
    @Op("op tile.combine mul %a, %b") public static Tile mul(Tile a, float b) { throw outsideKernel(); }
    @Op("op tile.combine mul %a, %b") public static Tile mul(float a, Tile b) { throw outsideKernel(); }
    @Op("op tile.combine div %a, %b") public static Tile truediv(Tile a, Tile b) { throw outsideKernel(); }
    @Op("op tile.combine div %a, %b") public static Tile truediv(Tile a, float b) { throw outsideKernel(); }
    @Op("op tile.combine div %a, %b") public static Tile truediv(float a, Tile b) { throw outsideKernel(); }
    @Op("op tile.combine ceil_div %a, %b") public static Tile ceildiv(Tile a, Tile b) { throw outsideKernel(); }
    @Op("op tile.combine ceil_div %a, %b") public static Tile ceildiv(Tile a, float b) { throw outsideKernel(); }
    @Op("op tile.combine ceil_div %a, %b") public static Tile ceildiv(float a, Tile b) { throw outsideKernel(); }

    @Op("op tile.reduce add %tile, %axis") public static Tile sum(Tile tile, int axis) { throw outsideKernel(); }
    @Op("op tile.reduce min %tile, %axis") public static Tile min(Tile tile, int axis) { throw outsideKernel(); }
    @Op("op tile.reduce max %tile, %axis") public static Tile max(Tile tile, int axis) { throw outsideKernel(); }

    @Op("op tile.mma %a, %b, %sums") public static Tile mma(Tile a, Tile b, Tile sums) { throw outsideKernel(); }

    @Op("op tile.reshape %tile, %shape") public static Tile reshape(Tile tile, Shape shape) { throw outsideKernel(); }
    @Op("op tile.permute %tile, %order") public static Tile permute(Tile tile, DimMap order) { throw outsideKernel(); }
    public static Tile transpose(Tile tile) { return permute(tile, TileContext.dimMap(1, 0)); }

    @Op("op tile.count %tensor, %axis, %shape")
    public static int numTiles(Buffer tensor, int axis, Shape shape) { throw outsideKernel(); }
    @Op("op tile.count %tensor, %axis, %size")
    public static int numTiles(Buffer tensor, int axis, int size) { throw outsideKernel(); }
    public static int ceildiv(int a, int b) { return Math.ceilDiv(a, b); }
    public static int min(int a, int b) { return Math.min(a, b); }

    private static RuntimeException outsideKernel() {
        return new UnsupportedOperationException("a Tile exists only inside a kernel");
    }
}
