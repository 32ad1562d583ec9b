import java.util.Random;

/** Float arithmetic on short-lived records: bodies that attract each other. */
public class SmallObjects {
    record Vec(float x, float y, float z) {
        Vec plus(Vec other) {
            return new Vec(x + other.x, y + other.y, z + other.z);
        }

        Vec minus(Vec other) {
            return new Vec(x - other.x, y - other.y, z - other.z);
        }

        Vec times(float factor) {
            return new Vec(x * factor, y * factor, z * factor);
        }

        float dot(Vec other) {
            return x * other.x + y * other.y + z * other.z;
        }
    }

    static final class Body {
        Vec place;
        Vec speed = new Vec(0f, 0f, 0f);
        final float mass;

        Body(Random random) {
            place = new Vec(random.nextFloat(), random.nextFloat(), random.nextFloat());
            mass = random.nextFloat();
        }
    }

    static Vec pull(Body body, Body[] bodies) {
        Vec sum = new Vec(0f, 0f, 0f);
        for (Body other : bodies) {
            Vec distance = other.place.minus(body.place);
            float inverse = 1f / (float) Math.sqrt(distance.dot(distance) + 0.01f);
            sum = sum.plus(distance.times(other.mass * inverse * inverse * inverse));
        }
        return sum;
    }

    public static void main(String[] args) {
        var random = new Random(1);
        var bodies = new Body[24];
        for (int i = 0; i < bodies.length; i++) {
            bodies[i] = new Body(random);
        }
        for (int step = 0; step < 500_000; step++) {
            for (Body body : bodies) {
                body.speed = body.speed.plus(pull(body, bodies).times(1e-4f));
            }
            for (Body body : bodies) {
                body.place = body.place.plus(body.speed.times(1e-4f));
            }
        }
        System.out.println(bodies[0].place);
    }
}
