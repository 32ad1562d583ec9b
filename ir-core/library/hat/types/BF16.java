package hat.types;

import milliner.Host;
import milliner.Op;
import milliner.Value;

/** A bfloat16: a computed value, or an element of a buffer. Each operation rounds once. */
@Value("bf16")
public class BF16 {
    /** Every other instance is an element, which the runtime lays out. */
    private static final class Computed extends BF16 {
        final short bits;

        Computed(short bits) { this.bits = bits; }
    }

    @Op("op java.bitcast %bits") public static BF16 of(short bits) { return new Computed(bits); }
    @Op("op java.convert %value") public static BF16 of(float value) { return of(round(value)); }
    public static BF16 float2bfloat16(float value) { return of(value); }

    @Op("op java.convert %half")
    public static float bfloat162float(BF16 half) { return Float.intBitsToFloat(half.value() << 16); }

    @Op("op java.bitcast %this")
    public final short value() { return this instanceof Computed ? ((Computed) this).bits : Host.loadShort(this, 0); }

    @Op("set_bits")
    public final void value(short bits) {
        if (!(this instanceof Computed)) Host.store(this, 0, bits);
    }

    @Op("op java.add %a, %b") public static BF16 add(BF16 a, BF16 b) { return add(bfloat162float(a), b); }
    public static BF16 add(float a, BF16 b) { return of(a + bfloat162float(b)); }
    public static BF16 add(BF16 a, float b) { return of(bfloat162float(a) + b); }
    public final BF16 add(BF16 b) { return add(this, b); }

    @Op("op java.sub %a, %b") public static BF16 sub(BF16 a, BF16 b) { return sub(bfloat162float(a), b); }
    public static BF16 sub(float a, BF16 b) { return of(a - bfloat162float(b)); }
    public static BF16 sub(BF16 a, float b) { return of(bfloat162float(a) - b); }
    public final BF16 sub(BF16 b) { return sub(this, b); }

    @Op("op java.mul %a, %b") public static BF16 mul(BF16 a, BF16 b) { return mul(bfloat162float(a), b); }
    public static BF16 mul(float a, BF16 b) { return of(a * bfloat162float(b)); }
    public static BF16 mul(BF16 a, float b) { return of(bfloat162float(a) * b); }
    public final BF16 mul(BF16 b) { return mul(this, b); }

    @Op("op java.div %a, %b") public static BF16 div(BF16 a, BF16 b) { return div(bfloat162float(a), b); }
    public static BF16 div(float a, BF16 b) { return of(a / bfloat162float(b)); }
    public static BF16 div(BF16 a, float b) { return of(bfloat162float(a) / b); }
    public final BF16 div(BF16 b) { return div(this, b); }

    private static short round(float value) {
        int bits = Float.floatToRawIntBits(value);
        return (short) (value != value ? bits >>> 16 | 0x40 : bits + 0x7FFF + (bits >>> 16 & 1) >>> 16);
    }
}
