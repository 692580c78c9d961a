package tadpole.nd4j;

import java.util.Arrays;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.BroadcastOp;
import org.nd4j.linalg.api.ops.Op;
import org.nd4j.linalg.api.ops.OpContext;
import org.nd4j.linalg.api.ops.ScalarOp;
import org.nd4j.linalg.api.ops.TransformOp;
import org.nd4j.linalg.factory.Nd4j;
import tadpole.Ops;

/**
 * Translates the legacy element-wise ops. Each method gives null to decline, and makes a missing z
 * as ND4J would. ND4J pairs other shapes of one length by their linear index, where tadpole would
 * broadcast, so those are declined.
 */
final class LegacyMaps {
  private LegacyMaps() {}

  static Job scalar(ScalarOp op, INDArray x, INDArray y, INDArray z) {
    boolean isBool = op.getOpType() == Op.Type.SCALAR_BOOL;
    int family = isBool ? Ops.ScalarBool.FAMILY : Ops.Scalar.FAMILY;
    boolean perTad = op.dimensions() != null;
    INDArray values = perTad ? y : op.scalar();
    if ((!isBool && op.getOpType() != Op.Type.SCALAR)
        || values == null
        || !LegacyCalls.takes(family, op, x, values)) {
      return null;
    }
    int[] axes = perTad ? op.dimensions().toIntVector() : Job.NO_AXES;
    int tad = Shapes.axisSet(axes, x.rank());
    if (tad == 0 || values.length() != Shapes.lengthOver(x.shape(), ~tad)) {
      return null;
    }
    if (z == null) {
      z = isBool ? Nd4j.createUninitialized(DataType.BOOL, x.shape()) : x.ulike();
    }
    return Shapes.match(x.shape(), z.shape())
        ? LegacyCalls.job(family, op, x, values, z, axes)
        : null;
  }

  static Job transform(TransformOp op, OpContext context, INDArray x, INDArray y, INDArray z) {
    int family = y == null ? unaryFamily(op.getOpType()) : pairwiseFamily(op.getOpType());
    if (!LegacyCalls.takes(family, op, x, y)
        || (y != null && !Shapes.match(x.shape(), y.shape()))) {
      return null;
    }
    if (z == null) {
      z =
          Nd4j.createUninitialized(
              context == null ? op.resultType() : op.resultType(context), x.shape());
    }
    return Shapes.match(x.shape(), z.shape())
        ? LegacyCalls.job(family, op, x, y, z, Job.NO_AXES)
        : null;
  }

  static Job broadcast(BroadcastOp op, INDArray x, INDArray y, INDArray z) {
    int family =
        switch (op.getOpType()) {
          case BROADCAST -> Ops.Broadcast.FAMILY;
          case BROADCAST_BOOL -> Ops.BroadcastBool.FAMILY;
          default -> LegacyCalls.NO_FAMILY;
        };
    if (y == null || z == null || op.dimensions() == null || !LegacyCalls.takes(family, op, x, y)) {
      return null;
    }
    int[] axes = op.dimensions().toIntVector();
    int tad = Shapes.axisSet(axes, x.rank());
    if (tad == 0
        || !Arrays.equals(x.shape(), z.shape())
        || !Shapes.match(x.shape(), tad, y.shape())) {
      return null;
    }
    // With no axes, y can have more unit axes than x without being taken for the large operand.
    return LegacyCalls.job(family, op, x, y, z, y.length() == x.length() ? Job.NO_AXES : axes);
  }

  private static int unaryFamily(Op.Type type) {
    return switch (type) {
      case TRANSFORM_SAME -> Ops.TransformSame.FAMILY;
      case TRANSFORM_FLOAT -> Ops.TransformFloat.FAMILY;
      case TRANSFORM_STRICT -> Ops.TransformStrict.FAMILY;
      case TRANSFORM_BOOL -> Ops.TransformBool.FAMILY;
      case TRANSFORM_ANY -> Ops.TransformAny.FAMILY;
      default -> LegacyCalls.NO_FAMILY;
    };
  }

  /** A transform with a y is numbered in the pairwise table. ND4J ignores a TRANSFORM_BOOL's y. */
  private static int pairwiseFamily(Op.Type type) {
    return switch (type) {
      case TRANSFORM_SAME, TRANSFORM_FLOAT, TRANSFORM_STRICT, TRANSFORM_ANY -> Ops.Pairwise.FAMILY;
      case PAIRWISE_BOOL -> Ops.PairwiseBool.FAMILY;
      default -> LegacyCalls.NO_FAMILY;
    };
  }
}
