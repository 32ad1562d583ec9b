// Types in local and private memory, in every spelling of their schema.
import static hat.KernelContext.*;
import static hat.test.exceptions.HATAsserts.*;

import hat.*;
import hat.buffer.*;
import hat.device.*;
import hat.test.annotation.HatTest;
import hat.types.*;
import java.lang.invoke.MethodHandles;
import jdk.incubator.code.Reflect;

public class DeviceTypes {
    final Accelerator acc = new Accelerator(MethodHandles.lookup());

    interface Table extends NonMappableIface {
        interface Row extends NonMappableIface {
            interface Cell {
                int low(); void low(int value);
                int high(); void high(int value);
            }

            Cell cell(int index);
        }

        Row row(long index);
        BF16 scale(int index);
        float bias(); void bias(float value);

        DeviceSchema<Table> deviceSchema = DeviceSchema.of(Table.class, table -> table
                .array("row", 4, row -> row.array("cell", 2, Row.Cell.class, cell -> cell.fields("low", "high")))
                .array("scale", 4, half -> half.field("value"))
                .field("bias"));

        static Table createShared() { return null; }
    }

    interface Older extends DeviceType {
        interface Pair extends Struct {
            short a(); void a(short value);
            short b(); void b(short value);
        }

        F16 array(int index); void array(int index, F16 value);
        Pair pair(int index);
        long count(); void count(long value);

        DeviceSchema<Older> schema = DeviceSchema.of(Older.class, older -> older
                .withArray("array", 2).withDeps(F16.class, half -> half.withField("value"))
                .withArray("pair", 3).withDeps(Pair.class, pair -> pair.withFields("a", "b"))
                .withField("count"));

        static Older createPrivate() { return null; }
    }

    @Reflect
    static void nested(F32Array out) {
        Table table = Table.createShared();
        table.row(LIX()).cell(1).high(GIX());
        table.scale(LIX()).value(BF16.of(0.5f).value());
        if (LIX() == 0) table.bias(100);
        barrier();
        for (int i = 0; i < 2; i++) {
            Older own = Older.createPrivate();
            own.array(i, F16.of(table.row(3 - LIX()).cell(1).high()));
            own.pair(2).b((short) i);
            own.count(own.pair(2).b() + 1);
            float scaled = F16.f16ToFloat(own.array(i)) * BF16.bfloat162float(table.scale(0));
            out.array(GIX(), scaled * own.count() + table.bias());
        }
    }

    @HatTest
    void nestedTypes() {
        F32Array out = F32Array.create(acc, 8);
        acc.compute(cc -> cc.dispatchKernel(NDRange.of1D(8, 4), () -> nested(out)));
        for (int i = 0; i < 8; i++) assertEquals(100 + (i ^ 3), out.array(i), 0);
    }

    interface Floats extends NonMappableIface {
        float array(long index); void array(long index, float value);

        DeviceSchema<Floats> deviceSchema = DeviceSchema.of(Floats.class, floats -> floats.array("array", 4 * 4));

        static Floats createLocal() { return null; }
        static Floats createPrivate() { return null; }

        default float[] localArrayView() { return null; }
        default float[] privateArrayView() { return null; }
        default Float4[] float4LocalArrayView() { return null; }
        default Float4[] float4PrivateArrayView() { return null; }
        default Float2 float2View(int index) { return null; }
        default void storeFloat4View(Float4 vector, int index) {}
    }

    @Reflect
    static void views(F32ArrayPadded data) {
        Floats shared = Floats.createLocal(), own = Floats.createPrivate();
        shared.float4LocalArrayView()[4 * LIX()] = data.float4ArrayView()[4 * GIX()];
        shared.localArrayView()[4 * LIX()] += shared.localArrayView().length;
        barrier();
        own.storeFloat4View(shared.float4LocalArrayView()[12 - 4 * LIX()], 8);
        float[] mine = own.privateArrayView();
        mine[11] = own.float2View(8).y();
        data.storeFloat4View(own.float4PrivateArrayView()[8], 4 * GIX());
    }

    @HatTest
    void views() {
        F32ArrayPadded data = F32ArrayPadded.create(acc, 16);
        for (int i = 0; i < 16; i++) data.array(i, i);
        acc.compute(cc -> cc.dispatchKernel(NDRange.of1D(4, 4), () -> views(data)));
        assertEquals(Float4.of(12 + 16, 13, 14, 13), data.float4View(0), 0);
        assertEquals(Float4.of(0 + 16, 1, 2, 1), data.float4View(12), 0);
    }

    @HatTest
    void schemaAsText() {
        assertEquals("<hat.types.F16:s:half:value;><DeviceTypes$Older$Pair:s:short:a;s:short:b;>"
                + "<DeviceTypes$Older:[:hat.types.F16:array:2;[:DeviceTypes$Older$Pair:pair:3;s:long:count;>",
                Older.schema.toText());
    }

    interface Misspelt extends NonMappableIface {
        int value();

        DeviceSchema<Misspelt> deviceSchema = DeviceSchema.of(Misspelt.class, type -> type.field("valeu"));
    }

    @HatTest
    void aNameWithNoAccessorFailsOnFirstUse() {
        try {
            Misspelt.deviceSchema.toText();
            assertTrue(false);
        } catch (ExceptionInInitializerError expected) {
            assertEquals("`Misspelt` has no accessor named `valeu`", expected.getCause().getMessage());
        }
    }
}
