package hat.device;

import optkl.ifacemapper.Schema;

/** The members of a type in local or private memory. The compiler reads the description, which never runs. */
public final class DeviceSchema<T> {
    public static <T> DeviceSchema<T> of(Class<T> type, Schema.Description description) {
        return new DeviceSchema<T>();
    }
}
