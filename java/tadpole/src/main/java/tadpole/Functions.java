package tadpole;

/**
 * Functions of each element x of an {@link NDArray}. To work in place, pass the array itself as z.
 * Where an integer array meets a function that needs floats, a new result is FLOAT32 for integers
 * of up to 16 bits, and DOUBLE for wider ones. {@link NativeOps} runs all the others.
 */
public sealed interface Functions permits NDArray {
  /** {@return -x, as a new array} */
  default NDArray neg() {
    return Calls.fresh(Ops.TransformSame.FAMILY, Ops.TransformSame.Neg, self(), null, null, null);
  }

  /** {@return z, set to -x} */
  default NDArray neg(NDArray z) {
    return Calls.into(Ops.TransformSame.FAMILY, Ops.TransformSame.Neg, self(), null, z, null, null);
  }

  /** {@return abs(x), as a new array} */
  default NDArray abs() {
    return Calls.fresh(Ops.TransformSame.FAMILY, Ops.TransformSame.Abs, self(), null, null, null);
  }

  /** {@return z, set to abs(x)} */
  default NDArray abs(NDArray z) {
    return Calls.into(Ops.TransformSame.FAMILY, Ops.TransformSame.Abs, self(), null, z, null, null);
  }

  /** {@return x * x, as a new array} */
  default NDArray square() {
    return Calls.fresh(
        Ops.TransformSame.FAMILY, Ops.TransformSame.Square, self(), null, null, null);
  }

  /** {@return z, set to x * x} */
  default NDArray square(NDArray z) {
    return Calls.into(
        Ops.TransformSame.FAMILY, Ops.TransformSame.Square, self(), null, z, null, null);
  }

  /** {@return floor(x), as a new array} */
  default NDArray floor() {
    return Calls.fresh(Ops.TransformSame.FAMILY, Ops.TransformSame.Floor, self(), null, null, null);
  }

  /** {@return z, set to floor(x)} */
  default NDArray floor(NDArray z) {
    return Calls.into(
        Ops.TransformSame.FAMILY, Ops.TransformSame.Floor, self(), null, z, null, null);
  }

  /** {@return ceil(x), as a new array} */
  default NDArray ceil() {
    return Calls.fresh(
        Ops.TransformSame.FAMILY, Ops.TransformSame.Ceiling, self(), null, null, null);
  }

  /** {@return z, set to ceil(x)} */
  default NDArray ceil(NDArray z) {
    return Calls.into(
        Ops.TransformSame.FAMILY, Ops.TransformSame.Ceiling, self(), null, z, null, null);
  }

  /** {@return round(x), halves away from zero, as a new array} */
  default NDArray round() {
    return Calls.fresh(Ops.TransformSame.FAMILY, Ops.TransformSame.Round, self(), null, null, null);
  }

  /** {@return z, set to round(x), halves away from zero} */
  default NDArray round(NDArray z) {
    return Calls.into(
        Ops.TransformSame.FAMILY, Ops.TransformSame.Round, self(), null, z, null, null);
  }

  /** {@return sqrt(x), as a new array} */
  default NDArray sqrt() {
    return Calls.fresh(
        Ops.TransformFloat.FAMILY, Ops.TransformFloat.Sqrt, self(), null, null, null);
  }

  /** {@return z, set to sqrt(x)} */
  default NDArray sqrt(NDArray z) {
    return Calls.into(
        Ops.TransformFloat.FAMILY, Ops.TransformFloat.Sqrt, self(), null, z, null, null);
  }

  /** {@return exp(x), as a new array} */
  default NDArray exp() {
    return Calls.fresh(
        Ops.TransformStrict.FAMILY, Ops.TransformStrict.Exp, self(), null, null, null);
  }

  /** {@return z, set to exp(x)} */
  default NDArray exp(NDArray z) {
    return Calls.into(
        Ops.TransformStrict.FAMILY, Ops.TransformStrict.Exp, self(), null, z, null, null);
  }

  /** {@return ln(x), as a new array} */
  default NDArray log() {
    return Calls.fresh(
        Ops.TransformStrict.FAMILY, Ops.TransformStrict.Log, self(), null, null, null);
  }

  /** {@return z, set to ln(x)} */
  default NDArray log(NDArray z) {
    return Calls.into(
        Ops.TransformStrict.FAMILY, Ops.TransformStrict.Log, self(), null, z, null, null);
  }

