package tadpole.nd4j;

import tadpole.ForeignArray;
import tadpole.Ops;

/**
 * ND4J's precise GELU and its derivative, each as one fused chain. They cube c * x where the
 * published formula has c * x^3, and models trained on ND4J depend on that.
 */
final class PreciseGelu {
  private PreciseGelu() {}

  /** x / 2 * (1 + tanh(sqrt(2 / pi) * (x + (0.044715 x)^3))). */
  static void addValue(Call call, Job job) {
    ForeignArray x = job.array(call.x());
    double scale = Math.sqrt(2 / Math.PI);
    ForeignArray u = cubic(job, x, scale, scale * Math.pow(0.044715, 3));
    job.pairwise(Ops.Pairwise.Multiply, x, gate(job, u), job.array(call.z()));
  }

  /**
   * (1 + tanh(u)) / 2 + (0.398942 x + (0.0535161 x)^3) * tanh'(u), where u = 0.797885 x +
   * (0.0356774 x)^3.
   */
  static void addDerivative(Call call, Job job) {
    ForeignArray x = job.array(call.x());
    ForeignArray u = cubic(job, x, 0.797885, Math.pow(0.0356774, 3));
    ForeignArray slope =
        job.pairwise(
            Ops.Pairwise.Multiply,
            cubic(job, x, 0.398942, Math.pow(0.0535161, 3)),
            strict(job, Ops.TransformStrict.TanhDerivative, u),
            null);
    job.pairwise(Ops.Pairwise.Add, gate(job, u), slope, job.array(call.z()));
  }

  /** a * x + b * x^3. */
  private static ForeignArray cubic(Job job, ForeignArray x, double a, double b) {
    ForeignArray square =
        job.transform(Ops.TransformSame.FAMILY, Ops.TransformSame.Square, x, null);
    return job.pairwise(
        Ops.Pairwise.Multiply, x, strict(job, Ops.TransformStrict.Affine, square, b, a), null);
  }

  /** (1 + tanh(u)) / 2. */
  private static ForeignArray gate(Job job, ForeignArray u) {
    ForeignArray tanh = strict(job, Ops.TransformStrict.Tanh, u);
    return strict(job, Ops.TransformStrict.Affine, tanh, 0.5, 0.5);
  }

  private static ForeignArray strict(Job job, int opNum, ForeignArray x, double... params) {
    return job.transform(Ops.TransformStrict.FAMILY, opNum, x, null, params);
  }
}
