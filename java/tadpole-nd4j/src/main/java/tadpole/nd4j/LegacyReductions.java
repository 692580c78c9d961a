package tadpole.nd4j;

import java.util.Arrays;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.BaseReduceOp;
import org.nd4j.linalg.api.ops.IndexAccumulation;
import org.nd4j.linalg.api.ops.Op;
import org.nd4j.linalg.api.ops.OpContext;
import org.nd4j.linalg.api.ops.ReduceOp;
import org.nd4j.linalg.api.ops.impl.summarystats.Variance;
import org.nd4j.linalg.api.shape.Shape;
import org.nd4j.linalg.factory.Nd4j;
import tadpole.Ops;

/**
 * Translates the legacy reductions. Each method gives null to decline, and makes a z that is
 * missing, or is x, as ND4J would.
 */
final class LegacyReductions {
  private LegacyReductions() {}

  static Job reduce(ReduceOp op, OpContext context, INDArray x, INDArray y, INDArray z) {
    int family = familyOf(op, y);
    // SameDiff passes a one-array op's axes as y, but they are in dimensions() too.
    INDArray partner = family == Ops.Reduce3.FAMILY ? y : null;
    if (!LegacyCalls.takes(family, op, x, partner)
        || (op instanceof BaseReduceOp base && base.isEmptyReduce())) {
      return null;
    }
    int[] axes = axesOf(op.dimensions(), x);
    int tad = Shapes.axisSet(axes, x.rank());
    long[] shape = resultShape(op, x, partner, axes, tad);
    if (shape == null) {
      return null;
    }
    if (needsNewZ(x, z)) {
      z =
          Nd4j.createUninitialized(
              context == null ? op.resultType() : op.resultType(context), shape);
    } else if (!Shapes.match(shape, z.shape())) {
      return null;
    }
    if (op instanceof Variance variance) {
      double[] corrects = {variance.isBiasCorrected() ? 1 : 0};
      return x.isR() && Operands.isUsable(z) && z.isR()
          ? Job.of(new Call(family, op.opNum(), x, null, z, axes, corrects))
          : null;
    }
    return LegacyCalls.job(family, op, x, partner, z, axes);
  }

  static Job index(IndexAccumulation op, INDArray x, INDArray z) {
    // Unlike the named ops, the legacy search for a maximum of integers starts from a wrong value.
    if (!LegacyCalls.takes(Ops.IndexReduce.FAMILY, op, x, null)
        || (op.opNum() == Ops.IndexReduce.IndexMax && !x.isR())) {
      return null;
    }
    int[] axes = axesOf(op.dimensions(), x);
    long[] shape = Shape.reductionShape(x, axes, true, op.isKeepDims());
    if (needsNewZ(x, z)) {
      z = Nd4j.createUninitialized(DataType.INT64, shape);
    }
    return Arrays.equals(shape, z.shape())
        ? LegacyCalls.job(Ops.IndexReduce.FAMILY, op, x, null, z, axes)
        : null;
  }

  /** A reduction that was given no z holds its x in that place. */
  @SuppressWarnings("ReferenceEquality") // INDArray.equals compares the elements.
  private static boolean needsNewZ(INDArray x, INDArray z) {
    return z == null || z == x;
  }

  /** Throws ND4J's own error for an axis that x lacks. */
  private static int[] axesOf(INDArray dimensions, INDArray x) {
    return Shape.normalizeAxis(
        x.rank(), dimensions == null ? Job.NO_AXES : dimensions.toIntVector());
  }

  private static int familyOf(ReduceOp op, INDArray y) {
    if (op instanceof Variance) {
      return Ops.SummaryStats.FAMILY;
    }
    Op.Type type = op.getOpType();
    return switch (type) {
      case REDUCE_SAME -> Ops.ReduceSame.FAMILY;
      case REDUCE_FLOAT -> Ops.ReduceFloat.FAMILY;
      case REDUCE_BOOL -> Ops.ReduceBool.FAMILY;
      case REDUCE_LONG -> Ops.ReduceLong.FAMILY;
      case REDUCE3 -> y == null ? LegacyCalls.NO_FAMILY : Ops.Reduce3.FAMILY;
      default -> LegacyCalls.NO_FAMILY;
    };
  }

  /** Null where ND4J does something other than reduce x's TADs, or y does not fit them. */
  @SuppressWarnings("deprecation") // isComplexAccumulation has no successor
  private static long[] resultShape(ReduceOp op, INDArray x, INDArray y, int[] axes, int tad) {
    if (tad == 0) {
      return null;
    }
    long tads = Shapes.lengthOver(x.shape(), ~tad);
    if (op.isComplexAccumulation()) {
      int otherTad = y == null ? 0 : Shapes.axisSet(axes, y.rank());
      return otherTad == 0 ? null : new long[] {tads, Shapes.lengthOver(y.shape(), ~otherTad)};
    }
    // Over a vector's unit axis ND4J runs no kernel, and returns a copy in a shape of its own.
    boolean fits =
        y == null
            ? !x.isVector() || tads == 1 || tads != x.length()
            : Arrays.equals(x.shape(), y.shape()) || Shapes.match(x.shape(), tad, y.shape());
    return fits ? Shape.reductionShape(x, axes, true, op.isKeepDims()) : null;
  }
}
