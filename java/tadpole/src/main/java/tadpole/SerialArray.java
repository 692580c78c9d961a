package tadpole;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serial;
import java.io.Serializable;
import java.io.StreamCorruptedException;
import java.lang.foreign.MemorySegment;
import java.util.function.LongSupplier;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import java.util.zip.CheckedOutputStream;

/**
 * What stands for an {@link NDArray} in a stream. Stored data holds the name of this class, so it
 * never changes.
 *
 * <pre>
 * type code (1 byte), rank (1 byte), extents (8 bytes each), checksum, elements, checksum
 * </pre>
 *
 * The elements are little-endian and in c order. Each checksum is the CRC-32C of the header and the
 * elements before it. The first lets a reader trust the extents before it takes memory for them.
 * None of this is in a field, because the stream would allocate a field's array at whatever length
 * the bytes claim.
 */
final class SerialArray implements Serializable {
  @Serial private static final long serialVersionUID = 1L;

  /** The elements pass through the heap in chunks of this size. */
  private static final int CHUNK_BYTES = 1 << 16;

  private transient NDArray array;

  SerialArray(NDArray array) {
    array.requireUsable();
    this.array = array;
  }

  static InvalidObjectException damaged(String how, Throwable cause) {
    return new InvalidObjectException("the bytes of an NDArray are damaged: " + how, cause);
  }

  @Serial
  private void writeObject(ObjectOutputStream stream) throws IOException {
    try (Scope _ = Scope.open()) {
      // This view also keeps the elements alive if another thread closes the array.
      NDArray flat = array.reshape(array.length());
      boolean isReady = flat.device().equals(Device.HOST) && flat.strides()[0] == 1;
      MemorySegment elements = elementsOf(isReady ? flat : flat.to(Device.HOST));

      CRC32C checksum = new CRC32C();
      DataOutputStream out = new DataOutputStream(new CheckedOutputStream(stream, checksum));
      stream.defaultWriteObject();
      out.writeByte(array.type().code);
      out.writeByte(array.rank());
      for (long extent : array.shape()) {
        out.writeLong(extent);
      }
      stream.writeInt((int) checksum.getValue());
      forEachChunk(
          elements,
          (start, chunk, length) -> {
            // Borrowed memory may have gone while the stream was writing the last chunk.
            flat.requireUsable();
            MemorySegment.copy(elements, JAVA_BYTE, start, chunk, 0, length);
            out.write(chunk, 0, length);
          });
      stream.writeInt((int) checksum.getValue());
    }
  }

  @Serial
  private void readObject(ObjectInputStream stream) throws IOException, ClassNotFoundException {
    try {
      stream.defaultReadObject();
      array = read(stream);
    } catch (EOFException | StreamCorruptedException e) {
      throw damaged("they end too soon", e);
    }
  }

  @Serial
  private Object readResolve() throws InvalidObjectException {
    if (array == null) {
      throw damaged("its elements are missing", null);
    }
    return array;
  }

  private static NDArray read(ObjectInputStream stream) throws IOException {
    CRC32C checksum = new CRC32C();
    DataInputStream in = new DataInputStream(new CheckedInputStream(stream, checksum));
    int typeCode = in.readByte();
    long[] shape = new long[in.readUnsignedByte()];
    for (int axis = 0; axis < shape.length; axis++) {
      shape[axis] = in.readLong();
    }
    verify(stream, checksum, "type and shape");

    NDArray result = received(() -> Native.create(DataType.ofCode(typeCode).code, shape, 0, -1));
    try {
      MemorySegment elements = elementsOf(result);
      forEachChunk(
          elements,
          (start, chunk, length) -> {
            in.readFully(chunk, 0, length);
            if (typeCode == DataType.BOOL.code) {
              // The engine relies on each BOOL being 0 or 1.
              for (int k = 0; k < length; k++) {
                chunk[k] = (byte) (chunk[k] == 0 ? 0 : 1);
              }
            }
            MemorySegment.copy(chunk, 0, elements, JAVA_BYTE, start, length);
          });
      verify(stream, checksum, "elements");
      return result;
    } catch (IOException | RuntimeException e) {
      result.close();
      throw e;
    }
  }

  /**
   * Makes the array that a stream describes. It joins no scope, because a framework reads a cached
   * or broadcast value whenever it is first asked for, and hands the same object to later callers.
   */
  static NDArray received(LongSupplier create) throws InvalidObjectException {
    try {
      return NDArray.allocate(create, Device.HOST, null);
    } catch (IllegalArgumentException e) {
      throw damaged(e.getMessage(), e);
    } catch (TadpoleException e) {
      if (e.kind() != TadpoleException.Kind.INVALID_ARGUMENT) {
        throw e;
      }
      throw damaged(e.getMessage(), e);
    }
  }

  private static void verify(ObjectInputStream stream, CRC32C checksum, String part)
      throws IOException {
    if (stream.readInt() != (int) checksum.getValue()) {
      throw damaged("the checksum of its " + part + " does not match", null);
    }
  }

  /** The caller keeps this dense host array open while it uses the segment. */
  @SuppressWarnings("restricted") // docs/java.md names the option that permits native code.
  private static MemorySegment elementsOf(NDArray dense) {
    return MemorySegment.ofAddress(dense.query(Native::address))
        .reinterpret(dense.query(Native::hostBytes));
  }

  private static void forEachChunk(MemorySegment elements, ChunkCopy copy) throws IOException {
    byte[] chunk = new byte[(int) Math.min(CHUNK_BYTES, elements.byteSize())];
    for (long start = 0; start < elements.byteSize(); start += chunk.length) {
      copy.run(start, chunk, (int) Math.min(chunk.length, elements.byteSize() - start));
    }
  }

  /**
   * Moves {@code length} bytes, from {@code start} in the elements, through a chunk on the heap.
   */
  private interface ChunkCopy {
    void run(long start, byte[] chunk, int length) throws IOException;
  }
}
