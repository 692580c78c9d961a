package tadpole;

/** The 13 element types. */
public enum DataType {
  BOOL(1, 1),
  HALF(3, 2),
  BFLOAT16(17, 2),
  FLOAT32(5, 4),
  DOUBLE(6, 8),
  INT8(7, 1),
  INT16(8, 2),
  INT32(9, 4),
  INT64(10, 8),
  UINT8(11, 1),
  UINT16(12, 2),
  UINT32(13, 4),
  UINT64(14, 8);

  /** libnd4j's code. */
  final int code;

  private final int size;

  DataType(int code, int size) {
    this.code = code;
    this.size = size;
  }

  static DataType ofCode(int code) {
    for (DataType type : values()) {
      if (type.code == code) {
        return type;
      }
    }
    throw new IllegalArgumentException("no type has the code " + code);
  }

  /** {@return the bytes of an element} */
  public int size() {
    return size;
  }

  /** {@return whether this is HALF, BFLOAT16, FLOAT32 or DOUBLE} */
  public boolean isFloat() {
    return this == HALF || this == BFLOAT16 || this == FLOAT32 || this == DOUBLE;
  }
}
