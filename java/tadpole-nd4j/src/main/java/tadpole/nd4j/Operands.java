package tadpole.nd4j;

import java.util.EnumMap;
import java.util.Map;
import org.bytedeco.javacpp.Pointer;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.cpu.nativecpu.buffer.BaseCpuDataBuffer;

/** Reads an INDArray's type and address. */
final class Operands {
  private static final Map<DataType, tadpole.DataType> OUR_TYPES = new EnumMap<>(DataType.class);

  static {
    for (tadpole.DataType type : tadpole.DataType.values()) {
      OUR_TYPES.put(nd4jTypeOf(type), type);
    }
  }

  private Operands() {}

  static DataType nd4jTypeOf(tadpole.DataType type) {
    return switch (type) {
      case BOOL -> DataType.BOOL;
      case HALF -> DataType.FLOAT16;
      case BFLOAT16 -> DataType.BFLOAT16;
      case FLOAT32 -> DataType.FLOAT;
      case DOUBLE -> DataType.DOUBLE;
      case INT8 -> DataType.INT8;
      case INT16 -> DataType.INT16;
      case INT32 -> DataType.INT32;
      case INT64 -> DataType.INT64;
      case UINT8 -> DataType.UINT8;
      case UINT16 -> DataType.UINT16;
      case UINT32 -> DataType.UINT32;
      case UINT64 -> DataType.UINT64;
    };
  }

  /** Null unless it is one of the common types. */
  static tadpole.DataType typeOf(INDArray array) {
    return OUR_TYPES.get(array.dataType());
  }

  /** The lowest value of an integer type, or of BOOL. */
  static double lowestOf(DataType type) {
    return type.isSigned() ? -Math.scalb(1.0, Byte.SIZE * type.width() - 1) : 0;
  }

  /** The highest value of such a type. For 64 bits it is rounded up. */
  static double highestOf(DataType type) {
    return type == DataType.BOOL
        ? 1
        : lowestOf(type) + Math.scalb(1.0, Byte.SIZE * type.width()) - 1;
  }

  /** Whether it is there, open, and holds elements of a common type in host memory. */
  static boolean isUsable(INDArray array) {
    return array != null
        && !array.isEmpty()
        && !array.isCompressed()
        && array.data() instanceof BaseCpuDataBuffer
        && !array.wasClosed()
        && typeOf(array) != null;
  }

  /** Whether two usable arrays are views of one buffer. A view's pointer is its parent's. */
  static boolean mayOverlap(INDArray a, INDArray b) {
    return a.data().pointer().address() == b.data().pointer().address();
  }

  /** The address of a usable array's first element. */
  static long addressOf(INDArray array) {
    DataBuffer data = array.data();
    // A view's pointer is its parent's, and only the native side knows where the view starts.
    boolean isWhole = data.offset() == 0 && data.originalDataBuffer() == null;
    Pointer pointer = isWhole ? data.pointer() : null;
    return pointer != null && pointer.position() == 0
        ? pointer.address()
        : ((BaseCpuDataBuffer) data).getOpaqueDataBuffer().primaryBuffer().address();
  }
}
