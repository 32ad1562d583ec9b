import hat.*;
import hat.Accelerator.Compute;
import hat.buffer.*;
import hat.device.*;
import hat.types.*;
import java.lang.invoke.MethodHandles;
import jdk.incubator.code.Reflect;
import optkl.ifacemapper.BoundSchema;
import optkl.ifacemapper.Buffer;
import optkl.ifacemapper.Schema;

import static hat.KernelContext.*;

/** Generated kernels. Each argument of main names one, which is run on made-up data and prints a checksum. */
public class Generated {
    // CASES

    public static void main(String[] args) {
        var accelerator = new Accelerator(MethodHandles.lookup());
        for (String name : args) {
            // CALLS
        }
    }

    public interface Bytes extends Buffer {
        int length();
        byte array(long i);
        void array(long i, byte value);
        Schema<Bytes> schema = Schema.of(Bytes.class, s -> s.arrayLen("length").array("array"));
        static Bytes create(Accelerator on, int length) { return BoundSchema.of(on, schema, length).allocate(); }
    }

    public interface Shorts extends Buffer {
        int length();
        short array(long i);
        void array(long i, short value);
        Schema<Shorts> schema = Schema.of(Shorts.class, s -> s.arrayLen("length").array("array"));
        static Shorts create(Accelerator on, int length) { return BoundSchema.of(on, schema, length).allocate(); }
    }

    public interface Chars extends Buffer {
        int length();
        char array(long i);
        void array(long i, char value);
        Schema<Chars> schema = Schema.of(Chars.class, s -> s.arrayLen("length").array("array"));
        static Chars create(Accelerator on, int length) { return BoundSchema.of(on, schema, length).allocate(); }
    }

    public interface Longs extends Buffer {
        int length();
        long array(long i);
        void array(long i, long value);
        Schema<Longs> schema = Schema.of(Longs.class, s -> s.arrayLen("length").pad(4).array("array"));
        static Longs create(Accelerator on, int length) { return BoundSchema.of(on, schema, length).allocate(); }
    }

    public interface Doubles extends Buffer {
        int length();
        double array(long i);
        void array(long i, double value);
        Schema<Doubles> schema = Schema.of(Doubles.class, s -> s.arrayLen("length").pad(4).array("array"));
        static Doubles create(Accelerator on, int length) { return BoundSchema.of(on, schema, length).allocate(); }
    }

    public interface Points extends Buffer {
        interface Point extends Struct {
            float x();
            void x(float value);
            float y();
            void y(float value);
            float z();
            void z(float value);
        }
        int length();
        Point array(long i);
        Schema<Points> schema = Schema.of(Points.class, s -> s.arrayLen("length").array("array", p -> p.fields("x", "y", "z")));
        static Points create(Accelerator on, int length) { return BoundSchema.of(on, schema, length).allocate(); }
    }

    public interface Ticks extends Buffer {
        int atomicCount();
        void atomicCount(int value);
        default int atomicCountInc() { atomicCount(atomicCount() + 1); return atomicCount() - 1; }
        int length();
        int array(long i);
        Schema<Ticks> schema = Schema.of(Ticks.class, s -> s.atomic("atomicCount").arrayLen("length").array("array"));
        static Ticks create(Accelerator on, int length) { return BoundSchema.of(on, schema, length).allocate(); }
    }

    public interface SharedInts extends NonMappableIface {
        int array(long i);
        void array(long i, int value);
        DeviceSchema<SharedInts> deviceSchema = DeviceSchema.of(SharedInts.class, s -> s.array("array", 1024));
        static SharedInts createLocal() { return null; }
    }

    public interface SharedFloats extends NonMappableIface {
        float array(long i);
        void array(long i, float value);
        DeviceSchema<SharedFloats> deviceSchema = DeviceSchema.of(SharedFloats.class, s -> s.array("array", 1024));
        static SharedFloats createLocal() { return null; }
    }

    public interface OwnInts extends NonMappableIface {
        int array(long i);
        void array(long i, int value);
        DeviceSchema<OwnInts> deviceSchema = DeviceSchema.of(OwnInts.class, s -> s.array("array", 8));
        static OwnInts createPrivate() { return null; }
    }

    public interface OwnFloats extends NonMappableIface {
        float array(long i);
        void array(long i, float value);
        DeviceSchema<OwnFloats> deviceSchema = DeviceSchema.of(OwnFloats.class, s -> s.array("array", 8));
        static OwnFloats createPrivate() { return null; }
    }

    static final long[] WHOLE = {0, 1, -1, 31, 32, 127, 128, -128, 255, 32767, -32768, 65535, 16777217,
        Integer.MAX_VALUE, Integer.MIN_VALUE, 1L << 32, Long.MAX_VALUE, Long.MIN_VALUE};
    static final double[] REAL = {0.0, -0.0, 0.5, -1, 2.5, 65504, 65520, 6e-8, 1e-40, 1e-310, 3e38, 1e300, 0x1p31,
        -0x1p31, 0x1p63, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};

