package tadpole;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * A native array, and a count of the calls that are using it, so that it cannot be freed under one.
 */
final class Handle implements Runnable {
  private static final int CLOSED = Integer.MIN_VALUE;
  private static final VarHandle USERS;

  static {
    try {
      USERS = MethodHandles.lookup().findVarHandle(Handle.class, "users", int.class);
    } catch (ReflectiveOperationException e) {
      throw new ExceptionInInitializerError(e);
    }
  }

  private final long address;

  /** Negative once closed. */
  private volatile int users;

  Handle(long address) {
    this.address = address;
  }

  /** Each call that returns must be followed by one of {@link #release}. */
  long acquire() {
    if ((int) USERS.getAndAdd(this, 1) < 0) {
      release();
      throw new IllegalStateException("the array is closed");
    }
    return address;
  }

  void release() {
    USERS.getAndAdd(this, -1);
  }

  boolean isClosed() {
    return users < 0;
  }

  /** Lets no further call in. Throws if one is under way. */
  void close() {
    if ((int) USERS.compareAndExchange(this, 0, CLOSED) > 0) {
      throw new IllegalStateException("the array is in use by another thread");
    }
  }

  /** The Cleaner's action, which runs once: after close, or when the array is unreachable. */
  @Override
  public void run() {
    Native.free(address);
    Reclaimer.freed();
  }
}
