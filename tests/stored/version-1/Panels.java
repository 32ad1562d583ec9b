// The source of the stored files beside it.
import static hat.KernelContext.*;

import hat.buffer.*;
import hat.device.*;
import hat.types.F16;
import jdk.incubator.code.Reflect;
import optkl.ifacemapper.MappableIface.RO;

class Panels {
    interface Panel extends NonMappableIface {
        F16 array(long i);
        DeviceSchema<Panel> deviceSchema = DeviceSchema.of(Panel.class, s -> s.array("array", 64, e -> e.field("value")));

        static Panel createLocal() { return null; }
    }

    static float sum(Panel panel, int count) {
        float sum = 0;
        for (int k = 0; k < count && k < 64; k++) sum += F16.f16ToFloat(panel.array(k));
        return sum;
    }

    @Reflect
    static void sumPanels(@RO F16Array in, F32Array out) {
        Panel panel = Panel.createLocal();
        for (int i = LIX(); i < 64; i += LSX()) panel.array(i).value(in.array(BIX() * 64 + i).value());
        barrier();
        if (LIX() == 0) out.array(BIX(), Math.max(sum(panel, LSX()), 0.5f));
    }
}
