package tadpole.nd4j;

import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.Op;
import tadpole.ForeignChain;
import tadpole.Ops;

/** The types and params of a legacy op, as libnd4j has them in each family. */
final class LegacyCalls {
  static final int NO_FAMILY = -1;

  /** Integers up to this magnitude pass through a double. */
  private static final double EXACT = 0x1p53;

  private LegacyCalls() {}

  /** Whether x is usable, y is missing or usable with x's type, and the op takes that type. */
  static boolean takes(int family, Op op, INDArray x, INDArray y) {
    return Operands.isUsable(x)
        && (y == null || (Operands.isUsable(y) && y.dataType() == x.dataType()))
        && ForeignChain.accepts(
            family,
            op.opNum(),
            hasFloatResult(family) ? tadpole.DataType.FLOAT32 : Operands.typeOf(x));
  }

  /** The call of an op that {@link #takes} its inputs, or null if z or the params do not suit. */
  static Job job(int family, Op op, INDArray x, INDArray y, INDArray z, int[] axes) {
    if (!Operands.isUsable(z) || !gives(family, x.dataType(), z.dataType())) {
      return null;
    }
    double[] params = paramsOf(op, hasFloatResult(family) ? z.dataType() : x.dataType());
    return params == null ? null : Job.of(new Call(family, op.opNum(), x, y, z, axes, params));
  }

  static boolean gives(int family, DataType x, DataType z) {
    return switch (family) {
      case Ops.ScalarBool.FAMILY,
          Ops.PairwiseBool.FAMILY,
          Ops.BroadcastBool.FAMILY,
          Ops.TransformBool.FAMILY,
          Ops.ReduceBool.FAMILY ->
          z == DataType.BOOL;
      case Ops.ReduceLong.FAMILY, Ops.IndexReduce.FAMILY -> z == DataType.INT64;
      case Ops.TransformAny.FAMILY -> true;
      default -> hasFloatResult(family) ? z.isFPType() : z == x;
    };
  }

  private static boolean hasFloatResult(int family) {
    return family == Ops.TransformFloat.FAMILY
        || family == Ops.ReduceFloat.FAMILY
        || family == Ops.Reduce3.FAMILY
        || family == Ops.SummaryStats.FAMILY;
  }

  /**
   * ND4J rounds params to 16-bit floats and truncates them for integers, which programs may rely
   * on. Null if one would wrap in the type, or a double cannot hold it.
   */
  private static double[] paramsOf(Op op, DataType type) {
    Object[] given = op.extraArgs();
    if (given == null || given.length == 0) {
      return Job.NO_PARAMS;
    }
    if (type.isFPType() && type.width() == 2) {
      return op.extraArgsDataBuff(type).asDouble();
    }
    double[] params = new double[given.length];
    for (int k = 0; k < params.length; k++) {
      if (given[k] instanceof Number number) {
        params[k] = type.isFPType() ? number.doubleValue() : number.longValue();
      }
      if (!type.isFPType() && !holdsExactly(type, params[k])) {
        return null;
      }
    }
    return params;
  }

  private static boolean holdsExactly(DataType type, double whole) {
    return Math.abs(whole) < EXACT
        && whole >= Operands.lowestOf(type)
        && whole <= Operands.highestOf(type);
  }
}
