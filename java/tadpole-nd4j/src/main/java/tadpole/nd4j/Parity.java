package tadpole.nd4j;

import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import tadpole.Ops;

/**
 * Keeps ND4J's results for the numbered ops whose definition in tadpole is another, as
 * docs/libnd4j.md lists them. Such a call becomes other calls, or is declined, or runs only if a
 * scan finds none of the values on which the two differ.
 *
 * <p>Each method adds a call to a job, or gives false to decline it.
 */
final class Parity {
  private Parity() {}

  static boolean add(Call call, Job job) {
    return switch (call.family()) {
      case Ops.Scalar.FAMILY -> scalar(call, job);
      case Ops.Pairwise.FAMILY -> pairwise(call, job);
      case Ops.Broadcast.FAMILY -> broadcast(call, job);
      case Ops.ScalarBool.FAMILY, Ops.PairwiseBool.FAMILY, Ops.BroadcastBool.FAMILY ->
          comparison(call, job);
      case Ops.TransformSame.FAMILY ->
          call.opNum() == Ops.TransformSame.CompareAndSetTransform
              ? compareAndSet(call, job)
              : plain(call, job);
      case Ops.TransformStrict.FAMILY -> transformStrict(call, job);
      case Ops.TransformBool.FAMILY -> transformBool(call, job);
      case Ops.TransformAny.FAMILY -> cast(call, job);
      case Ops.ReduceSame.FAMILY -> reduceSame(call, job);
      case Ops.ReduceFloat.FAMILY -> reduceFloat(call, job);
      case Ops.ReduceBool.FAMILY -> reduceBool(call, job);
      case Ops.ReduceLong.FAMILY ->
          call.opNum() == Ops.ReduceLong.MatchCondition
              ? condition(call, job)
              : equality(call, job);
      case Ops.IndexReduce.FAMILY -> index(call, job);
      case Ops.IsMax.FAMILY -> withoutNan(call, job);
      case Ops.Reduce3.FAMILY -> distance(call, job);
      // ND4J's variance of data with an infinity is NaN or infinite, depending on where it lies.
      case Ops.SummaryStats.FAMILY -> withFiniteResult(call, job);
      default -> plain(call, job);
    };
  }

  private static boolean scalar(Call call, Job job) {
    return switch (call.opNum()) {
      case Ops.Scalar.MaxPairwise,
          Ops.Scalar.MinPairwise,
          Ops.Scalar.AMaxPairwise,
          Ops.Scalar.AMinPairwise,
          Ops.Scalar.RELU6 ->
          withoutNan(call, job);
      case Ops.Scalar.FloorDiv -> floorDiv(call, job, Ops.Scalar.Divide);
      case Ops.Scalar.FloorMod -> floorMod(call, job);
      case Ops.Scalar.Mod -> mod(call, job);
      case Ops.Scalar.Pow, Ops.Scalar.ReversePow, Ops.Scalar.Remainder, Ops.Scalar.FMod ->
          computedInFloats(call, job);
      case Ops.Scalar.ReverseMod, Ops.Scalar.TruncateDiv, Ops.Scalar.TruncateMod ->
          computedInInt32(call, job);
      case Ops.Scalar.LogicalAnd,
          Ops.Scalar.LogicalOr,
          Ops.Scalar.LogicalXor,
          Ops.Scalar.LogicalNot ->
          logical(call, job);
      case Ops.Scalar.SafeDivide, Ops.Scalar.DivideNoNan -> equality(call, job);
      case Ops.Scalar.ReplaceNans -> classification(call, job);
      case Ops.Scalar.CompareAndSet -> compareAndSet(call, job);
      // The lower bound, -y, wraps in an unsigned type.
      case Ops.Scalar.LstmClip -> call.type().isSigned() && plain(call, job);
      case Ops.Scalar.IGamma, Ops.Scalar.IGammac -> false;
      default -> plain(call, job);
    };
  }