  /** {@return sin(x), as a new array} */
  default NDArray sin() {
    return Calls.fresh(
        Ops.TransformStrict.FAMILY, Ops.TransformStrict.Sin, self(), null, null, null);
  }

  /** {@return z, set to sin(x)} */
  default NDArray sin(NDArray z) {
    return Calls.into(
        Ops.TransformStrict.FAMILY, Ops.TransformStrict.Sin, self(), null, z, null, null);
  }

  /** {@return cos(x), as a new array} */
  default NDArray cos() {
    return Calls.fresh(
        Ops.TransformStrict.FAMILY, Ops.TransformStrict.Cosine, self(), null, null, null);
  }

  /** {@return z, set to cos(x)} */
  default NDArray cos(NDArray z) {
    return Calls.into(
        Ops.TransformStrict.FAMILY, Ops.TransformStrict.Cosine, self(), null, z, null, null);
  }

  /** {@return tanh(x), as a new array} */
  default NDArray tanh() {
    return Calls.fresh(
        Ops.TransformStrict.FAMILY, Ops.TransformStrict.Tanh, self(), null, null, null);
  }

  /** {@return z, set to tanh(x)} */
  default NDArray tanh(NDArray z) {
    return Calls.into(
        Ops.TransformStrict.FAMILY, Ops.TransformStrict.Tanh, self(), null, z, null, null);
  }

  /** {@return 1 / (1 + exp(-x)), as a new array} */
  default NDArray sigmoid() {
    return Calls.fresh(
        Ops.TransformStrict.FAMILY, Ops.TransformStrict.Sigmoid, self(), null, null, null);
  }

  /** {@return z, set to 1 / (1 + exp(-x))} */
  default NDArray sigmoid(NDArray z) {
    return Calls.into(
        Ops.TransformStrict.FAMILY, Ops.TransformStrict.Sigmoid, self(), null, z, null, null);
  }

  /** {@return whether x is NaN, as a new array} */
  default NDArray isNaN() {
    return Calls.fresh(Ops.TransformBool.FAMILY, Ops.TransformBool.IsNan, self(), null, null, null);
  }

  /** {@return z, set to whether x is NaN} */
  default NDArray isNaN(NDArray z) {
    return Calls.into(
        Ops.TransformBool.FAMILY, Ops.TransformBool.IsNan, self(), null, z, null, null);
  }

  /** {@return max(x, 0), as a new array} */
  default NDArray relu() {
    return Calls.fresh(Ops.Scalar.FAMILY, Ops.Scalar.RELU, self(), 0);
  }

  /** {@return z, set to max(x, 0)} */
  default NDArray relu(NDArray z) {
    return Calls.into(Ops.Scalar.FAMILY, Ops.Scalar.RELU, self(), 0, z, null);
  }

  /**
   * {@return x, clamped to [low, high], as a new array} A fractional bound makes integers DOUBLE.
   */
  default NDArray clip(double low, double high) {
    return Calls.fresh(
        Ops.TransformSame.FAMILY,
        Ops.TransformSame.ClipByValue,
        self(),
        null,
        null,
        new double[] {low, high});
  }

  /** {@return z, set to x clamped to [low, high]} */
  default NDArray clip(double low, double high, NDArray z) {
    return NativeOps.execTransformSame(Ops.TransformSame.ClipByValue, self(), z, low, high);
  }

  /** {@return x, clamped to [low, high], as a new array} It makes integers FLOAT32. */
  default NDArray clip(float low, float high) {
    DataType type = self().type().isFloat() ? self().type() : DataType.FLOAT32;
    return NDArray.empty(self().device(), type, self().shape()).filledBy(z -> clip(low, high, z));
  }

  /** {@return x, clamped to [low, high], as a new array} */
  default NDArray clip(long low, long high) {
    return Numbers.fitDoubles(low, high)
        ? clip((double) low, (double) high)
        : self().maximum(low).filledBy(z -> z.minimum(high, z));
  }

  /** {@return z, set to x clamped to [low, high]} */
  default NDArray clip(long low, long high, NDArray z) {
    return Numbers.fitDoubles(low, high)
        ? clip((double) low, (double) high, z)
        : self().maximum(low).closeAfter(raised -> raised.minimum(high, z));
  }

  private NDArray self() {
    return (NDArray) this;
  }
}
