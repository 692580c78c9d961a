package tadpole.nd4j;

import org.nd4j.linalg.api.ndarray.INDArray;

/** Turns a linear index over some of an array's axes, in c order, into an offset in elements. */
final class Offsets {
  private final long[] shape;
  private final long[] strides;
  private final int axes;

  private Offsets(long[] shape, long[] strides, int axes) {
    this.shape = shape;
    this.strides = strides;
    this.axes = axes;
  }

  /** The axes are a set of 1 << axis. */
  static Offsets along(INDArray array, int axes) {
    return new Offsets(array.shape(), array.stride(), axes);
  }

  long of(long index) {
    long offset = 0;
    long rest = index;
    for (int axis = shape.length - 1; axis >= 0; axis--) {
      if ((axes >> axis & 1) != 0) {
        // Most indices span one axis, and so need no division.
        if (rest < shape[axis]) {
          return offset + rest * strides[axis];
        }
        offset += rest % shape[axis] * strides[axis];
        rest /= shape[axis];
      }
    }
    return offset;
  }
}
