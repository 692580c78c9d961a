package tadpole;

import java.lang.ref.Cleaner;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * The net under arrays that are dropped without being closed. The collector sees only their small
 * Java objects, so it is asked to run whenever native memory has grown by a good deal.
 */
final class Reclaimer {
  private static final Cleaner CLEANER = Cleaner.create();
  private static final long LEAST_GROWTH = 256L << 20;

  /** What a handle takes besides its elements. */
  private static final long HANDLE_BYTES = 256;

  private static final long PATIENCE_NANOS = 2_000_000;
  private static final long LONG_PATIENCE_NANOS = 50_000_000;
  private static final AtomicLong HANDLES = new AtomicLong();

  /** The least that was in use since the last collection. */
  private static volatile long lowWater;

  /**
   * It doubles with each collection that finds little, as in a program that closes all its arrays.
   */
  private static volatile long allowedGrowth = LEAST_GROWTH;

  private Reclaimer() {}

  static Cleaner.Cleanable register(NDArray array, Handle handle) {
    HANDLES.incrementAndGet();
    return CLEANER.register(array, handle);
  }

  /** For native objects too small to count. */
  static void register(Object owner, Runnable free) {
    CLEANER.register(owner, free);
  }

  static void freed() {
    HANDLES.decrementAndGet();
  }

  /**
   * Called before each new array, so that one that is made and closed in a loop never counts as
   * growth.
   */
  static void makeRoom() {
    long used = bytesInUse();
    long low = lowWater;
    if (used < low) {
      lowWater = used;
    } else if (used - low > Math.max(allowedGrowth, low / 4)) {
      collect();
    }
  }

  /** Runs the collector, and waits for as long as the Cleaner keeps freeing. */
  static synchronized void collect() {
    long found = bytesInUse();
    System.gc();
    awaitCleaner(PATIENCE_NANOS);
    // On a busy machine the Cleaner may not have had a turn yet, which must not pass for no
    // garbage.
    if (found - bytesInUse() < LEAST_GROWTH / 4) {
      awaitCleaner(LONG_PATIENCE_NANOS);
    }
    lowWater = bytesInUse();
    long most = Math.max(LEAST_GROWTH, Runtime.getRuntime().maxMemory());
    allowedGrowth =
        found - lowWater < LEAST_GROWTH / 4 ? Math.min(2 * allowedGrowth, most) : LEAST_GROWTH;
  }

  private static void awaitCleaner(long patienceNanos) {
    long before;
    long after = HANDLES.get();
    do {
      before = after;
      LockSupport.parkNanos(patienceNanos);
      after = HANDLES.get();
    } while (after < before);
  }

  private static long bytesInUse() {
    return Native.hostBytesInUse() + HANDLE_BYTES * HANDLES.get();
  }
}
