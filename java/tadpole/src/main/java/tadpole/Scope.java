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

  static void adopt(NDArray array) {
    Scope scope = INNERMOST.get();
    if (scope != null) {
      scope.add(array);
    }
  }

  /** Hands an array on to the enclosing scope, or to the caller if there is none. */
  public NDArray keep(NDArray array) {
    requireInnermost();
    if (arrays.remove(array) && outer != null) {
      outer.add(array);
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
        failure = e;
      }
    }
    arrays.clear();
    if (failure != null) {
      throw failure;
    }
  }

  private void add(NDArray array) {
    if (arrays.size() >= pruneAt) {
      arrays.removeIf(NDArray::isClosed);
      pruneAt = Math.max(LEAST_PRUNED, 2 * arrays.size());
    }
    arrays.add(array);
  }

  private void requireInnermost() {
    if (INNERMOST.get() != this) {
      throw new IllegalStateException("this is not the calling thread's innermost open scope");
    }
  }
}
