package tadpole;

import static java.util.Objects.requireNonNull;

import java.nio.charset.StandardCharsets;
import java.util.stream.Stream;

/**
 * Every op by its number, under libnd4j's names. {@link Ops} has the numbers, and docs/calls.md
 * says what a call means. Each method returns z, and throws {@link TadpoleException} for a call
 * that the engine refuses.
 */
public final class NativeOps {
  private NativeOps() {}

  /**
   * Runs an op of any family but {@link Ops.Random}, such as one of {@link Ops.Field} with several
   * outputs.
   */
  public static void exec(
      int family,
      int opNum,
      NDArray[] inputs,
      NDArray[] outputs,
      long[] dimensions,
      double... params) {
    NDArray[] operands =
        Stream.concat(Stream.of(inputs), Stream.of(outputs))
            .map(array -> requireNonNull(array))
            .toArray(NDArray[]::new);
    Calls.withHandles(
        operands,
        handles -> Native.execMany(family, opNum, handles, inputs.length, dimensions, params));
  }

  /** {@return the number of an op, by the names of docs/ops.md} */
  public static int findOp(String family, String name) {
    return Native.findOp(
        family.getBytes(StandardCharsets.UTF_8), name.getBytes(StandardCharsets.UTF_8));
  }

  /** {@return z, set by an op of {@link Ops.Random}; x and y are null where the op takes none} */
  public static NDArray execRandom(
      int opNum, Generator generator, NDArray x, NDArray y, NDArray z, double... params) {
    Calls.withHandles(
        new NDArray[] {x, y, requireNonNull(z)},
        handles -> generator.draw(opNum, handles[0], handles[1], handles[2], params));
    return z;
  }

  /** {@return z, with 1 at position indices[t] of each TAD t and 0 elsewhere} */
  public static NDArray fillDimensionalIsMax(NDArray indices, NDArray z, long... dimensions) {
    Calls.withHandles(
        new NDArray[] {requireNonNull(indices), requireNonNull(z)},
        handles -> Native.fillDimensionalIsMax(handles[0], handles[1], dimensions));
    return z;
  }

  /** {@return z, set by an op of {@link Ops.Scalar} with one y for all of x} */
  public static NDArray execScalar(int opNum, NDArray x, double y, NDArray z) {
    return Calls.into(Ops.Scalar.FAMILY, opNum, x, y, z, null);
  }

  /** {@return z, set by an op of {@link Ops.Scalar} with one y for all of x, and params} */
  public static NDArray execScalar(int opNum, NDArray x, double y, NDArray z, double... params) {
    return Calls.into(Ops.Scalar.FAMILY, opNum, x, y, z, params);
  }

  /** {@return z, set by an op of {@link Ops.Scalar} with one y for all of x} */
  public static NDArray execScalar(int opNum, NDArray x, long y, NDArray z) {
    return Calls.into(Ops.Scalar.FAMILY, opNum, x, y, z, null);
  }

  /** {@return z, set by an op of {@link Ops.Scalar} with one y for all of x, and params} */
  public static NDArray execScalar(int opNum, NDArray x, long y, NDArray z, double... params) {
    return Calls.into(Ops.Scalar.FAMILY, opNum, x, y, z, params);
  }

  /** {@return z, set by an op of {@link Ops.ScalarBool} with one y for all of x} */
  public static NDArray execScalarBool(int opNum, NDArray x, double y, NDArray z) {
    return Calls.into(Ops.ScalarBool.FAMILY, opNum, x, y, z, null);
  }

  /** {@return z, set by an op of {@link Ops.ScalarBool} with one y for all of x, and params} */
  public static NDArray execScalarBool(
      int opNum, NDArray x, double y, NDArray z, double... params) {
    return Calls.into(Ops.ScalarBool.FAMILY, opNum, x, y, z, params);
  }

  /** {@return z, set by an op of {@link Ops.ScalarBool} with one y for all of x} */
  public static NDArray execScalarBool(int opNum, NDArray x, long y, NDArray z) {
    return Calls.into(Ops.ScalarBool.FAMILY, opNum, x, y, z, null);
  }

