package hat;

import hat.types.F16;
import milliner.Op;

/** Mathematics in single and half precision. Each function has a name with a suffix, and an older overloaded one. */
public final class HATMath {
    public static final float PI = (float) Math.PI;

    public static float maxf(float a, float b) { return Math.max(a, b); }
    public static double maxd(double a, double b) { return Math.max(a, b); }
    public static F16 maxf16(F16 a, F16 b) { return F16.of(Math.max(F16.f16ToFloat(a), F16.f16ToFloat(b))); }
    public static float max(float a, float b) { return maxf(a, b); }
    public static double max(double a, double b) { return maxd(a, b); }
    public static F16 max(F16 a, F16 b) { return maxf16(a, b); }

    public static float minf(float a, float b) { return Math.min(a, b); }
    public static double mind(double a, double b) { return Math.min(a, b); }
    public static F16 minf16(F16 a, F16 b) { return F16.of(Math.min(F16.f16ToFloat(a), F16.f16ToFloat(b))); }
    public static float min(float a, float b) { return minf(a, b); }
    public static double min(double a, double b) { return mind(a, b); }
    public static F16 min(F16 a, F16 b) { return minf16(a, b); }

    public static float sqrtf(float x) { return (float) Math.sqrt(x); }
    public static double sqrtd(double x) { return Math.sqrt(x); }
    public static float sqrt(float x) { return sqrtf(x); }
    public static double sqrt(double x) { return sqrtd(x); }

    public static float expf(float x) { return (float) Math.exp(x); }
    public static double expd(double x) { return Math.exp(x); }
    public static float exp(float x) { return expf(x); }
    public static double exp(double x) { return expd(x); }
    @Op("op java.native_exp (%x)") public static float native_expf(float x) { return expf(x); }
    public static float native_exp(float x) { return native_expf(x); }
    public static F16 expf16(F16 x) { return F16.of(expf(F16.f16ToFloat(x))); }
    public static F16 exp(F16 x) { return expf16(x); }

    public static float sinf(float x) { return (float) Math.sin(x); }
    public static double sind(double x) { return Math.sin(x); }
    public static float sin(float x) { return sinf(x); }
    public static double sin(double x) { return sind(x); }
    @Op("op java.native_sin (%x)") public static float native_sinf(float x) { return sinf(x); }
    public static float native_sin(float x) { return native_sinf(x); }

    public static float cosf(float x) { return (float) Math.cos(x); }
    public static double cosd(double x) { return Math.cos(x); }
    public static float cos(float x) { return cosf(x); }
    public static double cos(double x) { return cosd(x); }
    @Op("op java.native_cos (%x)") public static float native_cosf(float x) { return cosf(x); }
    public static float native_cos(float x) { return native_cosf(x); }

    public static float tanf(float x) { return (float) Math.tan(x); }
    public static double tand(double x) { return Math.tan(x); }
    public static float tan(float x) { return tanf(x); }
    public static double tan(double x) { return tand(x); }
    @Op("op java.native_tan (%x)") public static float native_tanf(float x) { return tanf(x); }
    public static float native_tan(float x) { return native_tanf(x); }
}
