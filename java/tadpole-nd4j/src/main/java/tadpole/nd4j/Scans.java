package tadpole.nd4j;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.function.DoublePredicate;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.shape.options.ArrayOptionsHelper;
import tadpole.ForeignArray;
import tadpole.Ops;

/** Searches arrays for the values on which ND4J and tadpole give different results. */
final class Scans {
  /** The shapeInfo of one INT64. */
  private static final long[] COUNT = {
    0, ArrayOptionsHelper.setOptionBit(0, DataType.INT64), 1, 'c'
  };

  /** Java reads this many elements in the time that it takes to start a reduction. */
  private static final int FEW_ELEMENTS = 32;

  /** Java finds one element of a TAD in the time that a reduction takes for this many. */
  private static final int LONG_TAD = 128;

  private Scans() {}

  static boolean hasNan(INDArray array) {
    return any(array, Ops.ReduceBool.IsNan, Double::isNaN);
  }

  static boolean hasInfinity(INDArray array) {
    return any(array, Ops.ReduceBool.IsInf, Double::isInfinite);
  }

  static boolean isFinite(INDArray array) {
    return !any(array, Ops.ReduceBool.IsInfOrNan, value -> !Double.isFinite(value));
  }

  static boolean has(INDArray array, double value) {
    return count(array, Condition.EQUAL, value, 0) != 0;
  }

  /** The number of elements that pass a {@link Condition}. */
  static long count(INDArray array, int mode, double c, double eps) {
    return reduce(Ops.ReduceLong.FAMILY, Ops.ReduceLong.MatchCondition, array, c, eps, mode);
  }

  /**
   * Whether the x of an index op that has run holds a NaN. The op points at a NaN wherever a TAD
   * has one, so it is enough to read the elements that it chose.
   */
  static boolean choseNan(Call call) {
    INDArray x = call.x();
    INDArray z = call.z();
    long tads = z.length();
    if (tads > FEW_ELEMENTS && x.length() < tads * LONG_TAD) {
      return hasNan(x);
    }
    int axes = Shapes.axisSet(call.axes(), x.rank());
    Offsets starts = Offsets.along(x, ~axes);
    Offsets steps = Offsets.along(x, axes);
    Offsets results = Offsets.along(z, Shapes.EVERY_AXIS);
    DataBuffer elements = x.data();
    DataBuffer indices = z.data();
    for (long tad = 0; tad < tads; tad++) {
      long index = indices.getLong(results.of(tad));
      if (Double.isNaN(elements.getDouble(starts.of(tad) + steps.of(index)))) {
        return true;
      }
    }
    return false;
  }

  /** Whether an element passes a test that no integer does, given as an op and in Java. */
  private static boolean any(INDArray array, int opNum, DoublePredicate test) {
    long length = array.length();
    if (!array.isR()) {
      return false;
    }
    if (length > FEW_ELEMENTS) {
      return reduce(Ops.ReduceBool.FAMILY, opNum, array) != 0;
    }
    Offsets offsets = Offsets.along(array, Shapes.EVERY_AXIS);
    DataBuffer elements = array.data();
    for (long k = 0; k < length; k++) {
      if (test.test(elements.getDouble(offsets.of(k)))) {
        return true;
      }
    }
    return false;
  }

  /** The count or the truth value that a reduction of the whole array gives. */
  private static long reduce(int family, int opNum, INDArray array, double... params) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment result = arena.allocate(ValueLayout.JAVA_LONG);
      Job job = new Job();
      job.transform(
          family, opNum, job.array(array), ForeignArray.at(result.address(), COUNT), params);
      if (!job.tryRun()) {
        throw new IllegalStateException("tadpole cannot scan " + array.shapeInfoToString());
      }
      return result.get(ValueLayout.JAVA_LONG, 0);
    }
  }
}
