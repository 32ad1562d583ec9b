import hat.buffer.F32ArrayPadded;
import hat.device.DeviceSchema;
import hat.device.NonMappableIface;
import hat.types.Float4;
import jdk.incubator.code.Reflect;
import optkl.ifacemapper.Buffer;
import optkl.ifacemapper.Schema;

import static hat.KernelContext.*;

public class Memory {
    interface Bodies extends Buffer {
        interface Body extends Struct {
            float mass(); void mass(float mass);
            boolean fixed(); void fixed(boolean fixed);
        }

        int atomicHeavy(); void atomicHeavy(int count);
        int count();
        Body body(long i);
        int ranks();
        long rank(long i); void rank(long i, long rank);

        default int atomicHeavyInc() { return 0; }

        Schema<Bodies> schema = Schema.of(Bodies.class, s -> s.atomic("atomicHeavy")
                .arrayLen("count").array("body", body -> body.fields("mass", "fixed")).arrayLen("ranks").array("rank"));
    }

    interface Row extends NonMappableIface {
        float array(long i); void array(long i, float value);

        DeviceSchema<Row> deviceSchema = DeviceSchema.of(Row.class, s -> s.array("array", 64));

        static Row createLocal() { return null; }
    }

    @Reflect
    static void structs(Bodies bodies) {
        Bodies.Body body = bodies.body(GIX());
        if (!body.fixed() && body.mass() > 1) {
            bodies.rank(GIX(), bodies.atomicHeavyInc());
        }
    }

    @Reflect
    static void reverse(F32ArrayPadded in, F32ArrayPadded out) {
        Row row = Row.createLocal();
        Float4 four = in.float4View(GIX() * 4);
        row.array(LIX(), four.x() + four.w());
        barrier();
        out.storeFloat4View(four.mul(Float4.of(row.array(63 - LIX()), 1, 1, 1)), GIX() * 4);
    }
}
