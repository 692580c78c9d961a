package tadpole;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.PhantomReference;

/**
 * A native array, and a count of the calls that are using it, so that it cannot be freed under one.
 * It outlives an {@link NDArray} that is dropped unclosed, so that the {@link Reclaimer} can free
 * it.
 */
final class Handle extends PhantomReference<NDArray> {
  /** What an array takes besides its elements, in native memory and on the heap. */
  private static final long OVERHEAD_BYTES = 384;

  private static final int CLOSED = Integer.MIN_VALUE;
  private static final VarHandle USERS;

  static {
    try {
      USERS = MethodHandles.lookup().findVarHandle(Handle.class, "users", int.class);
    } catch (ReflectiveOperationException e) {
      throw new ExceptionInInitializerError(e);
    }
  }

  final Allocation allocation;
  private final long address;

  /** Negative once closed. */
  private volatile int users;

  /** It changes only while the handle is acquired, so that {@link #free} sees the last value. */
  private boolean isScoped;

  Handle(NDArray array, long address, Allocation allocation, boolean isScoped) {
    super(array, Reclaimer.DROPPED);
    this.address = address;
    this.allocation = allocation;
    this.isScoped = isScoped;
    if (!isScoped) {
      MemoryBudget.count(1, OVERHEAD_BYTES);
    }
    allocation.changeHolders(weight());
  }

  /** Each call that returns must be followed by one of {@link #release}. */
  long acquire() {
    if (!tryAcquire()) {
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

  /** Notes that the last scope has given up the array, unless the array is closed. */
  void leaveScopes() {
    if (tryAcquire()) {
      isScoped = false;
      MemoryBudget.count(1, OVERHEAD_BYTES);
      allocation.changeHolders(Allocation.UNSCOPED - Allocation.SCOPED);
      release();
    }
  }

  /**
   * The {@link Reclaimer} calls this once: after close, or when the array is unreachable.
   *
   * @return the bytes that are freed
   */
  long free() {
    Native.free(address);
    if (!isScoped) {
      MemoryBudget.count(-1, OVERHEAD_BYTES);
    }
    return OVERHEAD_BYTES + allocation.changeHolders(-weight());
  }

  /** The address is a cheaper hash than the object's identity. */
  @Override
  public int hashCode() {
    return Long.hashCode(address >>> 4);
  }

  @Override
  public boolean equals(Object other) {
    return this == other;
  }

  private boolean tryAcquire() {
    boolean isOpen = (int) USERS.getAndAdd(this, 1) >= 0;
    if (!isOpen) {
      release();
    }
    return isOpen;
  }

  private long weight() {
    return isScoped ? Allocation.SCOPED : Allocation.UNSCOPED;
  }
}
