package hat;

import milliner.Host;

/** The sizes of a launch. It is also the older `ComputeRange`, whose meshes are the classes nested here. */
public class NDRange {
    public static final NDRange SINGLE_THREADED = of(1);

    /** The rank, then the three sizes of each mesh. */
    private final int[] sizes;

    public NDRange(Mesh global) { this(global, null); }
    public NDRange(Mesh global, Mesh local) { this(global, local, null, null); }

    protected NDRange(Mesh global, Mesh local, Mesh tile, Mesh warp) {
        if (global.x < 0 || global.y < 0 || global.z < 0) throw new IllegalArgumentException("negative global size");
        sizes = new int[] {global.rank, global.x, global.y, global.z, 0, 0, 0, 1, 1, 1, 0, 0, 0};
        set(4, local);
        set(7, tile);
        set(10, warp);
    }

    private void set(int start, Mesh mesh) {
        if (mesh == null) return;
        if (mesh.x < 0 || mesh.y < 0 || mesh.z < 0) throw new IllegalArgumentException("negative local or tile size");
        sizes[start] = mesh.x;
        if (mesh.rank > 1) sizes[start + 1] = mesh.y;
        if (mesh.rank > 2) sizes[start + 2] = mesh.z;
    }

    /** Makes this the range of the next launch. */
    void select() { Host.setRange(sizes); }

    public int dimension() { return sizes[0]; }
    public Mesh global() { return new Mesh(sizes[0], sizes[1], sizes[2], sizes[3]); }
    public Mesh local() { return new Mesh(sizes[0], sizes[4], sizes[5], sizes[6]); }

    public static NDRange1D of(int x) { return of1D(x); }

    public static NDRange1D of1D(int x) { return of(new Global1D(x)); }
    public static NDRange1D of(Global1D global) { return of(global, null); }
    public static NDRange1D of(Global1D global, Local1D local) { return of(global, local, null, null); }

    public static NDRange1D of1D(int x, int lx) {
        return of(new Global1D(x), new Local1D(lx));
    }

    public static NDRange1D of(Global1D global, Local1D local, Tile1D tile, Warp1D warp) {
        return new NDRange1D(global, local, tile, warp);
    }

    public static final class NDRange1D extends NDRange {
        NDRange1D(Mesh global, Mesh local, Mesh tile, Mesh warp) { super(global, local, tile, warp); }
    }

    public static NDRange2D of2D(int x, int y) { return of(new Global2D(x, y)); }
    public static NDRange2D of(Global2D global) { return of(global, null); }
    public static NDRange2D of(Global2D global, Local2D local) { return of(global, local, null, null); }

    public static NDRange2D of2D(int x, int y, int lx, int ly) {
        return of(new Global2D(x, y), new Local2D(lx, ly));
    }

    public static NDRange2D of(Global2D global, Local2D local, Tile2D tile, Warp2D warp) {
        return new NDRange2D(global, local, tile, warp);
    }

    public static final class NDRange2D extends NDRange {
        NDRange2D(Mesh global, Mesh local, Mesh tile, Mesh warp) { super(global, local, tile, warp); }
    }

    public static NDRange3D of3D(int x, int y, int z) { return of(new Global3D(x, y, z)); }
    public static NDRange3D of(Global3D global) { return of(global, null); }
    public static NDRange3D of(Global3D global, Local3D local) { return of(global, local, null, null); }

    public static NDRange3D of3D(int x, int y, int z, int lx, int ly, int lz) {
        return of(new Global3D(x, y, z), new Local3D(lx, ly, lz));
    }

    public static NDRange3D of(Global3D global, Local3D local, Tile3D tile, Warp3D warp) {
        return new NDRange3D(global, local, tile, warp);
    }

    public static final class NDRange3D extends NDRange {
        NDRange3D(Mesh global, Mesh local, Mesh tile, Mesh warp) { super(global, local, tile, warp); }
    }

    /** Up to three sizes. A local size of 0 is unset. */
    public static class Mesh {
        final int rank, x, y, z;

        public Mesh(int x) { this(1, x, 1, 1); }
        public Mesh(int x, int y) { this(2, x, y, 1); }
        public Mesh(int x, int y, int z) { this(3, x, y, z); }

        Mesh(int rank, int x, int y, int z) {
            this.rank = rank;
            this.x = x;
            this.y = y;
            this.z = z;
        }

        public int dimension() { return rank; }
        public int x() { return x; }
        public int y() { return y; }
        public int z() { return z; }
    }

    public static final class Global1D extends Mesh {
        public Global1D(int x) { super(x); }
        public static Global1D of(int x) { return new Global1D(x); }
    }

    public static final class Global2D extends Mesh {
        public Global2D(int x, int y) { super(x, y); }
        public static Global2D of(int x, int y) { return new Global2D(x, y); }
    }

    public static final class Global3D extends Mesh {
        public Global3D(int x, int y, int z) { super(x, y, z); }
        public static Global3D of(int x, int y, int z) { return new Global3D(x, y, z); }
    }

    public static final class Local1D extends Mesh {
        public static final Local1D EMPTY = of(0);

        public Local1D(int x) { super(x); }
        public static Local1D of(int x) { return new Local1D(x); }
    }

    public static final class Local2D extends Mesh {
        public static final Local2D EMPTY = of(0, 0);

        public Local2D(int x, int y) { super(x, y); }
        public static Local2D of(int x, int y) { return new Local2D(x, y); }
    }

    public static final class Local3D extends Mesh {
        public static final Local3D EMPTY = of(0, 0, 0);

        public Local3D(int x, int y, int z) { super(x, y, z); }
        public static Local3D of(int x, int y, int z) { return new Local3D(x, y, z); }
    }

    public static final class Tile1D extends Mesh {
        public Tile1D(int x) { super(x); }
        public static Tile1D of(int x) { return new Tile1D(x); }
    }

    public static final class Tile2D extends Mesh {
        public Tile2D(int x, int y) { super(x, y); }
        public static Tile2D of(int x, int y) { return new Tile2D(x, y); }
    }

    public static final class Tile3D extends Mesh {
        public Tile3D(int x, int y, int z) { super(x, y, z); }
        public static Tile3D of(int x, int y, int z) { return new Tile3D(x, y, z); }
    }

    public static final class Warp1D extends Mesh {
        public Warp1D(boolean x) { super(x ? 1 : 0); }
        public static Warp1D of(boolean x) { return new Warp1D(x); }
    }

    public static final class Warp2D extends Mesh {
        public Warp2D(boolean x, boolean y) { super(x ? 1 : 0, y ? 1 : 0); }
        public static Warp2D of(boolean x, boolean y) { return new Warp2D(x, y); }
    }

    public static final class Warp3D extends Mesh {
        public Warp3D(boolean x, boolean y, boolean z) { super(x ? 1 : 0, y ? 1 : 0, z ? 1 : 0); }
        public static Warp3D of(boolean x, boolean y, boolean z) { return new Warp3D(x, y, z); }
    }
}
