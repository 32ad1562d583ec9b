package hat.device;

import milliner.Described;
import optkl.ifacemapper.Schema;

/** The members of a type in local or private memory. */
public final class DeviceSchema<T> {
    private final String text;

    private DeviceSchema(String text) { this.text = text; }

    @Described public static native <T> DeviceSchema<T> of(Class<T> type, Schema.Description description);

    public static <T> DeviceSchema<T> withText(String text) { return new DeviceSchema<T>(text); }
    public static <T> DeviceSchema<T> withFault(String message) { throw new IllegalArgumentException(message); }

    public String toText() { return text; }
}
