package tadpole.nd4j;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import tadpole.ForeignArray;
import tadpole.ForeignChain;
import tadpole.Ops;

/** The named ("custom") ops that tadpole serves, and the rules of those that are one call. */
final class NamedOps {
  /** Adds the calls of an op whose arrays are all usable to a job, or gives false to decline it. */
  interface Rule {
    boolean translate(NamedCall call, Job job);
  }

  private static final Map<String, Rule> RULES = new HashMap<>();

  static {
    arithmetic("add", Ops.Pairwise.Add);
    arithmetic("subtract", Ops.Pairwise.Subtract);
    arithmetic("multiply", Ops.Pairwise.Multiply);
    arithmetic("divide", Ops.Pairwise.Divide);
    arithmetic("reversesubtract", Ops.Pairwise.ReverseSubtract);
    arithmetic("reversedivide", Ops.Pairwise.ReverseDivide);
    arithmetic("squaredsubtract", Ops.Pairwise.SquaredSubtract);
    arithmetic("maximum", Ops.Pairwise.MaxPairwise);
    arithmetic("minimum", Ops.Pairwise.MinPairwise);
    arithmetic("Pow", Ops.Pairwise.Pow);
    arithmetic("mod", Ops.Pairwise.Mod);
    arithmetic("reversemod", Ops.Pairwise.ReverseMod);
    arithmetic("floormod", Ops.Pairwise.FloorMod);
    arithmetic("floordiv", Ops.Pairwise.FloorDiv);
    arithmetic("truncatediv", Ops.Pairwise.TruncateDiv);
    arithmetic("divide_no_nan", Ops.Pairwise.DivideNoNan);
    binary("realdiv", Ops.Pairwise.FAMILY, Ops.Pairwise.Divide, NamedOps::isIeeeFloat);
    RULES.put("tf_atan2", NamedOps::atan2);

    comparison("equals", Ops.PairwiseBool.EqualTo);
    comparison("not_equals", Ops.PairwiseBool.NotEqualTo);
    comparison("greater", Ops.PairwiseBool.GreaterThan);
    comparison("greater_equal", Ops.PairwiseBool.GreaterThanOrEqual);
    comparison("less", Ops.PairwiseBool.LessThan);
    comparison("less_equal", Ops.PairwiseBool.LessThanOrEqual);
    binary("boolean_and", Ops.PairwiseBool.FAMILY, Ops.PairwiseBool.And, INDArray::isB);
    binary("boolean_or", Ops.PairwiseBool.FAMILY, Ops.PairwiseBool.Or, INDArray::isB);
    binary("boolean_xor", Ops.PairwiseBool.FAMILY, Ops.PairwiseBool.Xor, INDArray::isB);

    binary("assign", Ops.Pairwise.FAMILY, Ops.Pairwise.CopyPws, x -> true);
    RULES.put(
        "identity", (call, job) -> call.has(1, 1) && copy(call, job, call.x().dataType().toInt()));
    RULES.put(
        "cast",
        (call, job) ->
            call.has(1, 1) && call.integers().length == 1 && copy(call, job, call.integers()[0]));

    reduction("argmax", Ops.IndexReduce.FAMILY, Ops.IndexReduce.IndexMax);
    reduction("argmin", Ops.IndexReduce.FAMILY, Ops.IndexReduce.IndexMin);
    reduction("argamax", Ops.IndexReduce.FAMILY, Ops.IndexReduce.IndexAbsoluteMax);
    // ND4J keeps argamin, in which a negative first element always wins.
    reduction("reduce_sum", Ops.ReduceSame.FAMILY, Ops.ReduceSame.Sum);
    reduction("reduce_max", Ops.ReduceSame.FAMILY, Ops.ReduceSame.Max);
    reduction("reduce_min", Ops.ReduceSame.FAMILY, Ops.ReduceSame.Min);
    reduction("reduce_prod", Ops.ReduceSame.FAMILY, Ops.ReduceSame.Prod);
    // ND4J raises an error for the product of integers.
    RULES.compute(
        "reduce_prod", (_, rule) -> (call, job) -> rule.translate(call, job) && call.x().isR());
    reduction("reduce_mean", Ops.ReduceFloat.FAMILY, Ops.ReduceFloat.Mean);
    reduction("reduce_norm1", Ops.ReduceFloat.FAMILY, Ops.ReduceFloat.Norm1);
    reduction("reduce_norm2", Ops.ReduceFloat.FAMILY, Ops.ReduceFloat.Norm2);
    reduction("reduce_sqnorm", Ops.ReduceFloat.FAMILY, Ops.ReduceFloat.SquaredNorm);
    reduction("reduce_norm_max", Ops.ReduceFloat.FAMILY, Ops.ReduceFloat.NormMax);
    reduction("reduce_variance", Ops.SummaryStats.FAMILY, Ops.SummaryStats.SummaryStatsVariance);
    reduction(
        "reduce_stdev", Ops.SummaryStats.FAMILY, Ops.SummaryStats.SummaryStatsStandardDeviation);

    RULES.put("ismax", NamedOps::isMax);
    softmax("softmax", Ops.Softmax.SoftMax);
    softmax("log_softmax", Ops.Softmax.LogSoftMax);
    activation("elu", Ops.Scalar.ELU, call -> call.real(0, 1));
    activation("lrelu", Ops.Scalar.LeakyRELU, Gradients::leakOf);
    RULES.put("clipbyvalue", NamedOps::clip);
    RULES.put("ClipByValue", NamedOps::clip);
    RULES.put("biasadd", NamedOps::addBias);
    RULES.put("im2col", Im2col::translate);
    Gradients.addRules(RULES);
    Updaters.addRules(RULES);
  }

