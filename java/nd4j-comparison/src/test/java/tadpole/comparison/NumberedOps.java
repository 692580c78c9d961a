package tadpole.comparison;

import java.util.Locale;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.Op;
import org.nd4j.linalg.api.ops.ScalarOp;
import org.nd4j.linalg.api.ops.impl.broadcast.BroadcastAddOp;
import org.nd4j.linalg.api.ops.impl.broadcast.bool.BroadcastEqualTo;
import org.nd4j.linalg.api.ops.impl.indexaccum.FirstIndex;
import org.nd4j.linalg.api.ops.impl.reduce.bool.Any;
import org.nd4j.linalg.api.ops.impl.reduce.floating.Mean;
import org.nd4j.linalg.api.ops.impl.reduce.longer.CountZero;
import org.nd4j.linalg.api.ops.impl.reduce.same.Sum;
import org.nd4j.linalg.api.ops.impl.reduce3.Dot;
import org.nd4j.linalg.api.ops.impl.scalar.ScalarAdd;
import org.nd4j.linalg.api.ops.impl.scalar.comparison.ScalarEquals;
import org.nd4j.linalg.api.ops.impl.summarystats.StandardDeviation;
import org.nd4j.linalg.api.ops.impl.summarystats.Variance;
import org.nd4j.linalg.api.ops.impl.transforms.any.Assign;
import org.nd4j.linalg.indexing.conditions.Conditions;

/**
 * A legacy op of any number. Many have no Java class, so each family's is one of ND4J's classes
 * with another number.
 */
final class NumberedOps {
  private NumberedOps() {}

  /** y is null for the families that have none. A scalar op with axes has one y per TAD. */
  static Op create(
      String family, int number, INDArray x, INDArray y, INDArray z, int[] axes, boolean allPairs) {
    return switch (family) {
      case "scalar" ->
          withScalar(
              new ScalarAdd(x, null, z, 0) {
                @Override
                public int opNum() {
                  return number;
                }
              },
              y,
              axes);
      case "scalar_bool" ->
          withScalar(
              new ScalarEquals(x, z, 0) {
                @Override
                public int opNum() {
                  return number;
                }
              },
              y,
              axes);
      case "broadcast" ->
          new BroadcastAddOp(x, y, z, axes) {
            @Override
            public int opNum() {
              return number;
            }
          };
      case "broadcast_bool" ->
          new BroadcastEqualTo(x, y, z, axes) {
            @Override
            public int opNum() {
              return number;
            }
          };
      case "reduce_same" ->
          new Sum(x, z, axes) {
            @Override
            public int opNum() {
              return number;
            }
          };
      case "reduce_float" ->
          new Mean(x, z, axes) {
            @Override
            public int opNum() {
              return number;
            }
          };
      case "reduce_bool" ->
          into(
              z,
              new Any(x, axes) {
                @Override
                public int opNum() {
                  return number;
                }
              });
      case "reduce_long" ->
          into(
              z,
              new CountZero(x, axes) {
                @Override
                public int opNum() {
                  return number;
                }
              });
      case "index_reduce" ->
          into(
              z,
              new FirstIndex(x, Conditions.epsEquals(0), axes) {
                @Override
                public int opNum() {
                  return number;
                }
              });
      case "reduce3" ->
          new Dot(x, y, z, axes) {
            {
              isComplex = allPairs;
            }

            @Override
            public int opNum() {
              return number;
            }
          };
      case "summary_stats" ->
          number == 0
              ? new Variance(x, z, axes.length != 1, axes)
              : new StandardDeviation(x, z, axes.length == 1, axes);
      default -> transform(family, number, x, y, z);
    };
  }

  private static Op transform(String family, int number, INDArray x, INDArray y, INDArray z) {
    Op.Type type =
        Op.Type.valueOf(
            family.equals("pairwise") ? "TRANSFORM_SAME" : family.toUpperCase(Locale.ROOT));
    Op op =
        new Assign(x, z) {
          @Override
          public int opNum() {
            return number;
          }

          @Override
          public Op.Type getOpType() {
            return type;
          }
        };
    op.setY(y);
    return op;
  }

  private static Op withScalar(ScalarOp op, INDArray y, int[] axes) {
    op.setY(y);
    if (axes.length > 0) {
      op.setDimension(axes);
    }
    return op;
  }

  private static Op into(INDArray z, Op op) {
    op.setZ(z);
    return op;
  }
}
