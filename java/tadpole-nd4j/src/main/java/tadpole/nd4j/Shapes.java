package tadpole.nd4j;

/**
 * Tests of shapes. ND4J and tadpole read some odd ones differently, so only the calls that pass
 * these are served.
 */
final class Shapes {
  static final int EVERY_AXIS = -1;

  private Shapes() {}

  /** The axes of a list as a set of 1 << axis, or 0 if one is out of range. */
  static int axisSet(int[] axes, int rank) {
    if (axes.length == 0 || (axes.length == 1 && axes[0] == Integer.MAX_VALUE)) {
      return EVERY_AXIS;
    }
    int set = 0;
    for (int axis : axes) {
      if (axis < -rank || axis >= rank) {
        return 0;
      }
      set |= 1 << (axis < 0 ? axis + rank : axis);
    }
    return set;
  }

  /** The product of the extents of a set of axes. */
  static long lengthOver(long[] shape, int axes) {
    long length = 1;
    for (int axis = 0; axis < shape.length; axis++) {
      length *= (axes >> axis & 1) != 0 ? shape[axis] : 1;
    }
    return length;
  }

  /** Whether the extents are the same, with unit axes left aside. */
  static boolean match(long[] a, long[] b) {
    return match(a, EVERY_AXIS, b);
  }

  /** The same for a set of a's axes. */
  static boolean match(long[] a, int axes, long[] b) {
    int next = 0;
    for (int axis = 0; axis < a.length; axis++) {
      if ((axes >> axis & 1) != 0 && a[axis] != 1) {
        while (next < b.length && b[next] == 1) {
          next++;
        }
        if (next == b.length || b[next++] != a[axis]) {
          return false;
        }
      }
    }
    while (next < b.length && b[next] == 1) {
      next++;
    }
    return next == b.length;
  }

  /** Whether x and y broadcast to z, NumPy style. */
  static boolean broadcast(long[] x, long[] y, long[] z) {
    for (int back = 1; back <= Math.max(z.length, Math.max(x.length, y.length)); back++) {
      long first = extent(x, back);
      long second = extent(y, back);
      if ((first != second && first != 1 && second != 1)
          || extent(z, back) != Math.max(first, second)) {
        return false;
      }
    }
    return true;
  }

  private static long extent(long[] shape, int back) {
    return back <= shape.length ? shape[shape.length - back] : 1;
  }
}
