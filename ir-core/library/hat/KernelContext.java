package hat;

import milliner.Op;
import milliner.Value;

/** Where a work-item stands in its launch. Newer code calls the static methods; older code reads the fields. */
@Value("void")
public final class KernelContext {
    @Op("op gpu.id global x") public static int GIX() { throw outsideKernel(); }
    @Op("op gpu.id global y") public static int GIY() { throw outsideKernel(); }
    @Op("op gpu.id global z") public static int GIZ() { throw outsideKernel(); }
    @Op("op gpu.id global_size x") public static int GSX() { throw outsideKernel(); }
    @Op("op gpu.id global_size y") public static int GSY() { throw outsideKernel(); }
    @Op("op gpu.id global_size z") public static int GSZ() { throw outsideKernel(); }
    @Op("op gpu.id local x") public static int LIX() { throw outsideKernel(); }
    @Op("op gpu.id local y") public static int LIY() { throw outsideKernel(); }
    @Op("op gpu.id local z") public static int LIZ() { throw outsideKernel(); }
    @Op("op gpu.id local_size x") public static int LSX() { throw outsideKernel(); }
    @Op("op gpu.id local_size y") public static int LSY() { throw outsideKernel(); }
    @Op("op gpu.id local_size z") public static int LSZ() { throw outsideKernel(); }
    @Op("op gpu.id group x") public static int BIX() { throw outsideKernel(); }
    @Op("op gpu.id group y") public static int BIY() { throw outsideKernel(); }
    @Op("op gpu.id group z") public static int BIZ() { throw outsideKernel(); }
    @Op("op gpu.id groups x") public static int BSX() { throw outsideKernel(); }
    @Op("op gpu.id groups y") public static int BSY() { throw outsideKernel(); }
    @Op("op gpu.id groups z") public static int BSZ() { throw outsideKernel(); }
    @Op("op gpu.barrier checked") public static void barrier() { throw outsideKernel(); }
    public static int WRS() { return 32; }

    @Op("op gpu.id global x") public int gix;
    @Op("op gpu.id global y") public int giy;
    @Op("op gpu.id global z") public int giz;
    @Op("op gpu.id global_size x") public int gsx;
    @Op("op gpu.id global_size y") public int gsy;
    @Op("op gpu.id global_size z") public int gsz;
    @Op("op gpu.id local x") public int lix;
    @Op("op gpu.id local y") public int liy;
    @Op("op gpu.id local z") public int liz;
    @Op("op gpu.id local_size x") public int lsx;
    @Op("op gpu.id local_size y") public int lsy;
    @Op("op gpu.id local_size z") public int lsz;
    @Op("op gpu.id group x") public int bix;
    @Op("op gpu.id group y") public int biy;
    @Op("op gpu.id group z") public int biz;
    @Op("op gpu.id groups x") public int bsx;
    @Op("op gpu.id groups y") public int bsy;
    @Op("op gpu.id groups z") public int bsz;
    @Op("op core.constant int 32") public int wrs;
    @Op("op core.constant int 32") public int warpSize;

    @Op("op gpu.id global x") public int x;
    @Op("op gpu.id global y") public int y;
    @Op("op gpu.id global z") public int z;
    @Op("op gpu.id global_size x") public int maxX;
    @Op("op gpu.id global_size y") public int maxY;
    @Op("op gpu.id global_size z") public int maxZ;

    /** For host code that runs a kernel as a loop, setting the ids itself. */
    public KernelContext(NDRange range) {
        gsx = maxX = range.global().x;
        gsy = maxY = range.global().y;
        gsz = maxZ = range.global().z;
        wrs = warpSize = WRS();
    }

    private static RuntimeException outsideKernel() {
        return new UnsupportedOperationException("work-item ids and barriers exist only in a dispatched kernel");
    }
}
