package tadpole;

/**
 * An {@link NDArray}'s copies to and from Java. Values convert as the op Assign does: floats
 * truncate and saturate, and integers wrap, so the bytes of a UINT8 array keep their bits.
 */
public sealed interface Transfers permits NDArray {
  /** {@return the elements in c order, converted to boolean} */
  default boolean[] toBooleanArray() {
    return copyTo(new boolean[javaLength()]);
  }

  /** {@return {@code values}, filled with the elements in c order} */
  default boolean[] copyTo(boolean[] values) {
    return self().read(values, DataType.BOOL);
  }

  /** {@return this array, set to values in c order} */
  default NDArray copyFrom(boolean[] values) {
    return self().write(values, DataType.BOOL);
  }

  /** {@return the elements in c order, converted to byte} */
  default byte[] toByteArray() {
    return copyTo(new byte[javaLength()]);
  }

  /** {@return {@code values}, filled with the elements in c order} */
  default byte[] copyTo(byte[] values) {
    return self().read(values, DataType.INT8);
  }

  /** {@return this array, set to values in c order} */
  default NDArray copyFrom(byte[] values) {
    return self().write(values, DataType.INT8);
  }

  /** {@return the elements in c order, converted to short} */
  default short[] toShortArray() {
    return copyTo(new short[javaLength()]);
  }

  /** {@return {@code values}, filled with the elements in c order} */
  default short[] copyTo(short[] values) {
    return self().read(values, DataType.INT16);
  }

  /** {@return this array, set to values in c order} */
  default NDArray copyFrom(short[] values) {
    return self().write(values, DataType.INT16);
  }

  /** {@return the elements in c order, converted to int} */
  default int[] toIntArray() {
    return copyTo(new int[javaLength()]);
  }

  /** {@return {@code values}, filled with the elements in c order} */
  default int[] copyTo(int[] values) {
    return self().read(values, DataType.INT32);
  }

  /** {@return this array, set to values in c order} */
  default NDArray copyFrom(int[] values) {
    return self().write(values, DataType.INT32);
  }

  /** {@return the elements in c order, converted to long} */
  default long[] toLongArray() {
    return copyTo(new long[javaLength()]);
  }

  /** {@return {@code values}, filled with the elements in c order} */
  default long[] copyTo(long[] values) {
    return self().read(values, DataType.INT64);
  }

  /** {@return this array, set to values in c order} */
  default NDArray copyFrom(long[] values) {
    return self().write(values, DataType.INT64);
  }

  /** {@return the elements in c order, converted to float} */
  default float[] toFloatArray() {
    return copyTo(new float[javaLength()]);
  }

  /** {@return {@code values}, filled with the elements in c order} */
  default float[] copyTo(float[] values) {
    return self().read(values, DataType.FLOAT32);
  }

  /** {@return this array, set to values in c order} */
  default NDArray copyFrom(float[] values) {
    return self().write(values, DataType.FLOAT32);
  }

  /** {@return the elements in c order, converted to double} */
  default double[] toDoubleArray() {
    return copyTo(new double[javaLength()]);
  }

  /** {@return {@code values}, filled with the elements in c order} */
  default double[] copyTo(double[] values) {
    return self().read(values, DataType.DOUBLE);
  }

  /** {@return this array, set to values in c order} */
  default NDArray copyFrom(double[] values) {
    return self().write(values, DataType.DOUBLE);
  }

  /** {@return one element; negative coordinates count from the end} */
  default double getDouble(long... coordinates) {
    return self().query(array -> Native.getDouble(array, coordinates));
  }

  /** {@return one element; negative coordinates count from the end} */
  default long getLong(long... coordinates) {
    return self().query(array -> Native.getLong(array, coordinates));
  }

  /** {@return this array, with one element set} */
  default NDArray setDouble(double value, long... coordinates) {
    element(coordinates).closeAfter(element -> element.fill(value));
    return self();
  }

  /** {@return this array, with one element set} */
  default NDArray setLong(long value, long... coordinates) {
    element(coordinates).closeAfter(element -> element.fill(value));
    return self();
  }

  private NDArray element(long[] coordinates) {
    return self().view(array -> Native.element(array, coordinates));
  }

  private int javaLength() {
    long length = self().length();
    if (length > Integer.MAX_VALUE) {
      throw new IllegalStateException(length + " elements are too many for a Java array");
    }
    return (int) length;
  }

  private NDArray self() {
    return (NDArray) this;
  }
}
