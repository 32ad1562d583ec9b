import hat.Accelerator;
import hat.Accelerator.Compute;
import hat.ComputeContext;
import hat.NDRange;
import hat.buffer.S32Array2D;
import java.lang.invoke.MethodHandles;
import jdk.incubator.code.Reflect;

import static hat.KernelContext.*;

/** Counts how long each point takes to escape from the Mandelbrot set. */
public class Mandelbrot {
    static final int LIMIT = 48;

    @Reflect
    static int escapeTime(float re, float im) {
        float x = 0f;
        float y = 0f;
        int steps = 0;
        while (steps < LIMIT && x * x + y * y < 4f) {
            float next = x * x - y * y + re;
            y = 2f * x * y + im;
            x = next;
            steps++;
        }
        return steps;
    }

    @Reflect
    static void draw(S32Array2D image) {
        int x = GIX();
        int y = GIY();
        float scale = 3.6f / image.width();
        float re = (x - image.width() / 2) * scale - 0.6f;
        float im = (y - image.height() / 2) * scale;
        image.set(x, y, escapeTime(re, im) % LIMIT);
    }

    @Reflect
    static void compute(ComputeContext cc, S32Array2D image) {
        cc.dispatchKernel(NDRange.of2D(image.width(), image.height()), () -> draw(image));
    }

    public static void main(String[] args) {
        int width = args.length > 0 ? Integer.parseInt(args[0]) : 480;
        int height = width * 2 / 3;
        var accelerator = new Accelerator(MethodHandles.lookup());
        var image = S32Array2D.create(accelerator, width, height);

        accelerator.compute((@Reflect Compute) cc -> compute(cc, image));

        for (int row = 1; row < 20; row++) {
            var line = new StringBuilder();
            for (int column = 0; column < 64; column++) {
                int steps = image.get(column * width / 64, row * height / 20);
                line.append("# .:-=+*".charAt(Math.min((steps + 2) / 3, 7)));
            }
            System.out.println(line);
        }
    }
}
