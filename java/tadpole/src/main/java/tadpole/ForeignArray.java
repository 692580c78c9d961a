package tadpole;

import java.util.Arrays;

/**
 * An operand of a {@link ForeignChain}: host memory that another library owns, a number, or a
 * temporary. It is for bindings such as tadpole-nd4j. Nothing can check an address, and a wrong one
 * crashes the JVM.
 */
public final class ForeignArray {
  final Operand operand;

  ForeignArray(Operand operand) {
    this.operand = operand;
  }

  /**
   * {@return the array whose first element is at an address} {@code shapeInfo} holds the 2 * rank +
   * 4 words of docs/descriptors.md, and must not change afterwards.
   */
  public static ForeignArray at(long address, long[] shapeInfo) {
    if (shapeInfo.length < 4
        || shapeInfo.length % 2 != 0
        || shapeInfo[0] != shapeInfo.length / 2 - 2) {
      throw new IllegalArgumentException(Arrays.toString(shapeInfo) + " is no shapeInfo");
    }
    return new ForeignArray(new Operand(Operand.MEMORY, address, shapeInfo));
  }

  /** {@return a DOUBLE of rank 0, for the y of a scalar op} */
  public static ForeignArray number(double value) {
    return new ForeignArray(Operand.of(value));
  }

  /** {@return an INT64 of rank 0, for the y of a scalar op} */
  public static ForeignArray number(long value) {
    return new ForeignArray(Operand.of(value));
  }
}