  /** {@return z, set by an op of {@link Ops.ScalarBool} with one y for all of x, and params} */
  public static NDArray execScalarBool(int opNum, NDArray x, long y, NDArray z, double... params) {
    return Calls.into(Ops.ScalarBool.FAMILY, opNum, x, y, z, params);
  }

  /** {@return z, set by an op of {@link Ops.ScalarInt} with one y for all of x} */
  public static NDArray execScalarInt(int opNum, NDArray x, long y, NDArray z) {
    return Calls.into(Ops.ScalarInt.FAMILY, opNum, x, y, z, null);
  }

  /** {@return z, set by an op of {@link Ops.Scalar}} */
  public static NDArray execScalar(int opNum, NDArray x, NDArray y, NDArray z) {
    return Calls.into(Ops.Scalar.FAMILY, opNum, x, requireNonNull(y), z, null, null);
  }

  /** {@return z, set by an op of {@link Ops.Scalar} along dimensions} */
  public static NDArray execScalar(int opNum, NDArray x, NDArray y, NDArray z, long... dimensions) {
    return Calls.into(Ops.Scalar.FAMILY, opNum, x, requireNonNull(y), z, dimensions, null);
  }

  /** {@return z, set by an op of {@link Ops.Scalar} along dimensions, with params} */
  public static NDArray execScalar(
      int opNum, NDArray x, NDArray y, NDArray z, long[] dimensions, double... params) {
    return Calls.into(Ops.Scalar.FAMILY, opNum, x, requireNonNull(y), z, dimensions, params);
  }

  /** {@return z, set by an op of {@link Ops.ScalarBool}} */
  public static NDArray execScalarBool(int opNum, NDArray x, NDArray y, NDArray z) {
    return Calls.into(Ops.ScalarBool.FAMILY, opNum, x, requireNonNull(y), z, null, null);
  }

  /** {@return z, set by an op of {@link Ops.ScalarBool} along dimensions} */
  public static NDArray execScalarBool(
      int opNum, NDArray x, NDArray y, NDArray z, long... dimensions) {
    return Calls.into(Ops.ScalarBool.FAMILY, opNum, x, requireNonNull(y), z, dimensions, null);
  }

  /** {@return z, set by an op of {@link Ops.ScalarBool} along dimensions, with params} */
  public static NDArray execScalarBool(
      int opNum, NDArray x, NDArray y, NDArray z, long[] dimensions, double... params) {
    return Calls.into(Ops.ScalarBool.FAMILY, opNum, x, requireNonNull(y), z, dimensions, params);
  }

  /** {@return z, set by an op of {@link Ops.ScalarInt}} */
  public static NDArray execScalarInt(int opNum, NDArray x, NDArray y, NDArray z) {
    return Calls.into(Ops.ScalarInt.FAMILY, opNum, x, requireNonNull(y), z, null, null);
  }

  /** {@return z, set by an op of {@link Ops.ScalarInt} along dimensions} */
  public static NDArray execScalarInt(
      int opNum, NDArray x, NDArray y, NDArray z, long... dimensions) {
    return Calls.into(Ops.ScalarInt.FAMILY, opNum, x, requireNonNull(y), z, dimensions, null);
  }

  /** {@return z, set by an op of {@link Ops.Broadcast}} */
  public static NDArray execBroadcast(int opNum, NDArray x, NDArray y, NDArray z) {
    return Calls.into(Ops.Broadcast.FAMILY, opNum, x, requireNonNull(y), z, null, null);
  }

  /** {@return z, set by an op of {@link Ops.Broadcast} along dimensions} */
  public static NDArray execBroadcast(
      int opNum, NDArray x, NDArray y, NDArray z, long... dimensions) {
    return Calls.into(Ops.Broadcast.FAMILY, opNum, x, requireNonNull(y), z, dimensions, null);
  }

  /** {@return z, set by an op of {@link Ops.BroadcastBool}} */
  public static NDArray execBroadcastBool(int opNum, NDArray x, NDArray y, NDArray z) {
    return Calls.into(Ops.BroadcastBool.FAMILY, opNum, x, requireNonNull(y), z, null, null);
  }

