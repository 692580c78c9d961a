package tadpole;

import java.io.InvalidObjectException;
import java.io.ObjectStreamException;
import java.io.Serial;
import java.io.Serializable;

/**
 * What stands for an {@link NDArray} in a stream. Stored data holds the names of this record and of
 * its components, so they never change.
 *
 * @param npy the bytes of a .npy file
 * @param holdsBfloat16 whether its UINT16 elements are the bits of BFLOAT16, which NumPy lacks
 */
record SerialForm(byte[] npy, boolean holdsBfloat16) implements Serializable {
  static SerialForm of(NDArray array) {
    return new SerialForm(array.query(Npy::write), array.type() == DataType.BFLOAT16);
  }

  /**
   * The array joins no scope. A framework reads a cached or broadcast value whenever it is first
   * asked for, and hands the same object to later callers.
   */
  @Serial
  private Object readResolve() throws ObjectStreamException {
    if (npy == null) {
      throw new InvalidObjectException("the stream holds no NDArray: its bytes are missing");
    }
    try {
      return NDArray.allocate(() -> Npy.read(npy, holdsBfloat16), Device.HOST, null);
    } catch (TadpoleException e) {
      if (e.kind() != TadpoleException.Kind.INVALID_ARGUMENT) {
        throw e;
      }
      throw new InvalidObjectException("the stream holds no NDArray: " + e.getMessage());
    }
  }

  /** The functions of src/jni/serial_form.cpp. */
  private static final class Npy {
    static native byte[] write(long array);

    static native long read(byte[] npy, boolean holdsBfloat16);
  }
}