  private NamedOps() {}

  /** Null for an op that is never served. */
  static Rule ruleFor(String name) {
    return RULES.get(name);
  }

  /** Some named ops raise an error for BFLOAT16. */
  static boolean isIeeeFloat(INDArray x) {
    return x.isR() && x.dataType() != DataType.BFLOAT16;
  }

  private static void arithmetic(String name, int opNum) {
    binary(name, Ops.Pairwise.FAMILY, opNum, x -> !x.isB());
  }

  private static void comparison(String name, int opNum) {
    binary(name, Ops.PairwiseBool.FAMILY, opNum, x -> true);
  }

  private static void binary(String name, int family, int opNum, Predicate<INDArray> takes) {
    RULES.put(
        name,
        (call, job) ->
            broadcasts(call, family)
                && takes.test(call.x())
                && Parity.add(
                    new Call(
                        family, opNum, call.x(), call.y(), call.z(), Job.NO_AXES, Job.NO_PARAMS),
                    job));
  }

  /** ND4J has its own rules for inputs of two types. */
  private static boolean broadcasts(NamedCall call, int family) {
    return call.has(2, 1)
        && call.x().dataType() == call.y().dataType()
        && LegacyCalls.gives(family, call.x().dataType(), call.z().dataType())
        && Shapes.broadcast(call.x().shape(), call.y().shape(), call.z().shape());
  }

  /** The named op takes the ordinate first, and Atan2 second. */
  private static boolean atan2(NamedCall call, Job job) {
    if (!broadcasts(call, Ops.Pairwise.FAMILY) || !call.x().isR()) {
      return false;
    }
    job.pairwise(Ops.Pairwise.Atan2, job.array(call.y()), job.array(call.x()), job.array(call.z()));
    return true;
  }

  private static boolean copy(NamedCall call, Job job, long typeCode) {
    return call.z().dataType().toInt() == typeCode
        && Shapes.match(call.x().shape(), call.z().shape())
        && Parity.add(
            Call.transform(Ops.TransformAny.FAMILY, Ops.TransformAny.Assign, call.x(), call.z()),
            job);
  }

