package hat.buffer;

import hat.Accelerator;

/** A plain array, which is the fastest thing that the JVM could have behind a buffer. */
public record F32Array(float[] values) {
    public static F32Array create(Accelerator accelerator, int length) {
        return new F32Array(new float[length]);
    }

    public int length() {
        return values.length;
    }

    public float array(long index) {
        return values[(int) index];
    }

    public void array(long index, float value) {
        values[(int) index] = value;
    }
}