    static int mix(int x) {
        x *= 0x9E3779B1;
        return (x ^ x >>> 15) * 0x85EBCA6B;
    }

    /** Small numbers, and among them the extremes if the data is wild. */
    static long whole(int at, boolean wild) {
        int bits = mix(at);
        if (!wild || bits < 0) return (bits << 1) >> 25;
        return bits < 1 << 30 ? WHOLE[(bits >> 8) % WHOLE.length] : (long) bits * mix(bits);
    }

    static double real(int at, boolean wild) {
        int bits = mix(at);
        return wild && bits > 3 << 29 ? REAL[(bits >> 8) % REAL.length] : bits / 1e9;
    }

    static Bytes fill(Bytes data, int seed, boolean wild) {
        for (int i = 0; i < data.length(); i++) data.array(i, (byte) whole(seed + i, wild));
        return data;
    }

    static int hash(int hash, Bytes data) {
        for (int i = 0; i < data.length(); i++) {
            hash = mix(hash + data.array(i));
        }
        return hash;
    }

    static Shorts fill(Shorts data, int seed, boolean wild) {
        for (int i = 0; i < data.length(); i++) data.array(i, (short) whole(seed + i, wild));
        return data;
    }

    static int hash(int hash, Shorts data) {
        for (int i = 0; i < data.length(); i++) {
            hash = mix(hash + data.array(i));
        }
        return hash;
    }

    static Chars fill(Chars data, int seed, boolean wild) {
        for (int i = 0; i < data.length(); i++) data.array(i, (char) whole(seed + i, wild));
        return data;
    }

    static int hash(int hash, Chars data) {
        for (int i = 0; i < data.length(); i++) {
            hash = mix(hash + data.array(i));
        }
        return hash;
    }

    static S32Array fill(S32Array data, int seed, boolean wild) {
        for (int i = 0; i < data.length(); i++) data.array(i, (int) whole(seed + i, wild));
        return data;
    }

    static int hash(int hash, S32Array data) {
        for (int i = 0; i < data.length(); i++) {
            hash = mix(hash + data.array(i));
        }
        return hash;
    }

    static Longs fill(Longs data, int seed, boolean wild) {
        for (int i = 0; i < data.length(); i++) data.array(i, whole(seed + i, wild));
        return data;
    }

    static int hash(int hash, Longs data) {
        for (int i = 0; i < data.length(); i++) {
            hash = mix(hash + Long.hashCode(data.array(i)));
        }
        return hash;
    }

    static F32Array fill(F32Array data, int seed, boolean wild) {
        for (int i = 0; i < data.length(); i++) data.array(i, (float) real(seed + i, wild));
        return data;
    }

    static int hash(int hash, F32Array data) {
        for (int i = 0; i < data.length(); i++) {
            hash = mix(hash + Float.floatToIntBits(data.array(i)));
        }
        return hash;
    }

    static F32ArrayPadded fill(F32ArrayPadded data, int seed, boolean wild) {
        for (int i = 0; i < data.length(); i++) data.array(i, (float) real(seed + i, wild));
        return data;
    }

    static int hash(int hash, F32ArrayPadded data) {
        for (int i = 0; i < data.length(); i++) {
            hash = mix(hash + Float.floatToIntBits(data.array(i)));
        }
        return hash;
    }

    static Points fill(Points data, int seed, boolean wild) {
        for (int i = 0; i < data.length(); i++) {
            data.array(i).x((float) real(seed + i, wild));
            data.array(i).y((float) real(seed - i, wild));
            data.array(i).z((float) real(~seed + i, wild));
        }
        return data;
    }

    /** Kernels only read these. */
    static int hash(int hash, Points data) {
        return hash;
    }

    static Ticks fill(Ticks data, int seed, boolean wild) {
        return data;
    }

    static int hash(int hash, Ticks data) {
        return mix(hash + data.atomicCount());
    }

    static Doubles fill(Doubles data, int seed, boolean wild) {
        for (int i = 0; i < data.length(); i++) data.array(i, real(seed + i, wild));
        return data;
    }

    static int hash(int hash, Doubles data) {
        for (int i = 0; i < data.length(); i++) {
            hash = mix(hash + Double.hashCode(data.array(i)));
        }
        return hash;
    }

    static F16Array fill(F16Array data, int seed, boolean wild) {
        for (int i = 0; i < data.length(); i++) data.array(i).value(F16.of((float) real(seed + i, wild)).value());
        return data;
    }

    static int hash(int hash, F16Array data) {
        for (int i = 0; i < data.length(); i++) {
            hash = mix(hash + Float.floatToIntBits(F16.f16ToFloat(data.array(i))));
        }
        return hash;
    }

    static BF16Array fill(BF16Array data, int seed, boolean wild) {
        for (int i = 0; i < data.length(); i++) data.array(i).value(BF16.of((float) real(seed + i, wild)).value());
        return data;
    }

    static int hash(int hash, BF16Array data) {
        for (int i = 0; i < data.length(); i++) {
            hash = mix(hash + Float.floatToIntBits(BF16.bfloat162float(data.array(i))));
        }
        return hash;
    }
}
