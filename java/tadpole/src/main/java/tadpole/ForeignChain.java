package tadpole;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Calls on {@link ForeignArray}s, which run as if in order, fused where possible, and cross into
 * native code once. The caller keeps their memory alive until {@link #tryRun} returns. A chain
 * belongs to one thread.
 */
public final class ForeignChain {
  private static final int HEADER_WORDS = 5;

  /** Each family's types by opNum, as sets of 1 << code. */
  private static final int[][] ACCEPTED_TYPES =
      IntStream.rangeClosed(0, Ops.Softmax.FAMILY)
          .mapToObj(ForeignNative::acceptedTypes)
          .toArray(int[][]::new);

  /**
   * Per call: family, opNum, the counts of inputs, dimensions and params; operands; those lists.
   */
  private long[] words = new long[40];

  private int length;
  private int calls;

  /** Starts with no calls. */
  public ForeignChain() {}

  /** {@return whether there is such an op, and it computes in this type} */
  public static boolean accepts(int family, int opNum, DataType type) {
    return family >= 0
        && family < ACCEPTED_TYPES.length
        && opNum >= 0
        && opNum < ACCEPTED_TYPES[family].length
        && (ACCEPTED_TYPES[family][opNum] >> type.code & 1) != 0;
  }

  /**
   * Appends a call.
   *
   * @param y null for an op that has none
   * @param z null for a temporary, whose extents and type follow from the call
   * @return z, or that temporary
   */
  public ForeignArray add(
      int family,
      int opNum,
      ForeignArray x,
      ForeignArray y,
      ForeignArray z,
      int[] dimensions,
      double[] params) {
    ForeignArray output = z != null ? z : ForeignArray.temporary(calls + 1);
    int needed =
        HEADER_WORDS
            + wordsOf(x)
            + (y == null ? 0 : wordsOf(y))
            + wordsOf(output)
            + dimensions.length
            + params.length;
    if (length + needed > words.length) {
      words = Arrays.copyOf(words, 3 * length + needed);
    }
    put(family);
    put(opNum);
    put(y == null ? 1 : 2);
    put(dimensions.length);
    put(params.length);
    put(x);
    if (y != null) {
      put(y);
    }
    put(output);
    for (int dimension : dimensions) {
      put(dimension);
    }
    for (double param : params) {
      put(Double.doubleToRawLongBits(param));
    }
    calls++;
    return output;
  }

  /**
   * Runs the calls.
   *
   * @param startsThreads if false, they stay on this thread, unless {@link Tadpole#setThreads} has
   *     named a count
   * @return false, with nothing written, if the engine refuses their shapes, types or params
   * @throws TadpoleException for any other failure
   */
  public boolean tryRun(boolean startsThreads) {
    return ForeignNative.tryRun(words, length, startsThreads);
  }

  private static int wordsOf(ForeignArray array) {
    return 2 + array.shapeInfo.length;
  }

  private void put(long word) {
    words[length++] = word;
  }

  private void put(ForeignArray array) {
    put(array.kind.ordinal());
    put(array.data);
    System.arraycopy(array.shapeInfo, 0, words, length, array.shapeInfo.length);
    length += array.shapeInfo.length;
  }
}