  /** {@return z, set by an op of {@link Ops.BroadcastBool} along dimensions} */
  public static NDArray execBroadcastBool(
      int opNum, NDArray x, NDArray y, NDArray z, long... dimensions) {
    return Calls.into(Ops.BroadcastBool.FAMILY, opNum, x, requireNonNull(y), z, dimensions, null);
  }

  /** {@return z, set by an op of {@link Ops.BroadcastBool} along dimensions, with params} */
  public static NDArray execBroadcastBool(
      int opNum, NDArray x, NDArray y, NDArray z, long[] dimensions, double... params) {
    return Calls.into(Ops.BroadcastBool.FAMILY, opNum, x, requireNonNull(y), z, dimensions, params);
  }

  /** {@return z, set by an op of {@link Ops.BroadcastInt}} */
  public static NDArray execBroadcastInt(int opNum, NDArray x, NDArray y, NDArray z) {
    return Calls.into(Ops.BroadcastInt.FAMILY, opNum, x, requireNonNull(y), z, null, null);
  }

  /** {@return z, set by an op of {@link Ops.BroadcastInt} along dimensions} */
  public static NDArray execBroadcastInt(
      int opNum, NDArray x, NDArray y, NDArray z, long... dimensions) {
    return Calls.into(Ops.BroadcastInt.FAMILY, opNum, x, requireNonNull(y), z, dimensions, null);
  }

  /** {@return z, set by an op of {@link Ops.Reduce3}} */
  public static NDArray execReduce3(int opNum, NDArray x, NDArray y, NDArray z) {
    return Calls.into(Ops.Reduce3.FAMILY, opNum, x, requireNonNull(y), z, null, null);
  }

  /** {@return z, set by an op of {@link Ops.Reduce3} along dimensions} */
  public static NDArray execReduce3(
      int opNum, NDArray x, NDArray y, NDArray z, long... dimensions) {
    return Calls.into(Ops.Reduce3.FAMILY, opNum, x, requireNonNull(y), z, dimensions, null);
  }

  /** {@return z, set by an op of {@link Ops.Reduce3} along dimensions, with params} */
  public static NDArray execReduce3(
      int opNum, NDArray x, NDArray y, NDArray z, long[] dimensions, double... params) {
    return Calls.into(Ops.Reduce3.FAMILY, opNum, x, requireNonNull(y), z, dimensions, params);
  }

  /** {@return z, set by an op of {@link Ops.Pairwise}} */
  public static NDArray execPairwiseTransform(int opNum, NDArray x, NDArray y, NDArray z) {
    return Calls.into(Ops.Pairwise.FAMILY, opNum, x, requireNonNull(y), z, null, null);
  }

  /** {@return z, set by an op of {@link Ops.Pairwise} with params} */
  public static NDArray execPairwiseTransform(
      int opNum, NDArray x, NDArray y, NDArray z, double... params) {
    return Calls.into(Ops.Pairwise.FAMILY, opNum, x, requireNonNull(y), z, null, params);
  }

  /** {@return z, set by an op of {@link Ops.PairwiseBool}} */
  public static NDArray execPairwiseTransformBool(int opNum, NDArray x, NDArray y, NDArray z) {
    return Calls.into(Ops.PairwiseBool.FAMILY, opNum, x, requireNonNull(y), z, null, null);
  }

  /** {@return z, set by an op of {@link Ops.PairwiseBool} with params} */
  public static NDArray execPairwiseTransformBool(
      int opNum, NDArray x, NDArray y, NDArray z, double... params) {
    return Calls.into(Ops.PairwiseBool.FAMILY, opNum, x, requireNonNull(y), z, null, params);
  }

  /** {@return z, set by an op of {@link Ops.PairwiseInt}} */
  public static NDArray execPairwiseTransformInt(int opNum, NDArray x, NDArray y, NDArray z) {
    return Calls.into(Ops.PairwiseInt.FAMILY, opNum, x, requireNonNull(y), z, null, null);
  }

  /** {@return z, set by an op of {@link Ops.TransformSame}} */
  public static NDArray execTransformSame(int opNum, NDArray x, NDArray z) {
    return Calls.into(Ops.TransformSame.FAMILY, opNum, x, null, z, null, null);
  }

