package hat.types;

import milliner.Host;
import milliner.Op;
import milliner.Value;

/** A half-precision float: a computed value, or an element of a buffer. Each operation rounds once. */
@Value("f16")
public class F16 {
    /** Every other instance is an element, which the runtime lays out. */
    private static final class Computed extends F16 {
        final short bits;

        Computed(short bits) { this.bits = bits; }
    }

    @Op("op java.bitcast %bits") public static F16 of(short bits) { return new Computed(bits); }
    @Op("op java.convert %value") public static F16 of(float value) { return of(Float.floatToFloat16(value)); }
    public static F16 floatToF16(float value) { return of(value); }

    @Op("op java.convert %half")
    public static float f16ToFloat(F16 half) { return Float.float16ToFloat(half.value()); }

    @Op("op java.bitcast %this")
    public final short value() { return this instanceof Computed ? ((Computed) this).bits : Host.loadShort(this, 0); }

    @Op("set_bits")
    public final void value(short bits) {
        if (!(this instanceof Computed)) Host.store(this, 0, bits);
    }

    @Op("op java.add %a, %b") public static F16 add(F16 a, F16 b) { return add(f16ToFloat(a), b); }
    public static F16 add(float a, F16 b) { return of(a + f16ToFloat(b)); }
    public static F16 add(F16 a, float b) { return of(f16ToFloat(a) + b); }
    public final F16 add(F16 b) { return add(this, b); }

    @Op("op java.sub %a, %b") public static F16 sub(F16 a, F16 b) { return sub(f16ToFloat(a), b); }
    public static F16 sub(float a, F16 b) { return of(a - f16ToFloat(b)); }
    public static F16 sub(F16 a, float b) { return of(f16ToFloat(a) - b); }
    public final F16 sub(F16 b) { return sub(this, b); }

    @Op("op java.mul %a, %b") public static F16 mul(F16 a, F16 b) { return mul(f16ToFloat(a), b); }
    public static F16 mul(float a, F16 b) { return of(a * f16ToFloat(b)); }
    public static F16 mul(F16 a, float b) { return of(f16ToFloat(a) * b); }
    public final F16 mul(F16 b) { return mul(this, b); }

    @Op("op java.div %a, %b") public static F16 div(F16 a, F16 b) { return div(f16ToFloat(a), b); }
    public static F16 div(float a, F16 b) { return of(a / f16ToFloat(b)); }
    public static F16 div(F16 a, float b) { return of(f16ToFloat(a) / b); }
    public final F16 div(F16 b) { return div(this, b); }
}
