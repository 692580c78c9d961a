package tadpole.nd4j;

import java.lang.ref.Cleaner;
import java.util.Arrays;
import org.bytedeco.javacpp.Pointer;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.memory.MemoryWorkspace;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import tadpole.ForeignArray;
import tadpole.Lender;
import tadpole.Loan;
import tadpole.NDArray;

/** Converts between INDArray and {@link NDArray}. Both then see the same elements. */
public final class Nd4jArrays {
  private static final Cleaner CLEANER = Cleaner.create();

  private Nd4jArrays() {}

  /**
   * {@return an NDArray over an INDArray's memory} It keeps that array alive. Once that is closed,
   * or its workspace has been left, using the result throws IllegalStateException.
   */
  public static NDArray toTadpole(INDArray array) {
    boolean isEmpty = array.isEmpty() && Operands.typeOf(array) != null;
    if (!isEmpty && !Operands.isUsable(array)) {
      throw new IllegalArgumentException(
          "this "
              + array.dataType()
              + " INDArray is closed, compressed, not on the host or of no common type");
    }
    long address = isEmpty ? 0 : Operands.addressOf(array);
    return new Source(array, address).lend(ForeignArray.at(address, array.shapeInfoJava()));
  }

  /**
   * {@return an INDArray over the memory of an NDArray on the host} The memory lives until the
   * collector has found the result and its views unreachable, even if the NDArray is closed.
   *
   * @throws IllegalArgumentException if the array is reversed or repeated along an axis, which ND4J
   *     cannot describe
   */
  public static INDArray toNd4j(NDArray array) {
    DataType type = Operands.nd4jTypeOf(array.type());
    long[] shape = array.shape();
    if (array.length() == 0) {
      return Nd4j.create(type, shape);
    }
    long[] strides = array.strides();
    long span = 1;
    for (int axis = 0; axis < shape.length; axis++) {
      if (strides[axis] <= 0 && shape[axis] > 1) {
        throw new IllegalArgumentException(
            "ND4J has no strides such as " + Arrays.toString(strides) + "; copy() the array first");
      }
      strides[axis] = Math.max(strides[axis], 1);
      span += (shape[axis] - 1) * strides[axis];
    }
    Loan loan = new Loan(array);
    if (loan.lender() instanceof Source source) {
      try (loan) {
        return Nd4j.create(source.bufferAt(loan.address(), span), shape, strides, 0, 'c');
      }
    }
    DataBuffer buffer = Nd4j.createBuffer(new Address(loan.address(), span), span, type);
    CLEANER.register(buffer, loan::close);
    return Nd4j.create(buffer, shape, strides, 0, 'c');
  }

  /** An INDArray that lends its memory, which starts at {@code address}. */
  private record Source(INDArray array, long address) implements Lender {
    @Override
    public void requireAlive() {
      if (array.isEmpty()) {
        return;
      }
      if (array.wasClosed() || Operands.addressOf(array) != address) {
        throw new IllegalStateException("the INDArray behind this array is closed, or has moved");
      }
      MemoryWorkspace workspace = array.isAttached() ? array.data().getParentWorkspace() : null;
      if (workspace != null
          && workspace.getWorkspaceType() != MemoryWorkspace.Type.CIRCULAR
          && (!workspace.isScopeActive()
              || workspace.getGenerationId() != array.data().getGenerationId())) {
        throw new IllegalStateException(
            "the INDArray behind this array is in workspace "
                + workspace.getId()
                + ", which has been left");
      }
    }

    /** A view of ND4J's own, so that its checks of scopes and of closed arrays still apply. */
    DataBuffer bufferAt(long start, long length) {
      DataBuffer data = array.data();
      return Nd4j.createBuffer(
          data, data.offset() + (start - address) / data.getElementSize(), length);
    }
  }

  private static final class Address extends Pointer {
    Address(long start, long length) {
      address = start;
      limit = length;
      capacity = length;
    }
  }
}
