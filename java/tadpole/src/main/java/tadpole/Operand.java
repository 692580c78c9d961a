package tadpole;

/**
 * An operand in a {@link CallList}.
 *
 * @param kind one of the constants below, which src/jni/call_list.cpp has too
 * @param value what that constant says
 * @param shapeInfo empty, except for {@link #MEMORY}
 */
record Operand(int kind, long value, long[] shapeInfo) {
  /** The index of one of a run's arrays. */
  static final int ARRAY = 0;

  /** The index of one of a run's numbers. */
  static final int NUMBER = 1;

  /** A whole number. */
  static final int LONG = 2;

  /** The bits of a float. */
  static final int FLOAT = 3;

  /** The bits of a double. */
  static final int DOUBLE = 4;

  /** An address on the host. */
  static final int MEMORY = 5;

  /** A name. The code of the temporary's type, if it is given, is added to this kind. */
  static final int TEMPORARY = 6;

  private static final long[] NO_SHAPE_INFO = {};

  Operand(int kind, long value) {
    this(kind, value, NO_SHAPE_INFO);
  }

  static Operand of(long value) {
    return new Operand(LONG, value);
  }

  static Operand of(float value) {
    return new Operand(FLOAT, Float.floatToRawIntBits(value));
  }

  static Operand of(double value) {
    return new Operand(DOUBLE, Double.doubleToRawLongBits(value));
  }
}