  private static boolean pairwise(Call call, Job job) {
    return switch (call.opNum()) {
      case Ops.Pairwise.MaxPairwise,
          Ops.Pairwise.MinPairwise,
          Ops.Pairwise.AMaxPairwise,
          Ops.Pairwise.AMinPairwise ->
          withoutNan(call, job);
      case Ops.Pairwise.FloorDiv -> floorDiv(call, job, Ops.Pairwise.Divide);
      case Ops.Pairwise.FloorMod -> floorMod(call, job);
      case Ops.Pairwise.Mod -> mod(call, job);
      case Ops.Pairwise.Pow, Ops.Pairwise.Remainder, Ops.Pairwise.FMod ->
          computedInFloats(call, job);
      case Ops.Pairwise.ReverseMod, Ops.Pairwise.TruncateDiv, Ops.Pairwise.TruncateMod ->
          computedInInt32(call, job);
      case Ops.Pairwise.LogicalAnd,
          Ops.Pairwise.LogicalOr,
          Ops.Pairwise.LogicalXor,
          Ops.Pairwise.LogicalNot ->
          logical(call, job);
      case Ops.Pairwise.SafeDivide,
          Ops.Pairwise.DivideNoNan,
          Ops.Pairwise.RelativeError,
          Ops.Pairwise.BinaryRelativeError,
          Ops.Pairwise.BinaryMinimumAbsoluteRelativeError ->
          equality(call, job);
      case Ops.Pairwise.ReplaceNans -> classification(call, job);
      case Ops.Pairwise.CompareAndSet, Ops.Pairwise.CompareAndReplace -> compareAndSet(call, job);
      case Ops.Pairwise.IGamma, Ops.Pairwise.IGammac -> false;
      default -> plain(call, job);
    };
  }

  private static boolean broadcast(Call call, Job job) {
    return switch (call.opNum()) {
      case Ops.Broadcast.MaxPairwise,
          Ops.Broadcast.MinPairwise,
          Ops.Broadcast.AMaxPairwise,
          Ops.Broadcast.AMinPairwise ->
          withoutNan(call, job);
      case Ops.Broadcast.FloorDiv -> floorDiv(call, job, Ops.Broadcast.Divide);
      case Ops.Broadcast.FloorMod -> floorMod(call, job);
      case Ops.Broadcast.Mod -> mod(call, job);
      case Ops.Broadcast.Pow -> computedInFloats(call, job);
      case Ops.Broadcast.ReverseMod, Ops.Broadcast.TruncateDiv -> computedInInt32(call, job);
      case Ops.Broadcast.LogicalAnd,
          Ops.Broadcast.LogicalOr,
          Ops.Broadcast.LogicalXor,
          Ops.Broadcast.LogicalNot ->
          logical(call, job);
      case Ops.Broadcast.SafeDivide, Ops.Broadcast.DivideNoNan -> equality(call, job);
      case Ops.Broadcast.IGamma, Ops.Broadcast.IGammac -> false;
      default -> plain(call, job);
    };
  }

  /** The three families of comparisons number their ops alike. */
  private static boolean comparison(Call call, Job job) {
    return switch (call.opNum()) {
      case Ops.PairwiseBool.EqualTo,
          Ops.PairwiseBool.NotEqualTo,
          Ops.PairwiseBool.And,
          Ops.PairwiseBool.Or,
          Ops.PairwiseBool.Xor,
          Ops.PairwiseBool.Not ->
          equality(call, job);
      case Ops.PairwiseBool.MatchCondition -> condition(call, job);
      default -> plain(call, job);
    };
  }

  private static boolean transformStrict(Call call, Job job) {
    return switch (call.opNum()) {
      // At an infinity ND4J's formulas give NaN, and tadpole's the limit.
      case Ops.TransformStrict.SoftSign,
          Ops.TransformStrict.ASinh,
          Ops.TransformStrict.Swish,
          Ops.TransformStrict.SwishDerivative,
          Ops.TransformStrict.GELU,
          Ops.TransformStrict.GELUDerivative,
          Ops.TransformStrict.Mish,
          Ops.TransformStrict.MishDerivative,
          Ops.TransformStrict.RationalTanhDerivative ->
          unless(call, job, Scans::hasInfinity, call.x());
      case Ops.TransformStrict.PreciseGELU -> formula(call, job, PreciseGelu::addValue);
      case Ops.TransformStrict.PreciseGELUDerivative ->
          formula(call, job, PreciseGelu::addDerivative);
      default -> plain(call, job);
    };
  }

