package tadpole;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Decides when to look for dropped arrays. The garbage collector sees only their small Java
 * objects, so by itself it might run long after native memory is exhausted.
 *
 * <p>Only a collection can tell a dropped array from one that will be closed later, and it pauses
 * every thread. So the budget suspects as little memory as it can. It never counts arrays in
 * scopes, and it leaves out a few large arrays unless the last collection found garbage. When the
 * suspect bytes pass a limit, the thread that has added to them runs a collection and sets a new
 * limit: close above what is left if there was garbage, and otherwise twice as high.
 */
final class MemoryBudget {
  private static final long MIB = 1 << 20;

  /** An allocation above this size is large, and a total below it needs no further look. */
  private static final long LARGE_BYTES = 64 * MIB;

  /** How many large allocations are left out. */
  private static final int TRUSTED_ALLOCATIONS = 8;

  private static final AtomicLong SMALL = new AtomicLong();
  private static final AtomicReference<Large> LARGE = new AtomicReference<>(new Large(0, 0));
  private static final ReentrantLock COLLECTING = new ReentrantLock();

  private static volatile Verdict verdict = new Verdict(0, false);

  /** Whether the limit has been lowered since a collection last found garbage. */
  private static volatile boolean hasLowered;

  /** The large allocations in the budget. Both numbers change in one step. */
  private record Large(long count, long bytes) {
    /** A few of average size, up to a quarter of the spare memory, but at least one. */
    long trustedBytes() {
      long average = bytes / Math.max(count, 1);
      return Math.max(
          average, Math.min(average * Math.min(count, TRUSTED_ALLOCATIONS), Machine.SPARE / 4));
    }
  }

  /**
   * The outcome of a collection.
   *
   * @param live the suspect bytes that it left
   */
  private record Verdict(long live, boolean foundGarbage) {
    /** How far the suspect bytes may grow before the next collection. */
    long allowance() {
      long least = Math.min(foundGarbage ? 256 * MIB : 1024 * MIB, Machine.SPARE / 2);
      long wanted = Math.max(least, foundGarbage ? live / 4 : live);
      return Math.max(LARGE_BYTES, Math.min(wanted, (Machine.TOTAL - live) / 2));
    }
  }

  /** In a class of its own, so that a program with little data never loads the management API. */
  private static final class Machine {
    /** The memory of the machine, or the container's limit. */
    static final long TOTAL =
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();

    /** What a full heap leaves. A heap limit near the total is taken to be mostly unused. */
    static final long SPARE = Math.max(TOTAL - Runtime.getRuntime().maxMemory(), TOTAL / 8);
  }

  private MemoryBudget() {}

  /** Adds (sign 1) or removes (sign -1) an allocation that no scope holds. */
  static void count(int sign, long bytes) {
    if (bytes > LARGE_BYTES) {
      LARGE.updateAndGet(large -> new Large(large.count + sign, large.bytes + sign * bytes));
    } else {
      SMALL.addAndGet(sign * bytes);
    }
  }

  /**
   * Runs a collection if one is due. The caller has just added to the budget.
   *
   * @throws TadpoleException if the arrays outside scopes still hold more than they may
   */
  static void enforce() {
    long total = totalBytes();
    // The limit follows the live data down, but only once, since a program that closes its arrays
    // may fill and empty its memory again and again.
    if (total < verdict.live / 4 && !hasLowered) {
      hasLowered = true;
      verdict = new Verdict(total, verdict.foundGarbage);
    }
    if (total <= LARGE_BYTES || !isDue(0)) {
      return;
    }
    // Other threads go on while one collects, unless they get far ahead of it.
    if (isDue(verdict.allowance() / 2)) {
      COLLECTING.lock();
    } else if (!COLLECTING.tryLock()) {
      return;
    }
    try {
      if (isDue(0)) {
        collect();
      }
    } finally {
      COLLECTING.unlock();
    }
  }

  /**
   * Frees the dropped arrays after an allocation has failed. Threads that fail together share one
   * collection.
   */
  static void reclaim() {
    boolean isFirst = COLLECTING.tryLock();
    if (!isFirst) {
      COLLECTING.lock();
    }
    try {
      if (isFirst && totalBytes() > 0) {
        Reclaimer.collect();
      }
    } finally {
      COLLECTING.unlock();
    }
  }

  /**
   * What other threads allocate meanwhile is not yet known to be live, so the totals are read
   * first.
   */
  private static void collect() {
    long total = totalBytes();
    long suspect = suspectBytes(false);
    long reclaimedBefore = Reclaimer.reclaimedBytes();
    boolean hasRun = Reclaimer.collect();
    long garbage = Reclaimer.reclaimedBytes() - reclaimedBefore;
    long left = total - garbage;
    if (left > (hasRun ? Machine.TOTAL : Machine.SPARE / 4)) {
      String cause =
          hasRun
              ? "this machine or container has only " + Machine.TOTAL / MIB + " MiB"
              : "this JVM ignores requests for a garbage collection";
      throw TadpoleException.outOfMemory(
          "open arrays outside scopes hold " + left / MIB + " MiB, and " + cause);
    }
    boolean foundGarbage = garbage >= LARGE_BYTES / 2;
    if (foundGarbage) {
      hasLowered = false;
    }
    verdict = new Verdict(Math.max(0, foundGarbage ? left : suspect), foundGarbage);
  }

  private static boolean isDue(long margin) {
    Verdict last = verdict;
    return suspectBytes(last.foundGarbage) > last.live + last.allowance() + margin
        || totalBytes() > Machine.TOTAL;
  }

  private static long suspectBytes(boolean foundGarbage) {
    Large large = LARGE.get();
    return SMALL.get() + large.bytes - (foundGarbage ? 0 : large.trustedBytes());
  }

  private static long totalBytes() {
    return SMALL.get() + LARGE.get().bytes;
  }
}
