package tadpole.nd4j;

import java.util.Arrays;
import java.util.Map;
import java.util.function.Consumer;
import org.nd4j.linalg.api.buffer.DataType;
import tadpole.ForeignArray;
import tadpole.Ops;

/**
 * DL4J's updaters, each as one fused chain. The inputs are the gradient and the states, and the
 * outputs are the update and the new states, normally in place.
 */
final class Updaters {
  /** Keeps AdaMax's divisor above 0. */
  private static final double TINY = 1e-32;

  private final NamedCall call;
  private final Job job;
  private final ForeignArray g;
  private final ForeignArray update;

  private Updaters(NamedCall call, Job job) {
    this.call = call;
    this.job = job;
    g = job.array(call.x());
    update = job.array(call.z());
  }

  static void addRules(Map<String, NamedOps.Rule> rules) {
    rules.put("sgd_updater", rule(0, 1, Updaters::sgd));
    rules.put("nesterovs_updater", rule(1, 2, Updaters::nesterovs));
    rules.put("ada_grad_updater", rule(1, 2, Updaters::adaGrad));
    rules.put("rms_prop_updater", rule(1, 3, Updaters::rmsProp));
    rules.put("ada_delta_updater", rule(2, 2, Updaters::adaDelta));
    rules.put("adam_updater", rule(2, 4, Updaters::adam));
    rules.put("ada_max_updater", rule(2, 4, Updaters::adaMax));
    rules.put("nadam_updater", rule(2, 4, Updaters::nadam));
    rules.put("adabelief_updater", rule(2, 4, Updaters::adaBelief));
    rules.put("ams_grad_updater", rule(3, 4, Updaters::amsGrad));
  }

  /** 16-bit floats are declined: each step would round, and lose a small epsilon. */
  private static NamedOps.Rule rule(int states, int settings, Consumer<Updaters> steps) {
    return (call, job) -> {
      if (!call.mapsFloats(1 + states, 1 + states)
          || call.reals().length != settings
          || call.x().dataType().width() < Float.BYTES
          || !writesOnlyOwnInputs(call)) {
        return false;
      }
      steps.accept(new Updaters(call, job));
      return true;
    };
  }

  /** The steps run in order, so no output may land on another's input before that is read. */
  private static boolean writesOnlyOwnInputs(NamedCall call) {
    long[] starts = new long[call.inputs().length];
    Arrays.setAll(starts, k -> Operands.addressOf(call.inputs()[k]));
    for (int output = 0; output < starts.length; output++) {
      long start = Operands.addressOf(call.outputs()[output]);
      for (int input = 0; input < starts.length; input++) {
        if (input != output && starts[input] == start) {
          return false;
        }
      }
    }
    return true;
  }

  /** Settings: rate. */
  private void sgd() {
    job.scalar(Ops.Scalar.Multiply, g, setting(0), update);
  }

  /** Settings: rate, momentum. */
  private void nesterovs() {
    ForeignArray carried = scaled(state(1), setting(1));
    ForeignArray velocity = axpy(-setting(0), g, carried, newState(1));
    axpy(-setting(1) - 1, velocity, carried, update);
  }

  /** Settings: rate, epsilon. */
  private void adaGrad() {
    ForeignArray squares = job.pairwise(Ops.Pairwise.Add, state(1), squared(g), newState(1));
    divideByRoot(scaled(g, setting(0)), squares, setting(1));
  }

  /** Settings: rate, decay, epsilon. */
  private void rmsProp() {
    ForeignArray v = average(1, setting(1), squared(g));
    divideByRoot(scaled(g, setting(0)), v, setting(2));
  }

  /** Settings: decay, epsilon. States: the mean squares of gradients and of updates. */
  private void adaDelta() {
    ForeignArray v = average(1, setting(0), squared(g));
    ForeignArray ratio =
        job.pairwise(
            Ops.Pairwise.Divide,
            root(plus(state(2), setting(1), null)),
            root(plus(v, setting(1), null)),
            null);
    average(2, setting(0), squared(job.pairwise(Ops.Pairwise.Multiply, g, ratio, update)));
  }

  /** Settings, here and below: rate, beta 1, beta 2, epsilon. States: v, then m. */
  private void adam() {
    ForeignArray m = average(2, setting(1), g);
    ForeignArray v = average(1, setting(2), squared(g));
    divideByRoot(scaled(m, correctedRate(Math.sqrt(bias(2)))), v, setting(3));
  }

