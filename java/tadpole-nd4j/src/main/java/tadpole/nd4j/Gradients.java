package tadpole.nd4j;

import java.util.Arrays;
import java.util.Map;
import tadpole.ForeignArray;
import tadpole.Ops;

/** The backward passes of the activations. Each takes x and the gradient g of the output. */
final class Gradients {
  /** The params of CompareAndReplace that ask for x > 0. */
  private static final double[] WHERE_POSITIVE = {0, 0, 0, Condition.GREATER};

  private interface Backward {
    void add(NamedCall call, Job job, ForeignArray x, ForeignArray g, ForeignArray z);
  }

  private interface Factor {
    ForeignArray of(NamedCall call, Job job, ForeignArray x);
  }

  private Gradients() {}

  static void addRules(Map<String, NamedOps.Rule> rules) {
    rules.put("tanh_bp", times(Ops.TransformStrict.TanhDerivative));
    rules.put("sigmoid_bp", times(Ops.TransformStrict.SigmoidDerivative));
    rules.put("cube_bp", times(Ops.TransformStrict.CubeDerivative));
    rules.put("selu_bp", times(Ops.TransformStrict.SELUDerivative));
    rules.put("softplus_bp", withoutInfinity(times(Ops.TransformStrict.Sigmoid)));
    rules.put("softsign_bp", times(Ops.TransformStrict.SoftSignDerivative));
    rules.put("hardtanh_bp", times(Ops.TransformStrict.HardTanhDerivative));
    rules.put("hardsigmoid_bp", times(Ops.TransformStrict.HardSigmoidDerivative));
    rules.put(
        "rationaltanh_bp", withoutInfinity(times(Ops.TransformStrict.RationalTanhDerivative)));
    rules.put("rectifiedtanh_bp", rule(Gradients::rectifiedTanh));
    // ND4J holds this alpha in a float, unlike that of elu itself.
    rules.put(
        "elu_bp",
        times((call, job, x) ->
            job.scalar(Ops.Scalar.ELUDerivative, x, (float) call.real(0, 1), null)));
    rules.put("lrelu_bp", times(Gradients::leakySlope));
    // ND4J ignores the cutoff that these two are given.
    rules.put("relu_bp", where((call, job, x) -> above(job, x, 0)));
    rules.put(
        "relu6_bp",
        where((call, job, x) ->
            job.pairwise(
                Ops.Pairwise.Multiply,
                above(job, x, 0),
                above(job, job.scalar(Ops.Scalar.ReverseSubtract, x, 6, null), 0),
                null)));
    NamedOps.Rule softmax = rule(Gradients::softmax);
    // The axis must mean the same in g as in x.
    rules.put(
        "softmax_bp",
        (call, job) ->
            softmax.translate(call, job)
                && call.softmaxSpansElements()
                && Arrays.equals(call.x().shape(), call.y().shape()));
  }

  private static NamedOps.Rule rule(Backward backward) {
    return (call, job) -> {
      if (!call.mapsFloats(2, 1) || !NamedOps.isIeeeFloat(call.x())) {
        return false;
      }
      backward.add(call, job, job.array(call.x()), job.array(call.y()), job.array(call.z()));
      return true;
    };
  }

  /** The slope of lrelu below 0, which ND4J holds in a float. */
  static double leakOf(NamedCall call) {
    return (float) call.real(0, 0.01);
  }

  /** At an infinite x ND4J's formula gives NaN, and tadpole's the limit. */
  private static NamedOps.Rule withoutInfinity(NamedOps.Rule rule) {
    return (call, job) -> {
      job.declineIf(() -> Scans.hasInfinity(call.x()));
      return rule.translate(call, job);
    };
  }

  private static NamedOps.Rule times(int derivative) {
    return times((call, job, x) -> job.transform(Ops.TransformStrict.FAMILY, derivative, x, null));
  }

  private static NamedOps.Rule times(Factor derivative) {
    return rule((call, job, x, g, z) ->
        job.pairwise(Ops.Pairwise.Multiply, derivative.of(call, job, x), g, z));
  }

  private static NamedOps.Rule where(Factor mask) {
    return rule((call, job, x, g, z) -> select(job, mask.of(call, job, x), g, z));
  }

  /** g where the mask is 1, and 0 elsewhere. A product would let a g that is not finite through. */
  private static void select(Job job, ForeignArray mask, ForeignArray g, ForeignArray z) {
    job.pairwise(Ops.Pairwise.CompareAndReplace, mask, g, z, WHERE_POSITIVE);
  }

  private static ForeignArray above(Job job, ForeignArray x, double limit) {
    return job.scalar(Ops.Scalar.Step, x, limit, null);
  }

  /** ND4J gives a NaN the slope 1, as it does 0. */
  private static ForeignArray leakySlope(NamedCall call, Job job, ForeignArray x) {
    ForeignArray numbers = job.scalar(Ops.Scalar.ReplaceNans, x, 0, null);
    return job.scalar(Ops.Scalar.LeakyRELUDerivative, numbers, leakOf(call), null);
  }

  private static void rectifiedTanh(
      NamedCall call, Job job, ForeignArray x, ForeignArray g, ForeignArray z) {
    ForeignArray slope =
        job.transform(Ops.TransformStrict.FAMILY, Ops.TransformStrict.TanhDerivative, x, null);
    select(job, above(job, x, 0), job.pairwise(Ops.Pairwise.Multiply, slope, g, null), z);
  }

  /** s * (g - sum(s * g)), where s = softmax(x). */
  private static void softmax(
      NamedCall call, Job job, ForeignArray x, ForeignArray g, ForeignArray z) {
    int[] axis = call.softmaxAxis();
    ForeignArray s = job.add(Ops.Softmax.FAMILY, Ops.Softmax.SoftMax, x, null, null, axis);
    ForeignArray sums = job.add(Ops.Reduce3.FAMILY, Ops.Reduce3.Dot, s, g, null, axis);
    ForeignArray centred = job.add(Ops.Scalar.FAMILY, Ops.Scalar.Subtract, g, sums, null, axis);
    job.pairwise(Ops.Pairwise.Multiply, s, centred, z);
  }
}
