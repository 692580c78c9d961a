package tadpole;

import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.Serial;
import java.io.Serializable;

/**
 * Reads the arrays that version 0.1.0 serialised, which have no checksum. Stored data holds the
 * names of this class and of its fields, so they never change. New streams hold a {@link
 * SerialArray}.
 */
final class SerialForm implements Serializable {
  @Serial private static final long serialVersionUID = 0L;

  /** The bytes of a .npy file. */
  private final byte[] npy;

  /** Whether its UINT16 elements are the bits of BFLOAT16, which NumPy lacks. */
  private final boolean holdsBfloat16;

  SerialForm(byte[] npy, boolean holdsBfloat16) {
    this.npy = npy;
    this.holdsBfloat16 = holdsBfloat16;
  }

  /** The stream allocates the byte array at whatever length it finds, before it reads the bytes. */
  @Serial
  private void readObject(ObjectInputStream stream) throws IOException, ClassNotFoundException {
    try {
      stream.defaultReadObject();
    } catch (OutOfMemoryError e) {
      throw SerialArray.damaged("they claim more than the heap can hold", e);
    } catch (ClassCastException e) {
      throw SerialArray.damaged("they are no byte array", e);
    }
  }

  @Serial
  private Object readResolve() throws InvalidObjectException {
    if (npy == null) {
      throw SerialArray.damaged("its elements are missing", null);
    }
    return SerialArray.received(() -> Native.fromNpy(npy, holdsBfloat16));
  }
}
