package tadpole.nd4j;

import java.util.Arrays;
import java.util.function.Supplier;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;

/**
 * The descriptors of recent arrays. ND4J spends 5 microseconds on one for each new array, view and
 * scalar operand, although its native side already shares them and nothing writes to them.
 */
final class ShapeInfoCache {
  private static final int SLOT_BITS = 12;

  /** {@code flags} is ND4J's options word, or a negative number for the form that takes none. */
  record Key(long[] shape, long[] stride, long ews, char order, DataType type, long flags) {
    private boolean matches(Key other) {
      return ews == other.ews
          && order == other.order
          && type == other.type
          && flags == other.flags
          && Arrays.equals(shape, other.shape)
          && Arrays.equals(stride, other.stride);
    }

    private int slot() {
      long hash = 31L * Arrays.hashCode(shape) + Arrays.hashCode(stride);
      hash = ((hash * 1021 + ews) * 1021 + order) * 1021 + flags + 4099L * type.hashCode();
      return (int) ((hash * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - SLOT_BITS));
    }
  }

  /** Its fields are final, so threads can share the slots without a lock. */
  private record Entry(Key key, DataBuffer shapeInfo) {}

  /** A key is in its slot or in the neighbour, so two that collide do not evict each other. */
  private final Entry[] slots = new Entry[1 << SLOT_BITS];

  DataBuffer get(Key key, Supplier<DataBuffer> create) {
    int slot = key.slot();
    Entry first = slots[slot];
    if (first != null && first.key.matches(key)) {
      return first.shapeInfo;
    }
    Entry second = slots[slot ^ 1];
    if (second != null && second.key.matches(key)) {
      return second.shapeInfo;
    }
    DataBuffer shapeInfo = create.get();
    // No array's close() may free what others share.
    shapeInfo.setConstant(true);
    Key copy =
        new Key(key.shape.clone(), key.stride.clone(), key.ews, key.order, key.type, key.flags);
    if (first != null) {
      slots[slot ^ 1] = first;
    }
    slots[slot] = new Entry(copy, shapeInfo);
    return shapeInfo;
  }
}
