package tadpole;

import java.util.concurrent.atomic.AtomicLong;

/**
 * The host memory that an array shares with its views. It is in the {@link MemoryBudget} while it
 * has holders and none of them is in a scope: only then could the program have dropped it.
 */
final class Allocation {
  /** Stands for memory that is borrowed or on a GPU, which the budget leaves out. */
  static final Allocation NONE = new Allocation(0);

  /** The amounts by which one holder raises {@link #holders}. */
  static final long UNSCOPED = 1;

  static final long SCOPED = 1L << 32;

  private final long bytes;

  /** The handles in scopes are counted in the high half, and the others in the low half. */
  private final AtomicLong holders = new AtomicLong();

  Allocation(long bytes) {
    this.bytes = bytes;
  }

  /** Gives the bytes that have lost their last holder. */
  long changeHolders(long difference) {
    if (bytes == 0) {
      return 0;
    }
    long before = holders.getAndAdd(difference);
    int change = budgeted(before + difference) - budgeted(before);
    if (change != 0) {
      MemoryBudget.count(change, bytes);
    }
    return before + difference == 0 ? bytes : 0;
  }

  /** Gives 1 if memory with these holders is in the budget, and otherwise 0. */
  private static int budgeted(long holders) {
    return holders > 0 && holders < SCOPED ? 1 : 0;
  }
}
