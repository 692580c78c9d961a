package tadpole;

import java.lang.management.ManagementFactory;
import java.lang.ref.PhantomReference;
import java.lang.ref.ReferenceQueue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import javax.management.JMException;
import javax.management.ObjectName;

/**
 * Frees each array once: when it is closed, or when the garbage collector has found it dropped.
 *
 * <p>This is not a {@link java.lang.ref.Cleaner}, because a Cleaner takes one lock for all threads,
 * and cannot tell when it has freed everything that a collection found.
 */
final class Reclaimer {
  /** The collector puts the handles of dropped arrays here. */
  static final ReferenceQueue<NDArray> DROPPED = new ReferenceQueue<>();

  /**
   * How often the idle thread checks for open arrays. It ends if there are none, so that it does
   * not keep the class loader of a finished application alive.
   */
  private static final long IDLE_MILLIS = 10_000;

  private static final Set<Handle> OPEN = ConcurrentHashMap.newKeySet(1024);
  private static final AtomicBoolean HAS_THREAD = new AtomicBoolean();
  private static final AtomicLong RECLAIMED_BYTES = new AtomicLong();

  private Reclaimer() {}

  /**
   * Starts to watch a new handle. Each caller also frees one dropped array, so that many threads
   * cannot drop arrays faster than they are freed.
   */
  static void watch(Handle handle) {
    OPEN.add(handle);
    if (DROPPED.poll() instanceof Handle dropped) {
      reclaim(dropped);
    }
    if (!HAS_THREAD.get() && HAS_THREAD.compareAndSet(false, true)) {
      Thread thread =
          Thread.ofPlatform()
              .name("tadpole-reclaimer")
              .daemon()
              .inheritInheritableThreadLocals(false)
              .unstarted(Reclaimer::freeDroppedArrays);
      thread.setContextClassLoader(null);
      thread.start();
    }
  }

  /** Gives the bytes that are freed, which are 0 if the handle is already free. */
  static long free(Handle handle) {
    return OPEN.remove(handle) ? handle.free() : 0;
  }

  /** Gives the bytes of all the dropped arrays that have been freed so far. */
  static long reclaimedBytes() {
    return RECLAIMED_BYTES.get();
  }

  /**
   * Runs the garbage collector, and frees the dropped arrays on this thread.
   *
   * @return false if the JVM has ignored the request
   */
  static boolean collect() {
    PhantomReference<Object> probe = new PhantomReference<>(new Object(), null);
    requestCollection();
    for (Handle handle : OPEN) {
      if (handle.refersTo(null)) {
        reclaim(handle);
      }
    }
    return probe.refersTo(null);
  }

  private static void reclaim(Handle dropped) {
    RECLAIMED_BYTES.addAndGet(free(dropped));
  }

  /** This is jcmd's GC.run. Unlike System.gc(), it works under -XX:+DisableExplicitGC. */
  private static void requestCollection() {
    try {
      ManagementFactory.getPlatformMBeanServer()
          .invoke(new ObjectName("com.sun.management:type=DiagnosticCommand"), "gcRun", null, null);
    } catch (JMException e) {
      throw new IllegalStateException("tadpole cannot start the garbage collector", e);
    }
  }

  private static void freeDroppedArrays() {
    do {
      try {
        while (DROPPED.remove(IDLE_MILLIS) instanceof Handle dropped) {
          reclaim(dropped);
        }
      } catch (InterruptedException _) {
        // Open arrays still need this thread, so an interrupt only makes it check for them.
      }
      HAS_THREAD.set(false);
      // The flag is cleared first, so that a new handle is either seen here or starts a thread.
    } while (!OPEN.isEmpty() && HAS_THREAD.compareAndSet(false, true));
  }
}