  private static boolean transformBool(Call call, Job job) {
    return switch (call.opNum()) {
      case Ops.TransformBool.IsInf,
          Ops.TransformBool.IsNan,
          Ops.TransformBool.IsFinite,
          Ops.TransformBool.IsInfOrNan ->
          classification(call, job);
      case Ops.TransformBool.Not -> equality(call, job);
      case Ops.TransformBool.MatchConditionBool -> condition(call, job);
      default -> plain(call, job);
    };
  }

  private static boolean reduceSame(Call call, Job job) {
    return switch (call.opNum()) {
      case Ops.ReduceSame.Max ->
          call.x().isR() ? withFiniteResult(call, job) : integerMax(call, job);
      case Ops.ReduceSame.Min, Ops.ReduceSame.AMax, Ops.ReduceSame.AMin ->
          withFiniteResult(call, job);
      default -> plain(call, job);
    };
  }

  private static boolean reduceFloat(Call call, Job job) {
    return switch (call.opNum()) {
      case Ops.ReduceFloat.NormMax -> withFiniteResult(call, job);
      // In ND4J the term 0 * ln(0) is NaN.
      case Ops.ReduceFloat.Entropy, Ops.ReduceFloat.LogEntropy, Ops.ReduceFloat.ShannonEntropy ->
          unless(call, job, x -> Scans.has(x, 0), call.x());
      default -> plain(call, job);
    };
  }

  private static boolean reduceBool(Call call, Job job) {
    return switch (call.opNum()) {
      case Ops.ReduceBool.Any, Ops.ReduceBool.All -> equality(call, job);
      case Ops.ReduceBool.IsPositive, Ops.ReduceBool.IsNegative -> plain(call, job);
      default -> classification(call, job);
    };
  }

  /** ND4J passes over a NaN, unless it comes first, where tadpole points at it. */
  private static boolean index(Call call, Job job) {
    return switch (call.opNum()) {
      case Ops.IndexReduce.FirstIndex, Ops.IndexReduce.LastIndex -> condition(call, job);
      default -> call.x().isR() ? unlessAfterwards(call, job, Scans::choseNan) : plain(call, job);
    };
  }

  private static boolean distance(Call call, Job job) {
    return switch (call.opNum()) {
      // ND4J's minima and maxima pass over a NaN in x.
      case Ops.Reduce3.JaccardDistance -> withFiniteResult(call, job);
      case Ops.Reduce3.SimpleHammingDistance -> equality(call, job);
      case Ops.Reduce3.EqualsWithEps -> equalsWithEps(call, job);
      default -> plain(call, job);
    };
  }

  /**
   * In ND4J an infinity is within any tolerance of every number. For several TADs it also takes the
   * first param for the tolerance, instead of the third.
   */
  private static boolean equalsWithEps(Call call, Job job) {
    double[] params = call.params();
    if (call.z().length() > 1 && (params.length < 3 || params[0] != params[2])) {
      return false;
    }
    job.declineIf(() -> Scans.hasInfinity(call.x()) || Scans.hasInfinity(call.y()));
    return plain(call, job);
  }

  /**
   * A float beyond an integer type's range wraps in ND4J, in a way that depends on its build, and
   * saturates in tadpole. ND4J also takes the bits of a UINT16 for those of a HALF.
   */
  private static boolean cast(Call call, Job job) {
    DataType from = call.type();
    DataType to = call.z().dataType();
    if (!from.isFPType() || !to.isIntType()) {
      return !(from == DataType.UINT16 && to == DataType.FLOAT16) && plain(call, job);
    }
    // The scan below could not tell the ends of these ranges exactly.
    if (isShortFloat(from) || (!to.isSigned() && to.width() > Short.BYTES)) {
      return false;
    }
    double middle = Operands.highestOf(to) / 2;
    Predicate<INDArray> fits =
        to.isSigned()
            ? x -> Scans.count(x, Condition.MAGNITUDE_LESS, -Operands.lowestOf(to), 0) == x.length()
            : x -> Scans.count(x, Condition.WITHIN_EPS, middle, middle + 0.5) == x.length();
    return unless(call, job, fits.negate(), call.x());
  }

  /** ND4J rounds the quotient of integers toward zero, and that of 16-bit floats to 16 bits. */
  private static boolean floorDiv(Call call, Job job, int divide) {
    return !isShortFloat(call.type()) && plain(call.x().isR() ? call : call.withOp(divide), job);
  }

