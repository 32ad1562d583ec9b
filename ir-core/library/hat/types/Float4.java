package hat.types;

import java.util.function.BiFunction;
import milliner.Op;
import milliner.Value;

/** A vector of four floats. In a kernel it is a value: setting a lane changes one variable. */
@Value("vector float x 4")
public class Float4 {
    private float x, y, z, w;

    Float4(float x, float y, float z, float w) {
        this.x = x;
        this.y = y;
        this.z = z;
        this.w = w;
    }

    @Op("op gpu.pack (%x, %y, %z, %w)")
    public static Float4 of(float x, float y, float z, float w) { return new MutableImpl(x, y, z, w); }

    @Op("op java.bitcast %v")
    public static MutableImpl makeMutable(Float4 v) { return new MutableImpl(v.x, v.y, v.z, v.w); }

    public static final class MutableImpl extends Float4 {
        MutableImpl(float x, float y, float z, float w) { super(x, y, z, w); }
    }

    @Op("op gpu.lane %this, 0") public final float x() { return x; }
    @Op("op gpu.lane %this, 1") public final float y() { return y; }
    @Op("op gpu.lane %this, 2") public final float z() { return z; }
    @Op("op gpu.lane %this, 3") public final float w() { return w; }
    @Op("set_lane 0") public final void x(float value) { x = value; }
    @Op("set_lane 1") public final void y(float value) { y = value; }
    @Op("set_lane 2") public final void z(float value) { z = value; }
    @Op("set_lane 3") public final void w(float value) { w = value; }

    @Op("op java.add %a, %b")
    public static Float4 add(Float4 a, Float4 b) { return of(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w); }
    public static Float4 add(Float4 a, float b) { return add(a, of(b, b, b, b)); }
    public final Float4 add(Float4 b) { return add(this, b); }
    public final Float4 add(float b) { return add(this, b); }

    @Op("op java.sub %a, %b")
    public static Float4 sub(Float4 a, Float4 b) { return of(a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w); }
    public static Float4 sub(Float4 a, float b) { return sub(a, of(b, b, b, b)); }
    public final Float4 sub(Float4 b) { return sub(this, b); }
    public final Float4 sub(float b) { return sub(this, b); }

    @Op("op java.mul %a, %b")
    public static Float4 mul(Float4 a, Float4 b) { return of(a.x * b.x, a.y * b.y, a.z * b.z, a.w * b.w); }
    public static Float4 mul(Float4 a, float b) { return mul(a, of(b, b, b, b)); }
    public final Float4 mul(Float4 b) { return mul(this, b); }
    public final Float4 mul(float b) { return mul(this, b); }

    @Op("op java.div %a, %b")
    public static Float4 div(Float4 a, Float4 b) { return of(a.x / b.x, a.y / b.y, a.z / b.z, a.w / b.w); }
    public static Float4 div(Float4 a, float b) { return div(a, of(b, b, b, b)); }
    public final Float4 div(Float4 b) { return div(this, b); }
    public final Float4 div(float b) { return div(this, b); }

    public static Float4 sqr(Float4 a) { return mul(a, a); }
    public final Float4 sqr() { return sqr(this); }
    public final float[] toArray() { return new float[] {x, y, z, w}; }

    public final Float4 lanewise(Float4 b, BiFunction<Float, Float, Float> f) {
        return of(f.apply(x, b.x), f.apply(y, b.y), f.apply(z, b.z), f.apply(w, b.w));
    }
}
