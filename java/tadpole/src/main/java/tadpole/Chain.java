package tadpole;

import static java.util.Objects.requireNonNull;

import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.List;

/**
 * Ops that share passes over memory, as a {@link ChainBuilder} has listed them. A run is one native
 * call, on arrays of any shape. Any number of threads may run a chain at once, and it needs no
 * closing.
 */
public final class Chain {
  private static final Cleaner CLEANER = Cleaner.create();
  private static final double[] NO_NUMBERS = {};

  private final long address;
  private final int calls;
  private final int arrayCount;
  private final int numberCount;

  /**
   * How a run is split.
   *
   * @param count the passes over memory
   * @param ofCall the pass that finishes each op, or -1 if it has nothing to do
   */
  public record Passes(int count, List<Integer> ofCall) {}

  Chain(long address, int calls, int arrayCount, int numberCount) {
    this.address = address;
    this.calls = calls;
    this.arrayCount = arrayCount;
    this.numberCount = numberCount;
    CLEANER.register(this, () -> Native.freeChain(address));
  }

  /** Runs a chain that takes no numbers. */
  public void run(NDArray... arrays) {
    run(NO_NUMBERS, arrays);
  }

  /**
   * Runs the chain, on numbers and arrays in the order in which the builder gave them out. If any
   * op is at fault, nothing is written.
   */
  public void run(double[] numbers, NDArray... arrays) {
    call(Numbers.wordsOf(numbers), arrays, null);
  }

  /**
   * Runs the chain on numbers that each keep their own type, so that a long stays exact and a float
   * widens integers only to FLOAT32.
   */
  public void run(Number[] numbers, NDArray... arrays) {
    call(Numbers.wordsOf(numbers), arrays, null);
  }

  /** {@return how a run of a chain that takes no numbers would be split} */
  public Passes passes(NDArray... arrays) {
    return passes(NO_NUMBERS, arrays);
  }

  /** {@return how such a run would be split} */
  public Passes passes(double[] numbers, NDArray... arrays) {
    return split(Numbers.wordsOf(numbers), arrays);
  }

  /** {@return how such a run would be split} */
  public Passes passes(Number[] numbers, NDArray... arrays) {
    return split(Numbers.wordsOf(numbers), arrays);
  }

  private Passes split(long[] numbers, NDArray[] arrays) {
    int[] passOfCall = new int[calls];
    int count = call(numbers, arrays, passOfCall);
    return new Passes(count, Arrays.stream(passOfCall).boxed().toList());
  }

  /** The numbers come as two words each. */
  private int call(long[] numbers, NDArray[] given, int[] passOfCall) {
    NDArray[] arrays = given.clone();
    if (arrays.length != arrayCount || numbers.length / 2 != numberCount) {
      throw new IllegalArgumentException(
          "the chain takes %d array(s) and %d number(s), not %d and %d"
              .formatted(arrayCount, numberCount, arrays.length, numbers.length / 2));
    }
    for (NDArray array : arrays) {
      requireNonNull(array);
    }
    int[] passes = new int[1];
    try {
      Calls.withHandles(
          arrays, handles -> passes[0] = Native.runChain(address, handles, numbers, passOfCall));
    } finally {
      Reference.reachabilityFence(this);
    }
    return passes[0];
  }
}
