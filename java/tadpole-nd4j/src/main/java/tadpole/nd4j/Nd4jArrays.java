package tadpole.nd4j;

import java.util.Arrays;
import org.bytedeco.javacpp.Pointer;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import tadpole.ForeignArray;
import tadpole.Lender;
import tadpole.Loan;
import tadpole.NDArray;
import tadpole.Scope;

/** Converts between INDArray and {@link NDArray}. Both then see the same elements. */
public final class Nd4jArrays {
  private Nd4jArrays() {}

  /**
   * {@return an NDArray over an INDArray's memory} It keeps that array alive. Once that is closed,
   * or its workspace has been left, reset or destroyed, using the result throws
   * IllegalStateException.
   *
   * <p>An array in a circular workspace, such as a batch of an AsyncDataSetIterator, is copied,
   * because ND4J overwrites it without notice.
   */
  public static NDArray toTadpole(INDArray array) {
    if (array.isEmpty() && Operands.typeOf(array) != null) {
      Lender ofNothing = () -> {};
      return ofNothing.lend(ForeignArray.at(0, array.shapeInfoJava()));
    }
    if (!Operands.isUsable(array)) {
      throw new IllegalArgumentException(
          "this "
              + array.dataType()
              + " INDArray is closed, compressed, not on the host or of no common type");
    }
    Nd4jLender lender = new Nd4jLender(array);
    if (!lender.isCircular()) {
      return lender.lend();
    }
    try (Scope scope = Scope.open()) {
      return scope.keep(lender.lend().copy());
    }
  }

  /**
   * {@return an INDArray over the memory of an NDArray on the host} The memory lives until the
   * result is closed, or it and its views are collected, even if the NDArray is closed.
   *
   * @throws IllegalArgumentException if the array is reversed or repeated along an axis, which ND4J
   *     cannot describe, or if it wraps a buffer or a segment, whose arena may be closed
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
    if (loan.lender() != null) {
      try (loan) {
        if (loan.lender() instanceof Nd4jLender lender) {
          return Nd4j.create(lender.bufferAt(loan.address(), span), shape, strides, 0, 'c');
        }
        throw new IllegalArgumentException(
            "the array wraps memory whose release ND4J would not notice; copy() the array first");
      }
    }
    DataBuffer buffer = Nd4j.createBuffer(new Address(loan.address(), span), span, type);
    Loans.add(loan, buffer);
    return Nd4j.create(buffer, shape, strides, 0, 'c');
  }

  private static final class Address extends Pointer {
    Address(long start, long length) {
      address = start;
      limit = length;
      capacity = length;
    }
  }
}
