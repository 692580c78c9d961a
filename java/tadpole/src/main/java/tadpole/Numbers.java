package tadpole;

/**
 * Numbers as they cross into native code, where src/jni/number.hpp reads them. Each is two words:
 * the code of INT64, FLOAT32 or DOUBLE, and then the long itself, or for the other two the bits of
 * the value as a double.
 */
final class Numbers {
  private Numbers() {}

  static long bitsOf(double value) {
    return Double.doubleToRawLongBits(value);
  }

  /** Whether both longs pass unchanged through a double, as the params of an op do. */
  static boolean fitDoubles(long a, long b) {
    long limit = 1L << 53;
    return Math.min(a, b) >= -limit && Math.max(a, b) <= limit;
  }

  static long[] wordsOf(double[] numbers) {
    long[] words = new long[2 * numbers.length];
    for (int k = 0; k < numbers.length; k++) {
      put(words, k, DataType.DOUBLE, bitsOf(numbers[k]));
    }
    return words;
  }

  static long[] wordsOf(Number[] numbers) {
    long[] words = new long[2 * numbers.length];
    for (int k = 0; k < numbers.length; k++) {
      switch (numbers[k]) {
        case Double value -> put(words, k, DataType.DOUBLE, bitsOf(value));
        case Float value -> put(words, k, DataType.FLOAT32, bitsOf(value));
        case Long _, Integer _, Short _, Byte _ ->
            put(words, k, DataType.INT64, numbers[k].longValue());
        default ->
            throw new IllegalArgumentException(
                "number "
                    + k
                    + " is a "
                    + numbers[k].getClass().getName()
                    + ", not a boxed primitive");
      }
    }
    return words;
  }

  private static void put(long[] words, int index, DataType type, long bits) {
    words[2 * index] = type.code;
    words[2 * index + 1] = bits;
  }
}
