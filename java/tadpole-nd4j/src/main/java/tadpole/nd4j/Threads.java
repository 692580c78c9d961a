package tadpole.nd4j;

import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.OpContext;

/**
 * When a call may use tadpole's workers. Between large matrix products they compete with OpenBLAS's
 * spinning threads, which makes the step of a 784-1024-1024-10 network a quarter slower on 2 cores.
 * Beside small products, calls lose more without threads than with them.
 */
final class Threads {
  private static final long BLAS_SPINS_NANOS = 150_000_000;

  /** In multiplications. */
  private static final double LARGE_PRODUCT = 0x1p27;

  /** The engine starts no threads for fewer elements, whatever the op. */
  private static final long LEAST_ELEMENTS = 1 << 8;

  private static final long LEAST_ELEMENTS_BESIDE_BLAS = 1 << 22;

  private static volatile long lastProduct = System.nanoTime() - BLAS_SPINS_NANOS;

  private Threads() {}

  static void noteStockOp(String name, OpContext context) {
    if ("matmul".equals(name)) {
      double square =
          lengthOf(context.getInputArray(0))
              * lengthOf(context.getInputArray(1))
              * lengthOf(context.getOutputArray(0));
      if (square >= LARGE_PRODUCT * LARGE_PRODUCT) {
        lastProduct = System.nanoTime();
      }
    }
  }

  /** For a call whose largest operand has this many elements. */
  static boolean mayStartFor(long elements) {
    return elements < LEAST_ELEMENTS
        || elements >= LEAST_ELEMENTS_BESIDE_BLAS
        || System.nanoTime() - lastProduct >= BLAS_SPINS_NANOS;
  }

  private static double lengthOf(INDArray array) {
    return array == null ? 0 : array.length();
  }
}