  /**
   * By an infinity of the other sign, ND4J's remainder is NaN. It takes integers through FLOAT, and
   * on 16-bit floats its rounding can turn a remainder into 0.
   */
  private static boolean floorMod(Call call, Job job) {
    return call.x().isR()
        && !isShortFloat(call.type())
        && unless(call, job, Scans::hasInfinity, call.y());
  }

  /** ND4J floors the rounded quotient of floats, so that 0.5 mod 0.1 is 0 and not nearly 0.1. */
  private static boolean mod(Call call, Job job) {
    return !call.x().isR() && plain(call, job);
  }

  /** ND4J takes integers through FLOAT, and casts infinities and NaN back. */
  private static boolean computedInFloats(Call call, Job job) {
    return call.x().isR() && plain(call, job);
  }

  /** ND4J first truncates both operands to INT32. */
  private static boolean computedInInt32(Call call, Job job) {
    DataType type = call.type();
    return type.isIntType()
        && (type.width() < Integer.BYTES || type == DataType.INT32)
        && plain(call, job);
  }

  /** ND4J combines the bits of numbers, and not their truth values. */
  private static boolean logical(Call call, Job job) {
    return call.x().isB() && plain(call, job);
  }

  /** ND4J compares 16-bit floats by their bits, so that -0 is not 0. */
  private static boolean equality(Call call, Job job) {
    return !isShortFloat(call.type()) && plain(call, job);
  }

  /**
   * ND4J takes large BFLOAT16 numbers for infinite. HALF stays on tadpole, because ND4J recognises
   * only the NaN that its own conversion writes, and would miss those that tadpole has written.
   */
  private static boolean classification(Call call, Job job) {
    return call.type() != DataType.BFLOAT16 && plain(call, job);
  }

  /** For the ops whose last param is the mode of a {@link Condition}. */
  private static boolean condition(Call call, Job job) {
    int mode = modeOf(call);
    if (mode == Condition.EQUAL || mode == Condition.NOT_EQUAL) {
      return equality(call, job);
    }
    return mode >= Condition.INFINITE ? classification(call, job) : plain(call, job);
  }

  /** In the last four modes ND4J tests the other operand, writes another value or does nothing. */
  private static boolean compareAndSet(Call call, Job job) {
    return modeOf(call) < Condition.MAGNITUDE_AT_LEAST && condition(call, job);
  }

  /** ND4J starts from minus the type's highest value, wrapped, which is one above its lowest. */
  private static boolean integerMax(Call call, Job job) {
    return unlessAfterwards(call, job, done -> Scans.has(done.z(), Operands.lowestOf(done.type())));
  }

  /** ND4J's maxima and minima pass over a NaN in x, where tadpole's keep it. */
  private static boolean withoutNan(Call call, Job job) {
    return unless(call, job, Scans::hasNan, call.x());
  }

  /**
   * For the reductions that differ only where tadpole's result is not finite. ND4J's extremes pass
   * over NaN, and those of 16-bit floats start from a finite value.
   */
  private static boolean withFiniteResult(Call call, Job job) {
    return call.x().isR()
        ? unlessAfterwards(call, job, done -> !Scans.isFinite(done.z()))
        : plain(call, job);
  }

  /** ND4J rounds each step on 16-bit floats, which a chain would not. */
  private static boolean formula(Call call, Job job, BiConsumer<Call, Job> steps) {
    if (isShortFloat(call.type())) {
      return false;
    }
    steps.accept(call, job);
    return true;
  }

  private static boolean unless(Call call, Job job, Predicate<INDArray> differs, INDArray input) {
    job.declineIf(() -> differs.test(input));
    return plain(call, job);
  }

  /** ND4J may have to run the call again, so z must not lie on an input. */
  private static boolean unlessAfterwards(Call call, Job job, Predicate<Call> differs) {
    if (Operands.mayOverlap(call.z(), call.x())
        || (call.y() != null && Operands.mayOverlap(call.z(), call.y()))) {
      return false;
    }
    job.discardIf(() -> differs.test(call));
    return plain(call, job);
  }

  private static boolean plain(Call call, Job job) {
    job.add(call);
    return true;
  }

  private static int modeOf(Call call) {
    double[] params = call.params();
    return params.length == 0 ? Condition.WITHIN_EPS : (int) params[params.length - 1];
  }

  private static boolean isShortFloat(DataType type) {
    return type == DataType.FLOAT16 || type == DataType.BFLOAT16;
  }
}
