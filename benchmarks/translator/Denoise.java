import static hat.KernelContext.*;

import hat.Accelerator;
import hat.ComputeContext;
import hat.NDRange;
import hat.buffer.F32Array;
import hat.buffer.S32Array;
import hat.device.DeviceSchema;
import hat.device.NonMappableIface;
import java.lang.invoke.MethodHandles;
import jdk.incubator.code.Reflect;

/** A camera's pipeline in one kernel of 200 lines: the input of the translator's benchmark. */
public class Denoise {
    static final int TILE = 16, HALO = 2, SIDE = TILE + 2 * HALO;
    static final float EPSILON = 1e-6f;

    interface Patch extends NonMappableIface {
        DeviceSchema<Patch> deviceSchema = DeviceSchema.of(Patch.class, patch -> patch.array("cell", SIDE * SIDE));

        float cell(long index);
        void cell(long index, float value);

        static Patch createLocal() { return null; }
    }

    @Reflect
    static float luma(int rgb) {
        return 0.299f * (rgb >> 16 & 0xFF) + 0.587f * (rgb >> 8 & 0xFF) + 0.114f * (rgb & 0xFF);
    }

    @Reflect
    static int mirror(int index, int size) {
        if (index < 0) {
            return -index;
        }
        return index >= size ? 2 * size - index - 2 : index;
    }

    @Reflect
    static int channel(float value) {
        return (int) (Math.min(Math.max(value, 0f), 1f) * 255f + 0.5f);
    }

