package tadpole;

/** The functions of src/jni/foreign.cpp. */
final class ForeignNative {
  static {
    // Native's initialiser loads the library.
    Native.threads();
  }

  private ForeignNative() {}

  static native int[] acceptedTypes(int family);

  /** Takes the words of a {@link CallList}. */
  static native boolean tryRun(long[] words, int length, int team);

  static native long borrow(long address, long[] shapeInfo);

  /** A second handle to the same elements. */
  static native long share(long array);
}