  private void adaMax() {
    ForeignArray m = average(2, setting(1), g);
    ForeignArray size = job.transform(Ops.TransformSame.FAMILY, Ops.TransformSame.Abs, g, null);
    ForeignArray largest = larger(scaled(state(1), setting(2)), size, null);
    job.pairwise(
        Ops.Pairwise.Divide, scaled(m, correctedRate(1)), plus(largest, TINY, newState(1)), update);
  }

  private void nadam() {
    ForeignArray m = average(2, setting(1), g);
    ForeignArray v = average(1, setting(2), squared(g));
    ForeignArray ahead = axpy(setting(1), m, scaled(g, 1 - setting(1)), null);
    divideByRoot(scaled(ahead, setting(0) / bias(1)), v, setting(3));
  }

  private void adaBelief() {
    ForeignArray m = average(2, setting(1), g);
    ForeignArray surprise = job.pairwise(Ops.Pairwise.SquaredSubtract, g, m, null);
    ForeignArray v =
        plus(
            axpy(setting(2), state(1), scaled(surprise, 1 - setting(2)), null),
            setting(3),
            newState(1));
    divideByRoot(scaled(m, correctedRate(Math.sqrt(bias(2)))), v, setting(3));
  }

  /** The third state is the largest v so far. */
  private void amsGrad() {
    ForeignArray m = average(2, setting(1), g);
    ForeignArray v = average(1, setting(2), squared(g));
    ForeignArray largest = larger(state(3), v, newState(3));
    divideByRoot(scaled(m, correctedRate(Math.sqrt(bias(2)))), largest, setting(3));
  }

  /** In the arrays' type, as ND4J has it: 1 - 0.999f is not 0.001. */
  private double setting(int index) {
    double value = call.reals()[index];
    return call.x().dataType() == DataType.FLOAT ? (float) value : value;
  }

  /** 1 - beta^(t + 1), in iteration t. */
  private double bias(int beta) {
    long iteration = call.integers().length > 0 ? call.integers()[0] : 0;
    return 1 - Math.pow(setting(beta), iteration + 1.0);
  }

  /** ND4J falls back on epsilon where the rate comes out as 0 or is not finite. */
  private double correctedRate(double factor) {
    double rate = setting(0) * factor / bias(1);
    return rate == 0 || !Double.isFinite(rate) ? setting(3) : rate;
  }

  private ForeignArray state(int index) {
    return job.array(call.inputs()[index]);
  }

  private ForeignArray newState(int index) {
    return job.array(call.outputs()[index]);
  }

  /** Sets a state to decay * state + (1 - decay) * value. */
  private ForeignArray average(int index, double decay, ForeignArray value) {
    return axpy(decay, state(index), scaled(value, 1 - decay), newState(index));
  }

  /** Sets the update to x / (sqrt(v) + epsilon). */
  private void divideByRoot(ForeignArray x, ForeignArray v, double epsilon) {
    job.pairwise(Ops.Pairwise.Divide, x, plus(root(v), epsilon, null), update);
  }

  /** ND4J's maximum, which is y where x is NaN. */
  private ForeignArray larger(ForeignArray x, ForeignArray y, ForeignArray z) {
    return job.pairwise(
        Ops.Pairwise.MaxPairwise, job.pairwise(Ops.Pairwise.ReplaceNans, x, y, null), y, z);
  }

  private ForeignArray axpy(double a, ForeignArray x, ForeignArray y, ForeignArray z) {
    return job.pairwise(Ops.Pairwise.Axpy, x, y, z, a);
  }

  private ForeignArray plus(ForeignArray x, double y, ForeignArray z) {
    return job.scalar(Ops.Scalar.Add, x, y, z);
  }

  private ForeignArray scaled(ForeignArray x, double factor) {
    return job.scalar(Ops.Scalar.Multiply, x, factor, null);
  }

  private ForeignArray squared(ForeignArray x) {
    return job.transform(Ops.TransformSame.FAMILY, Ops.TransformSame.Square, x, null);
  }

  private ForeignArray root(ForeignArray x) {
    return job.transform(Ops.TransformFloat.FAMILY, Ops.TransformFloat.Sqrt, x, null);
  }
}
