package tadpole;

import java.util.stream.IntStream;

/**
 * Calls on {@link ForeignArray}s, which run as if in order, fused where possible, and cross into
 * native code once. The caller keeps their memory alive until {@link #tryRun} returns. A chain
 * belongs to one thread.
 */
public final class ForeignChain {
  /** The threads that help with large calls. */
  public enum Team {
    /** None, unless {@link Tadpole#setThreads} has named a count. */
    NONE(0),
    /** tadpole's own workers. */
    WORKERS(1),
    /** The OpenMP team that the other library has started from the calling thread. */
    HOST(2);

    private final int code;

    Team(int code) {
      this.code = code;
    }
  }

  /** Each family's types by opNum, as sets of 1 << code. */
  private static final int[][] ACCEPTED_TYPES =
      IntStream.rangeClosed(0, Ops.Softmax.FAMILY)
          .mapToObj(ForeignNative::acceptedTypes)
          .toArray(int[][]::new);

  private final CallList calls = new CallList();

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
    ForeignArray output =
        z != null ? z : new ForeignArray(new Operand(Operand.TEMPORARY, calls.calls()));
    long[] axes = new long[dimensions.length];
    for (int k = 0; k < axes.length; k++) {
      axes[k] = dimensions[k];
    }
    if (y == null) {
      calls.add(family, opNum, axes, params, 1, x.operand, output.operand);
    } else {
      calls.add(family, opNum, axes, params, 2, x.operand, y.operand, output.operand);
    }
    return output;
  }

  /**
   * Runs the calls.
   *
   * @return false, with nothing written, if the engine refuses their shapes, types or params
   * @throws TadpoleException for any other failure
   */
  public boolean tryRun(Team team) {
    return ForeignNative.tryRun(calls.words(), calls.length(), team.code);
  }
}
