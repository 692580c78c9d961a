package tadpole;

/**
 * The owner of memory that an {@link NDArray} only borrows. The array and its views keep it
 * reachable.
 */
@FunctionalInterface
public interface Lender {
  /** Is called before each use, and throws IllegalStateException if the memory is gone. */
  void requireAlive();

  /** {@return an array over this lender's host memory, which copies nothing} */
  default NDArray lend(ForeignArray memory) {
    Operand lent = memory.operand;
    if (lent.kind() != Operand.MEMORY) {
      throw new IllegalArgumentException("a number or a temporary has no memory to lend");
    }
    requireAlive();
    return NDArray.borrow(ForeignNative.borrow(lent.value(), lent.shapeInfo()), this);
  }
}
