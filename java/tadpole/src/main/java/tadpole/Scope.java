package tadpole;

import java.util.ArrayList;
import java.util.List;

/**
 * Closes every array that this thread makes while the scope is open, views and results included.
 *
 * <pre>{@code
 * try (Scope scope = Scope.open()) {
 *   return scope.keep(x.sub(x.mean(0)).div(x.std(0)));
 * }
 * }</pre>
 */
public final class Scope implements AutoCloseable {
  private static final ThreadLocal<Scope> INNERMOST = new ThreadLocal<>();
  private static final int LEAST_PRUNED = 64;

  private final Scope outer = INNERMOST.get();
  private final List<NDArray> arrays = new ArrayList<>();
  private int pruneAt = LEAST_PRUNED;
  private boolean closed;

  private Scope() {}

  /** {@return a new scope, inside this thread's current one} */
  public static Scope open() {
    Scope scope = new Scope();
    INNERMOST.set(scope);
    return scope;
  }

  /** Gives this thread's innermost scope, or null. */
  static Scope current() {
    return INNERMOST.get();
  }

  /** Hands an array on to the enclosing scope, or to the caller if there is none. */
  public NDArray keep(NDArray array) {
    requireInnermost();
    int slot = array.slotInScope;
    if (slot >= arrays.size() || arrays.get(slot) != array) {
      return array;
    }
    remove(slot);
    if (outer != null) {
      outer.add(array);
    } else {
      array.leaveScopes();
      array.withinBudget();
    }
    return array;
  }

  /**
   * Closes all its arrays. If one is in use by another thread, it closes the rest and then throws.
   */
  @Override
  public void close() {
    if (closed) {
      return;
    }
    requireInnermost();
    closed = true;
    INNERMOST.set(outer);
    IllegalStateException failure = null;
    for (NDArray array : arrays) {
      try {
        array.close();
      } catch (IllegalStateException e) {
        array.leaveScopes();
        failure = e;
      }
    }
    arrays.clear();
    if (failure != null) {
      throw failure;
    }
  }

  void add(NDArray array) {
    if (arrays.size() >= pruneAt) {
      for (int slot = arrays.size() - 1; slot >= 0; slot--) {
        if (arrays.get(slot).isClosed()) {
          remove(slot);
        }
      }
      pruneAt = Math.max(LEAST_PRUNED, 2 * arrays.size());
    }
    array.slotInScope = arrays.size();
    arrays.add(array);
  }

  /** The last array fills the gap, so this takes constant time. */
  private void remove(int slot) {
    NDArray last = arrays.getLast();
    last.slotInScope = slot;
    arrays.set(slot, last);
    arrays.removeLast();
  }

  private void requireInnermost() {
    if (INNERMOST.get() != this) {
      throw new IllegalStateException("this is not the calling thread's innermost open scope");
    }
  }
}
