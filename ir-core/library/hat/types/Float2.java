package hat.types;

import java.util.function.BiFunction;
import milliner.Op;
import milliner.Value;

/** A vector of two floats. In a kernel it is a value: setting a lane changes one variable. */
@Value("vector float x 2")
public class Float2 {
    private float x, y;

    Float2(float x, float y) {
        this.x = x;
        this.y = y;
    }

    @Op("op gpu.pack (%x, %y)")
    public static Float2 of(float x, float y) { return new MutableImpl(x, y); }

    @Op("op java.bitcast %v")
    public static MutableImpl makeMutable(Float2 v) { return new MutableImpl(v.x, v.y); }

    public static final class MutableImpl extends Float2 {
        MutableImpl(float x, float y) { super(x, y); }
    }

    @Op("op gpu.lane %this, 0") public final float x() { return x; }
    @Op("op gpu.lane %this, 1") public final float y() { return y; }
    @Op("set_lane 0") public final void x(float value) { x = value; }
    @Op("set_lane 1") public final void y(float value) { y = value; }

    @Op("op java.add %a, %b")
    public static Float2 add(Float2 a, Float2 b) { return of(a.x + b.x, a.y + b.y); }
    public static Float2 add(Float2 a, float b) { return add(a, of(b, b)); }
    public final Float2 add(Float2 b) { return add(this, b); }
    public final Float2 add(float b) { return add(this, b); }

    @Op("op java.sub %a, %b")
    public static Float2 sub(Float2 a, Float2 b) { return of(a.x - b.x, a.y - b.y); }
    public static Float2 sub(Float2 a, float b) { return sub(a, of(b, b)); }
    public final Float2 sub(Float2 b) { return sub(this, b); }
    public final Float2 sub(float b) { return sub(this, b); }

    @Op("op java.mul %a, %b")
    public static Float2 mul(Float2 a, Float2 b) { return of(a.x * b.x, a.y * b.y); }
    public static Float2 mul(Float2 a, float b) { return mul(a, of(b, b)); }
    public final Float2 mul(Float2 b) { return mul(this, b); }
    public final Float2 mul(float b) { return mul(this, b); }

    @Op("op java.div %a, %b")
    public static Float2 div(Float2 a, Float2 b) { return of(a.x / b.x, a.y / b.y); }
    public static Float2 div(Float2 a, float b) { return div(a, of(b, b)); }
    public final Float2 div(Float2 b) { return div(this, b); }
    public final Float2 div(float b) { return div(this, b); }

    public static Float2 sqr(Float2 a) { return mul(a, a); }
    public final Float2 sqr() { return sqr(this); }
    public final float[] toArray() { return new float[] {x, y}; }

    public final Float2 lanewise(Float2 b, BiFunction<Float, Float, Float> f) {
        return of(f.apply(x, b.x), f.apply(y, b.y));
    }
}
