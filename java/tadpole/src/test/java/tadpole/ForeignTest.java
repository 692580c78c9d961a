package tadpole;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** One of tadpole's own arrays plays the other library's memory here. */
class ForeignTest {
  private static final int[] NO_AXES = {};
  private static final double[] NO_PARAMS = {};

  private final NDArray memory = NDArray.of(new float[] {1, 2, 3, 4, 0, 0});
  private final Loan loan = new Loan(memory);
  private final ForeignArray matrix =
      ForeignArray.at(loan.address(), new long[] {2, 2, 2, 1, 2, 8192, 1, 'f'});
  private final ForeignArray sums =
      ForeignArray.at(loan.address() + 16, new long[] {1, 2, 1, 8192, 1, 'c'});

  @AfterEach
  void free() {
    loan.close();
    memory.close();
  }

  @Test
  void aChainRunsThroughTemporaries() {
    ForeignChain chain = new ForeignChain();
    ForeignArray x = matrix;
    for (int k = 0; k < 20; k++) {
      x =
          chain.add(
              Ops.Scalar.FAMILY,
              Ops.Scalar.Add,
              x,
              ForeignArray.number(0.5),
              null,
              NO_AXES,
              NO_PARAMS);
    }
    chain.add(Ops.ReduceSame.FAMILY, Ops.ReduceSame.Sum, x, null, sums, new int[] {1}, NO_PARAMS);
    int threads = Tadpole.threads();
    assertTrue(chain.tryRun(ForeignChain.Team.NONE));
    assertArrayEquals(new float[] {1, 2, 3, 4, 24, 26}, memory.toFloatArray());
    assertEquals(threads, Tadpole.threads());
  }

  @Test
  void aRefusedChainWritesNothing() {
    ForeignChain chain = new ForeignChain();
    chain.add(
        Ops.TransformSame.FAMILY, Ops.TransformSame.Neg, matrix, null, matrix, NO_AXES, NO_PARAMS);
    chain.add(
        Ops.TransformSame.FAMILY, Ops.TransformSame.Neg, matrix, null, sums, NO_AXES, NO_PARAMS);
    assertFalse(chain.tryRun(ForeignChain.Team.WORKERS));
    assertArrayEquals(new float[] {1, 2, 3, 4, 0, 0}, memory.toFloatArray());
  }

  @Test
  void knowsTheTypesOfEachOp() {
    assertTrue(ForeignChain.accepts(Ops.Softmax.FAMILY, Ops.Softmax.LogSumExp, DataType.HALF));
    assertTrue(ForeignChain.accepts(Ops.Scalar.FAMILY, Ops.Scalar.MinPairwise, DataType.BOOL));
    assertFalse(ForeignChain.accepts(Ops.Scalar.FAMILY, Ops.Scalar.Add, DataType.BOOL));
    assertFalse(ForeignChain.accepts(Ops.Scalar.FAMILY, Ops.Scalar.ELU, DataType.INT32));
    assertFalse(ForeignChain.accepts(Ops.ScalarInt.FAMILY, Ops.ScalarInt.IntOr, DataType.DOUBLE));
    assertFalse(ForeignChain.accepts(Ops.Scalar.FAMILY, 9, DataType.DOUBLE));
  }

  @Test
  void viewsOfBorrowedMemoryAskItsLender() {
    AtomicBoolean gone = new AtomicBoolean();
    Lender lender =
        () -> {
          if (gone.get()) {
            throw new IllegalStateException("gone");
          }
        };
    try (Scope _ = Scope.open()) {
      NDArray row = lender.lend(matrix).select(0, 1);
      memory.close();
      assertArrayEquals(new float[] {2, 4}, row.toFloatArray());
      gone.set(true);
      assertThrows(IllegalStateException.class, row::toFloatArray);
    }
  }

  @Test
  void aShapeInfoOfTheWrongLengthIsRefused() {
    assertThrows(
        IllegalArgumentException.class, () -> ForeignArray.at(0, new long[] {2, 8192, 1, 'c'}));
  }
}
