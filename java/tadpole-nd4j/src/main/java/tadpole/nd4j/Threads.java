package tadpole.nd4j;

import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.OpContext;
import tadpole.ForeignChain.Team;

/**
 * Which threads help with a call, judging by the ops that have lately gone to ND4J.
 *
 * <ul>
 *   <li>Between large matrix products, none. tadpole's workers would compete with OpenBLAS's
 *       spinning threads, which makes the step of a 784-1024-1024-10 network a quarter slower on 2
 *       cores. Beside small products, calls lose more without threads than with them.
 *   <li>Between one thread's other large ops, that thread's OpenMP team, which is awake. With two
 *       teams that wake in turn, an op and a call on 2^18 elements take 1.6 times as long.
 *   <li>Otherwise, tadpole's workers.
 * </ul>
 */
final class Threads {
  private static final long BLAS_SPINS_NANOS = 150_000_000;

  /** A change of team pays only for longer than this, since idle workers live for up to as long. */
  private static final long PHASE_NANOS = 2_000_000_000;

  /** In multiplications. */
  private static final double LARGE_PRODUCT = 0x1p27;

  /** The engine starts no threads for fewer elements, whatever the op. */
  private static final long LEAST_ELEMENTS = 1 << 8;

  private static final long LEAST_ELEMENTS_BESIDE_BLAS = 1 << 22;

  /** ND4J may run an op of fewer elements without its team. */
  private static final long LEAST_ELEMENTS_OF_TEAM = 1 << 12;

  /** The last large op that has gone to ND4J. */
  private record StockOp(long thread, long nanos) {}

  private static volatile long lastLargeProduct = System.nanoTime() - BLAS_SPINS_NANOS;
  private static volatile StockOp lastStockOp = new StockOp(0, 0);

  /** When a pool of OpenBLAS's, or the team of another thread, may last have wanted the cores. */
  private static volatile long lastRival = System.nanoTime() - PHASE_NANOS;

  private Threads() {}

  /** Notes a named op that has gone to ND4J. */
  static void noteStockOp(String name, OpContext context) {
    if (!"matmul".equals(name)) {
      noteStockOp(context.numInputArguments() == 0 ? null : context.getInputArray(0));
      return;
    }
    lastRival = System.nanoTime();
    double square =
        lengthOf(context.getInputArray(0))
            * lengthOf(context.getInputArray(1))
            * lengthOf(context.getOutputArray(0));
    if (square >= LARGE_PRODUCT * LARGE_PRODUCT) {
      lastLargeProduct = System.nanoTime();
    }
  }

  /** Notes any other op that has gone to ND4J, by its x, which may be null. */
  static void noteStockOp(INDArray x) {
    if (lengthOf(x) < LEAST_ELEMENTS_OF_TEAM) {
      return;
    }
    Thread thread = Thread.currentThread();
    long now = System.nanoTime();
    // A virtual thread has no team of its own: each of its carriers has one.
    if (thread.isVirtual()
        || (lastStockOp.thread != thread.threadId() && isRecent(lastStockOp, now))) {
      lastRival = now;
    }
    lastStockOp = new StockOp(thread.threadId(), now);
  }

  /** For a call whose largest operand has this many elements. */
  static Team teamFor(long elements) {
    if (elements < LEAST_ELEMENTS) {
      return Team.WORKERS;
    }
    long now = System.nanoTime();
    if (elements < LEAST_ELEMENTS_BESIDE_BLAS && now - lastLargeProduct < BLAS_SPINS_NANOS) {
      return Team.NONE;
    }
    StockOp last = lastStockOp;
    boolean hasTeam = last.thread == Thread.currentThread().threadId() && isRecent(last, now);
    return hasTeam && now - lastRival >= PHASE_NANOS ? Team.HOST : Team.WORKERS;
  }

  private static boolean isRecent(StockOp op, long now) {
    return op.thread != 0 && now - op.nanos < PHASE_NANOS;
  }

  private static double lengthOf(INDArray array) {
    return array == null ? 0 : array.length();
  }
}