    @Reflect
    static void develop(S32Array image, F32Array curve, S32Array out, int width, int height, int mode, float strength) {
        // The body starts.
        Patch patch = Patch.createLocal();
        int x = GIX();
        int y = GIY();
        int left = BIX() * TILE - HALO;
        int top = BIY() * TILE - HALO;
        for (int i = LIY() * TILE + LIX(); i < SIDE * SIDE; i += TILE * TILE) {
            int column = mirror(left + i % SIDE, width);
            int row = mirror(top + i / SIDE, height);
            patch.cell(i, luma(image.array(row * width + column)) / 255f);
        }
        barrier();

        int centre = (LIY() + HALO) * SIDE + LIX() + HALO;
        float own = patch.cell(centre);
        float mean = 0f;
        float squares = 0f;
        for (int dy = -HALO; dy <= HALO; dy++) {
            for (int dx = -HALO; dx <= HALO; dx++) {
                float value = patch.cell(centre + dy * SIDE + dx);
                mean += value;
                squares += value * value;
            }
        }
        mean /= 25f;
        float variance = Math.max(squares / 25f - mean * mean, EPSILON);

        float[] window = new float[9];
        int count = 0;
        for (int dy = -1; dy <= 1; dy++) {
            for (int dx = -1; dx <= 1; dx++) {
                window[count++] = patch.cell(centre + dy * SIDE + dx);
            }
        }
        float slopeX = window[2] + 2f * window[5] + window[8];
        slopeX -= window[0] + 2f * window[3] + window[6];
        float slopeY = window[6] + 2f * window[7] + window[8];
        slopeY -= window[0] + 2f * window[1] + window[2];
        float edge = (float) Math.sqrt(slopeX * slopeX + slopeY * slopeY);
        for (int i = 1; i < window.length; i++) {
            float moving = window[i];
            int j = i - 1;
            while (j >= 0 && window[j] > moving) {
                window[j + 1] = window[j];
                j--;
            }
            window[j + 1] = moving;
        }
        float median = window[4];

        float weighted = 0f;
        float weights = 0f;
        for (int dy = -HALO; dy <= HALO; dy++) {
            for (int dx = -HALO; dx <= HALO; dx++) {
                float value = patch.cell(centre + dy * SIDE + dx);
                float difference = value - own;
                if (Math.abs(difference) > 0.5f) {
                    continue;
                }
                float distance = (dx * dx + dy * dy) * 0.125f;
                float weight = (float) Math.exp(-distance - difference * difference / variance);
                weighted += weight * value;
                weights += weight;
            }
        }
        float smooth = weighted / weights;
        barrier();

        float filtered;
        switch (mode) {
            case 0 -> filtered = own;
            case 1 -> filtered = median;
            case 2 -> filtered = smooth;
            default -> {
                float blend = edge / (edge + strength);
                filtered = blend * own + (1f - blend) * smooth;
            }
        }
        if (edge > 0.25f && mode != 0) {
            filtered += strength * (own - mean);
        }

        int pixel = image.array(mirror(y, height) * width + mirror(x, width));
        float gain = filtered / (own + EPSILON);
        float red = (pixel >> 16 & 0xFF) / 255f * gain;
        float green = (pixel >> 8 & 0xFF) / 255f * gain;
        float blue = (pixel & 0xFF) / 255f * gain;

        float brightest = Math.max(red, Math.max(green, blue));
        float darkest = Math.min(red, Math.min(green, blue));
        float chroma = brightest - darkest;
        float hue;
        if (chroma < EPSILON) {
            hue = 0f;
        } else if (brightest == red) {
            hue = (green - blue) / chroma;
        } else if (brightest == green) {
            hue = (blue - red) / chroma + 2f;
        } else {
            hue = (red - green) / chroma + 4f;
        }
        if (hue < 0f) {
            hue += 6f;
        }
        float saturation = brightest > 0f ? chroma / brightest : 0f;
        boolean isSkin = hue > 0.2f && hue < 0.8f && saturation < 0.6f;
        if (!isSkin) {
            saturation = Math.min(1f, saturation * (1f + 0.3f * (1f - saturation)));
        }

        int low = 0;
        int high = curve.length() / 2 - 1;
        while (high - low > 1) {
            int middle = low + high >>> 1;
            if (curve.array(2 * middle) <= brightest) {
                low = middle;
            } else {
                high = middle;
            }
        }
        float from = curve.array(2 * low);
        float to = curve.array(2 * high);
        float along = (brightest - from) / Math.max(to - from, EPSILON);
        float level = curve.array(2 * low + 1) * (1f - along);
        level += curve.array(2 * high + 1) * along;

        int sector = (int) hue % 6;
        float fraction = hue - (int) hue;
        float floor = level * (1f - saturation);
        float falling = level * (1f - saturation * fraction);
        float rising = level * (1f - saturation * (1f - fraction));
        switch (sector) {
            case 0:
                red = level;
                green = rising;
                blue = floor;
                break;
            case 1:
                red = falling;
                green = level;
                blue = floor;
                break;
            case 2:
                red = floor;
                green = level;
                blue = rising;
                break;
            case 3:
                red = floor;
                green = falling;
                blue = level;
                break;
            case 4:
                red = rising;
                green = floor;
                blue = level;
                break;
            default:
                red = level;
                green = floor;
                blue = falling;
        }

        float acrossX = 2f * x / width - 1f;
        float acrossY = 2f * y / height - 1f;
        float radius = acrossX * acrossX + acrossY * acrossY;
        float vignette = 1f - 0.2f * radius * radius;
        red *= vignette;
        green *= vignette;
        blue *= vignette;

        long state = (long) y * width + x;
        float grain = 0f;
        for (int round = 0; round < 3; round++) {
            state = state * 6364136223846793005L + 1442695040888963407L;
            int bits = (int) (state >>> 33);
            bits ^= bits >> 13;
            grain += (bits & 0xFFFF) / 65536f - 0.5f;
        }
        grain *= (1f - level) / 255f;

        float gamma = 1f / 2.2f;
        red = (float) Math.pow(Math.max(red + grain, 0f), gamma);
        green = (float) Math.pow(Math.max(green + grain, 0f), gamma);
        blue = (float) Math.pow(Math.max(blue + grain, 0f), gamma);

        int alpha = pixel >>> 24;
        if (alpha == 0) {
            alpha = 0xFF;
        }
        int packed = alpha << 24;
        packed |= channel(red) << 16;
        packed |= channel(green) << 8;
        packed |= channel(blue);
        boolean isClipped = red >= 1f || green >= 1f || blue >= 1f;
        if (isClipped && mode == 4 && (x + y & 4) == 0) {
            packed = 0xFFFF0000;
        }
        if (x < width && y < height) {
            out.array(y * width + x, packed);
        }
        // The body ends.
    }

    @Reflect
    static void develop(ComputeContext context, S32Array image, F32Array curve, S32Array out, int side) {
        context.dispatchKernel(NDRange.of2D(side, side, TILE, TILE), () -> develop(image, curve, out, side, side, 3, 0.5f));
    }

    public static void main(String[] args) {
        var accelerator = new Accelerator(MethodHandles.lookup());
        int side = 64;
        S32Array image = S32Array.create(accelerator, side * side, i -> i * 0x9E3779B9);
        S32Array out = S32Array.create(accelerator, side * side);
        F32Array curve = F32Array.createFrom(accelerator, new float[] {0f, 0f, 0.5f, 0.6f, 1f, 1f});
        accelerator.compute(context -> develop(context, image, curve, out, side));
        System.out.printf("%08x%n", out.array(side + 1));
    }
}
