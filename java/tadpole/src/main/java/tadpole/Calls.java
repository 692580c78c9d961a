package tadpole;

import java.util.function.Consumer;

/** Holds the operands while a native call runs. The calls into a given output allocate nothing. */
final class Calls {
  private Calls() {}

  /** y may be null. */
  static NDArray into(
      int family, int op, NDArray x, NDArray y, NDArray z, long[] dimensions, double[] params) {
    long first = x.acquire();
    try {
      long output = z.acquire();
      try {
        long second = y == null ? 0 : y.acquire();
        try {
          Native.exec(family, op, first, second, output, dimensions, params);
        } finally {
          if (y != null) {
            y.release();
          }
        }
      } finally {
        z.release();
      }
    } finally {
      x.release();
    }
    return z;
  }

  static NDArray into(int family, int op, NDArray x, double y, NDArray z, double[] params) {
    return intoWithNumber(family, op, x, DataType.DOUBLE, Numbers.bitsOf(y), z, params);
  }

  static NDArray into(int family, int op, NDArray x, long y, NDArray z, double[] params) {
    return intoWithNumber(family, op, x, DataType.INT64, y, z, params);
  }

  /** Into a new array. y may be null. */
  static NDArray fresh(
      int family, int op, NDArray x, NDArray y, long[] dimensions, double[] params) {
    return x.derive(first ->
        y == null
            ? Native.compute(family, op, first, 0, dimensions, params)
            : y.query(second -> Native.compute(family, op, first, second, dimensions, params)));
  }

  static NDArray fresh(int family, int op, NDArray x, double y) {
    return freshWithNumber(family, op, x, DataType.DOUBLE, Numbers.bitsOf(y));
  }

  static NDArray fresh(int family, int op, NDArray x, float y) {
    return freshWithNumber(family, op, x, DataType.FLOAT32, Numbers.bitsOf(y));
  }

  static NDArray fresh(int family, int op, NDArray x, long y) {
    return freshWithNumber(family, op, x, DataType.INT64, y);
  }

  /** A null array has the handle 0. */
  static void withHandles(NDArray[] given, Consumer<long[]> call) {
    NDArray[] arrays = given.clone();
    long[] handles = new long[arrays.length];
    try {
      for (int k = 0; k < arrays.length; k++) {
        handles[k] = arrays[k] == null ? 0 : arrays[k].acquire();
      }
      call.accept(handles);
    } finally {
      for (int k = 0; k < arrays.length; k++) {
        if (handles[k] != 0) {
          arrays[k].release();
        }
      }
    }
  }

  private static NDArray intoWithNumber(
      int family, int op, NDArray x, DataType type, long bits, NDArray z, double[] params) {
    long first = x.acquire();
    try {
      long output = z.acquire();
      try {
        Native.execWithNumber(family, op, first, type.code, bits, output, params);
      } finally {
        z.release();
      }
    } finally {
      x.release();
    }
    return z;
  }

  private static NDArray freshWithNumber(int family, int op, NDArray x, DataType type, long bits) {
    return x.derive(first -> Native.computeWithNumber(family, op, first, type.code, bits));
  }
}