  /** {@return z, set by an op of {@link Ops.TransformSame} with params} */
  public static NDArray execTransformSame(int opNum, NDArray x, NDArray z, double... params) {
    return Calls.into(Ops.TransformSame.FAMILY, opNum, x, null, z, null, params);
  }

  /** {@return z, set by an op of {@link Ops.TransformFloat}} */
  public static NDArray execTransformFloat(int opNum, NDArray x, NDArray z) {
    return Calls.into(Ops.TransformFloat.FAMILY, opNum, x, null, z, null, null);
  }

  /** {@return z, set by an op of {@link Ops.TransformStrict}} */
  public static NDArray execTransformStrict(int opNum, NDArray x, NDArray z) {
    return Calls.into(Ops.TransformStrict.FAMILY, opNum, x, null, z, null, null);
  }

  /** {@return z, set by an op of {@link Ops.TransformStrict} with params} */
  public static NDArray execTransformStrict(int opNum, NDArray x, NDArray z, double... params) {
    return Calls.into(Ops.TransformStrict.FAMILY, opNum, x, null, z, null, params);
  }

  /** {@return z, set by an op of {@link Ops.TransformBool}} */
  public static NDArray execTransformBool(int opNum, NDArray x, NDArray z) {
    return Calls.into(Ops.TransformBool.FAMILY, opNum, x, null, z, null, null);
  }

  /** {@return z, set by an op of {@link Ops.TransformBool} with params} */
  public static NDArray execTransformBool(int opNum, NDArray x, NDArray z, double... params) {
    return Calls.into(Ops.TransformBool.FAMILY, opNum, x, null, z, null, params);
  }

  /** {@return z, set by an op of {@link Ops.TransformAny}} */
  public static NDArray execTransformAny(int opNum, NDArray x, NDArray z) {
    return Calls.into(Ops.TransformAny.FAMILY, opNum, x, null, z, null, null);
  }

  /** {@return z, set by an op of {@link Ops.ReduceFloat}} */
  public static NDArray execReduceFloat(int opNum, NDArray x, NDArray z) {
    return Calls.into(Ops.ReduceFloat.FAMILY, opNum, x, null, z, null, null);
  }

  /** {@return z, set by an op of {@link Ops.ReduceFloat} along dimensions} */
  public static NDArray execReduceFloat(int opNum, NDArray x, NDArray z, long... dimensions) {
    return Calls.into(Ops.ReduceFloat.FAMILY, opNum, x, null, z, dimensions, null);
  }

  /** {@return z, set by an op of {@link Ops.ReduceFloat} along dimensions, with params} */
  public static NDArray execReduceFloat(
      int opNum, NDArray x, NDArray z, long[] dimensions, double... params) {
    return Calls.into(Ops.ReduceFloat.FAMILY, opNum, x, null, z, dimensions, params);
  }

  /** {@return z, set by an op of {@link Ops.ReduceSame}} */
  public static NDArray execReduceSame(int opNum, NDArray x, NDArray z) {
    return Calls.into(Ops.ReduceSame.FAMILY, opNum, x, null, z, null, null);
  }

  /** {@return z, set by an op of {@link Ops.ReduceSame} along dimensions} */
  public static NDArray execReduceSame(int opNum, NDArray x, NDArray z, long... dimensions) {
    return Calls.into(Ops.ReduceSame.FAMILY, opNum, x, null, z, dimensions, null);
  }

  /** {@return z, set by an op of {@link Ops.ReduceBool}} */
  public static NDArray execReduceBool(int opNum, NDArray x, NDArray z) {
    return Calls.into(Ops.ReduceBool.FAMILY, opNum, x, null, z, null, null);
  }

  /** {@return z, set by an op of {@link Ops.ReduceBool} along dimensions} */
  public static NDArray execReduceBool(int opNum, NDArray x, NDArray z, long... dimensions) {
    return Calls.into(Ops.ReduceBool.FAMILY, opNum, x, null, z, dimensions, null);
  }

