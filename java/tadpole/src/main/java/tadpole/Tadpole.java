package tadpole;

import java.nio.charset.StandardCharsets;

/** Settings and state of the engine, for all threads that share this class loader. */
public final class Tadpole {
  private Tadpole() {}

  /**
   * Sets the most threads that a CPU call uses. 0 restores the default, which respects affinity and
   * cgroup quota.
   */
  public static void setThreads(int count) {
    Native.setThreads(count);
  }

  /** {@return the most threads that a CPU call uses} */
  public static int threads() {
    return Native.threads();
  }

  /** {@return the CPU kernels in use: baseline, avx2 or avx512} */
  public static String isa() {
    return new String(Native.isa(), StandardCharsets.UTF_8);
  }

  /** {@return the bytes of host memory that open arrays hold} */
  public static long hostBytesInUse() {
    return Native.hostBytesInUse();
  }

  /** Gives the freed memory that is kept for reuse back to the system. */
  public static void trimMemory() {
    Native.trimMemory();
  }
}