  private static void reduction(String name, int family, int opNum) {
    RULES.put(
        name,
        (call, job) -> {
          int[] axes = call.axes();
          if (axes == null || call.outputs().length != 1) {
            return false;
          }
          INDArray x = call.x();
          DataType type = call.z().dataType();
          int tad = Shapes.axisSet(axes, x.rank());
          boolean typesFit =
              family == Ops.IndexReduce.FAMILY
                  ? !x.isB() && (type == DataType.INT64 || type == DataType.INT32)
                  : type == x.dataType() && LegacyCalls.gives(family, type, type);
          if (!typesFit
              || tad == 0
              || !Shapes.match(x.shape(), ~tad, call.z().shape())
              || !ForeignChain.accepts(family, opNum, Operands.typeOf(x))) {
            return false;
          }
          double[] params =
              family == Ops.SummaryStats.FAMILY ? biasCorrection(call) : Job.NO_PARAMS;
          return Parity.add(new Call(family, opNum, x, null, call.z(), axes, params), job);
        });
  }

  /** Unlike the legacy op's, it is off by default. */
  private static double[] biasCorrection(NamedCall call) {
    boolean[] flags = call.flags();
    boolean corrects = flags.length > 0 ? flags.length > 1 && flags[1] : call.real(1, 0) != 0;
    return new double[] {corrects ? 1 : 0};
  }

  private static boolean isMax(NamedCall call, Job job) {
    return call.has(1, 1)
        && Shapes.match(call.x().shape(), call.z().shape())
        && Parity.add(
            new Call(
                Ops.IsMax.FAMILY,
                Ops.IsMax.IndexMax,
                call.x(),
                null,
                call.z(),
                call.axes(),
                Job.NO_PARAMS),
            job);
  }

  private static void softmax(String name, int opNum) {
    Rule rule =
        unary((call, job, x, z) ->
            job.add(Ops.Softmax.FAMILY, opNum, x, null, z, call.softmaxAxis()));
    RULES.put(name, (call, job) -> rule.translate(call, job) && call.softmaxSpansElements());
  }

  private static void activation(String name, int opNum, ToDoubleFunction<NamedCall> alpha) {
    RULES.put(name, unary((call, job, x, z) -> job.scalar(opNum, x, alpha.applyAsDouble(call), z)));
  }

  private interface Unary {
    void add(NamedCall call, Job job, ForeignArray x, ForeignArray z);
  }

  private static Rule unary(Unary op) {
    return (call, job) -> {
      if (!call.mapsFloats(1, 1)) {
        return false;
      }
      op.add(call, job, job.array(call.x()), job.array(call.z()));
      return true;
    };
  }

  private static boolean clip(NamedCall call, Job job) {
    double[] bounds = call.reals();
    if (!call.mapsFloats(1, 1) || bounds.length != 2 || !(bounds[0] < bounds[1])) {
      return false;
    }
    job.transform(
        Ops.TransformSame.FAMILY,
        Ops.TransformSame.ClipByValue,
        job.array(call.x()),
        job.array(call.z()),
        bounds);
    return true;
  }

  private static boolean addBias(NamedCall call, Job job) {
    if (!call.has(2, 1) || call.x().rank() < 2) {
      return false;
    }
    INDArray x = call.x();
    int channel = call.flags().length > 0 && call.flags()[0] ? 1 : x.rank() - 1;
    if (!x.isR()
        || call.y().dataType() != x.dataType()
        || call.z().dataType() != x.dataType()
        || !Arrays.equals(call.y().shape(), new long[] {x.size(channel)})
        || !Arrays.equals(call.z().shape(), x.shape())) {
      return false;
    }
    job.add(
        Ops.Broadcast.FAMILY,
        Ops.Broadcast.Add,
        job.array(x),
        job.array(call.y()),
        job.array(call.z()),
        new int[] {channel});
    return true;
  }
}
