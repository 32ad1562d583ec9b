import java.nio.*;
import java.util.Arrays;

/** Numbers packed into bytes, in both orders. */
public class HostByteBuffers {
    public static void main(String[] args) {
        for (ByteOrder order : new ByteOrder[] {ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN}) {
            ByteBuffer buffer = ByteBuffer.allocate(30).order(order);
            buffer.put((byte) -2).putShort((short) -300).putInt(1 << 31 | 5).putLong(-7).putFloat(1.5f).putDouble(-0.1);
            buffer.put(new byte[] {1, 2}).flip();
            System.out.println(order + " " + Arrays.toString(buffer.array()) + " " + buffer.getInt(1));
            System.out.println(buffer.get() + " " + buffer.getShort() + " " + buffer.getInt() + " " + buffer.getLong());
            System.out.println(buffer.getFloat() + " " + buffer.getDouble() + " " + buffer.remaining());
            try {
                buffer.getInt();
            } catch (BufferUnderflowException e) {
                System.out.println("underflow at " + buffer.position());
            }
        }
    }
}