  /** {@return z, set by an op of {@link Ops.ReduceLong}} */
  public static NDArray execReduceLong(int opNum, NDArray x, NDArray z) {
    return Calls.into(Ops.ReduceLong.FAMILY, opNum, x, null, z, null, null);
  }

  /** {@return z, set by an op of {@link Ops.ReduceLong} along dimensions} */
  public static NDArray execReduceLong(int opNum, NDArray x, NDArray z, long... dimensions) {
    return Calls.into(Ops.ReduceLong.FAMILY, opNum, x, null, z, dimensions, null);
  }

  /** {@return z, set by an op of {@link Ops.ReduceLong} along dimensions, with params} */
  public static NDArray execReduceLong(
      int opNum, NDArray x, NDArray z, long[] dimensions, double... params) {
    return Calls.into(Ops.ReduceLong.FAMILY, opNum, x, null, z, dimensions, params);
  }

  /** {@return z, set by an op of {@link Ops.IndexReduce}} */
  public static NDArray execIndexReduce(int opNum, NDArray x, NDArray z) {
    return Calls.into(Ops.IndexReduce.FAMILY, opNum, x, null, z, null, null);
  }

  /** {@return z, set by an op of {@link Ops.IndexReduce} along dimensions} */
  public static NDArray execIndexReduce(int opNum, NDArray x, NDArray z, long... dimensions) {
    return Calls.into(Ops.IndexReduce.FAMILY, opNum, x, null, z, dimensions, null);
  }

  /** {@return z, set by an op of {@link Ops.IndexReduce} along dimensions, with params} */
  public static NDArray execIndexReduce(
      int opNum, NDArray x, NDArray z, long[] dimensions, double... params) {
    return Calls.into(Ops.IndexReduce.FAMILY, opNum, x, null, z, dimensions, params);
  }

  /** {@return z, set by an op of {@link Ops.SummaryStats}} */
  public static NDArray execSummaryStats(int opNum, NDArray x, NDArray z) {
    return Calls.into(Ops.SummaryStats.FAMILY, opNum, x, null, z, null, null);
  }

  /** {@return z, set by an op of {@link Ops.SummaryStats} along dimensions} */
  public static NDArray execSummaryStats(int opNum, NDArray x, NDArray z, long... dimensions) {
    return Calls.into(Ops.SummaryStats.FAMILY, opNum, x, null, z, dimensions, null);
  }

  /** {@return z, set by an op of {@link Ops.SummaryStats} along dimensions, with params} */
  public static NDArray execSummaryStats(
      int opNum, NDArray x, NDArray z, long[] dimensions, double... params) {
    return Calls.into(Ops.SummaryStats.FAMILY, opNum, x, null, z, dimensions, params);
  }

  /** {@return z, set by an op of {@link Ops.IsMax}} */
  public static NDArray execIsMax(int opNum, NDArray x, NDArray z) {
    return Calls.into(Ops.IsMax.FAMILY, opNum, x, null, z, null, null);
  }

  /** {@return z, set by an op of {@link Ops.IsMax} along dimensions} */
  public static NDArray execIsMax(int opNum, NDArray x, NDArray z, long... dimensions) {
    return Calls.into(Ops.IsMax.FAMILY, opNum, x, null, z, dimensions, null);
  }

  /** {@return z, set by an op of {@link Ops.IsMax} along dimensions, with params} */
  public static NDArray execIsMax(
      int opNum, NDArray x, NDArray z, long[] dimensions, double... params) {
    return Calls.into(Ops.IsMax.FAMILY, opNum, x, null, z, dimensions, params);
  }

  /** {@return z, set by an op of {@link Ops.Softmax}} */
  public static NDArray execSoftmax(int opNum, NDArray x, NDArray z) {
    return Calls.into(Ops.Softmax.FAMILY, opNum, x, null, z, null, null);
  }

  /** {@return z, set by an op of {@link Ops.Softmax} along dimensions} */
  public static NDArray execSoftmax(int opNum, NDArray x, NDArray z, long... dimensions) {
    return Calls.into(Ops.Softmax.FAMILY, opNum, x, null, z, dimensions, null);
  }
}
