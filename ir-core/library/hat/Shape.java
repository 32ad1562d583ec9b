package hat;

import milliner.Value;

/** The extents of a tile, which must be known when its kernel is dispatched. */
@Value("axes")
public class Shape {
    protected Shape() {}
}
