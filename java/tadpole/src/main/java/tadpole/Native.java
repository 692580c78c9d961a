package tadpole;

/**
 * The functions of src/jni. An array is a handle, which the caller holds for the length of the
 * call.
 */
final class Native {
  static {
    NativeLoader.load();
  }

  private Native() {}

  static native long create(int type, long[] extents, int device, int stream);

  static native long wrap(long address, long bytes, int type, long[] extents);

  static native long load(byte[] path);

  static native void save(long array, byte[] path);

  static native long fromNpy(byte[] npy, boolean holdsBfloat16);

  static native void free(long array);

  static native int type(long array);

  /** The address of the element whose coordinates are all 0. */
  static native long address(long array);

  /** The size of a dense array's elements, or 0 if they are on a GPU. */
  static native long hostBytes(long array);

  static native long[] shapeInfo(long array);

  static native long slice(long array, int axis, long start, long stop, long step);

  static native long select(long array, int axis, long index);

  static native long element(long array, long[] coordinates);

  static native double getDouble(long array, long[] coordinates);

  static native long getLong(long array, long[] coordinates);

  static native long permute(long array, long[] order);

  static native long transpose(long array);

  static native long reshape(long array, long[] extents);

  static native long broadcastTo(long array, long[] extents);

  static native long astype(long array, int type);

  static native long to(long array, int device, int stream);

  static native long concat(long[] arrays, int axis);

  /** {@code elements} is a primitive array whose elements are those of {@code type}. */
  static native void read(long array, Object elements, int type);

  static native void write(long array, Object elements, int type);

  static native void synchronize(int device, int stream);

  static native void exec(
      int family, int op, long x, long y, long z, long[] dimensions, double[] params);

  /** A number crosses as the two words that {@link Numbers} describes. */
  static native void execWithNumber(
      int family, int op, long x, int type, long bits, long z, double[] params);

  static native void execMany(
      int family, int op, long[] operands, int inputCount, long[] dimensions, double[] params);

  static native long execRandom(
      int op, long seed, long position, long x, long y, long z, double[] params);

  static native void fillDimensionalIsMax(long indices, long z, long[] dimensions);

  /** Runs an op into a new array. */
  static native long compute(
      int family, int op, long x, long y, long[] dimensions, double[] params);

  static native long computeWithNumber(int family, int op, long x, int type, long bits);

  /** Takes the words of a {@link CallList}, and the number of arrays in each run. */
  static native long createChain(long[] words, int length, int arrays);

  static native void freeChain(long chain);

  /**
   * Takes two words for each number. Runs the chain, or if {@code passOfCall} is not null fills
   * that and gives the passes.
   */
  static native int runChain(long chain, long[] arrays, long[] numbers, int[] passOfCall);

  static native int findOp(byte[] family, byte[] name);

  static native void setThreads(int count);

  static native int threads();

  static native byte[] isa();

  static native int cudaDeviceCount();

  static native long hostBytesInUse();

  static native void trimMemory();
}
