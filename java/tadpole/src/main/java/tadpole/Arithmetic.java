package tadpole;

import static java.util.Objects.requireNonNull;

/**
 * An {@link NDArray}'s arithmetic and comparisons. Arrays broadcast NumPy style, and any output may
 * be this array.
 *
 * <p>A new result has the type that the operands promote to, or BOOL for a comparison. A number
 * leaves the array's type as it is, except that an integer array's result is FLOAT32 with a float,
 * and DOUBLE with a double. Integers wrap, and divide as in Java, with 0 for a division by 0.
 */
public sealed interface Arithmetic permits NDArray {
  /** {@return this + y, as a new array} */
  default NDArray add(NDArray y) {
    return Calls.fresh(
        Ops.Pairwise.FAMILY, Ops.Pairwise.Add, self(), requireNonNull(y), null, null);
  }

  /** {@return z, set to this + y} */
  default NDArray add(NDArray y, NDArray z) {
    return Calls.into(
        Ops.Pairwise.FAMILY, Ops.Pairwise.Add, self(), requireNonNull(y), z, null, null);
  }

  /** {@return this array, set to this + y} */
  default NDArray addi(NDArray y) {
    return add(y, self());
  }

  /** {@return this + y, as a new array} */
  default NDArray add(double y) {
    return Calls.fresh(Ops.Scalar.FAMILY, Ops.Scalar.Add, self(), y);
  }

  /** {@return this + y, as a new array} */
  default NDArray add(float y) {
    return Calls.fresh(Ops.Scalar.FAMILY, Ops.Scalar.Add, self(), y);
  }

  /** {@return z, set to this + y} */
  default NDArray add(double y, NDArray z) {
    return Calls.into(Ops.Scalar.FAMILY, Ops.Scalar.Add, self(), y, z, null);
  }

  /** {@return this array, set to this + y} */
  default NDArray addi(double y) {
    return add(y, self());
  }

  /** {@return this + y, as a new array} */
  default NDArray add(long y) {
    return Calls.fresh(Ops.Scalar.FAMILY, Ops.Scalar.Add, self(), y);
  }

  /** {@return z, set to this + y} */
  default NDArray add(long y, NDArray z) {
    return Calls.into(Ops.Scalar.FAMILY, Ops.Scalar.Add, self(), y, z, null);
  }

  /** {@return this array, set to this + y} */
  default NDArray addi(long y) {
    return add(y, self());
  }

  /** {@return this - y, as a new array} */
  default NDArray sub(NDArray y) {
    return Calls.fresh(
        Ops.Pairwise.FAMILY, Ops.Pairwise.Subtract, self(), requireNonNull(y), null, null);
  }

  /** {@return z, set to this - y} */
  default NDArray sub(NDArray y, NDArray z) {
    return Calls.into(
        Ops.Pairwise.FAMILY, Ops.Pairwise.Subtract, self(), requireNonNull(y), z, null, null);
  }

  /** {@return this array, set to this - y} */
  default NDArray subi(NDArray y) {
    return sub(y, self());
  }

  /** {@return this - y, as a new array} */
  default NDArray sub(double y) {
    return Calls.fresh(Ops.Scalar.FAMILY, Ops.Scalar.Subtract, self(), y);
  }

  /** {@return this - y, as a new array} */
  default NDArray sub(float y) {
    return Calls.fresh(Ops.Scalar.FAMILY, Ops.Scalar.Subtract, self(), y);
  }

  /** {@return z, set to this - y} */
  default NDArray sub(double y, NDArray z) {
    return Calls.into(Ops.Scalar.FAMILY, Ops.Scalar.Subtract, self(), y, z, null);
  }

  /** {@return this array, set to this - y} */
  default NDArray subi(double y) {
    return sub(y, self());
  }

  /** {@return this - y, as a new array} */
  default NDArray sub(long y) {
    return Calls.fresh(Ops.Scalar.FAMILY, Ops.Scalar.Subtract, self(), y);
  }

  /** {@return z, set to this - y} */
  default NDArray sub(long y, NDArray z) {
    return Calls.into(Ops.Scalar.FAMILY, Ops.Scalar.Subtract, self(), y, z, null);
  }

  /** {@return this array, set to this - y} */
  default NDArray subi(long y) {
    return sub(y, self());
  }

  /** {@return this * y, as a new array} */
  default NDArray mul(NDArray y) {
    return Calls.fresh(
        Ops.Pairwise.FAMILY, Ops.Pairwise.Multiply, self(), requireNonNull(y), null, null);
  }

  /** {@return z, set to this * y} */
  default NDArray mul(NDArray y, NDArray z) {
    return Calls.into(
        Ops.Pairwise.FAMILY, Ops.Pairwise.Multiply, self(), requireNonNull(y), z, null, null);
  }

  /** {@return this array, set to this * y} */
  default NDArray muli(NDArray y) {
    return mul(y, self());
  }

  /** {@return this * y, as a new array} */
  default NDArray mul(double y) {
    return Calls.fresh(Ops.Scalar.FAMILY, Ops.Scalar.Multiply, self(), y);
  }

  /** {@return this * y, as a new array} */
  default NDArray mul(float y) {
    return Calls.fresh(Ops.Scalar.FAMILY, Ops.Scalar.Multiply, self(), y);
  }

  /** {@return z, set to this * y} */
  default NDArray mul(double y, NDArray z) {
    return Calls.into(Ops.Scalar.FAMILY, Ops.Scalar.Multiply, self(), y, z, null);
  }

  /** {@return this array, set to this * y} */
  default NDArray muli(double y) {
    return mul(y, self());
  }

  /** {@return this * y, as a new array} */
  default NDArray mul(long y) {
    return Calls.fresh(Ops.Scalar.FAMILY, Ops.Scalar.Multiply, self(), y);
  }

  /** {@return z, set to this * y} */
  default NDArray mul(long y, NDArray z) {
    return Calls.into(Ops.Scalar.FAMILY, Ops.Scalar.Multiply, self(), y, z, null);
  }

  /** {@return this array, set to this * y} */
  default NDArray muli(long y) {
    return mul(y, self());
  }

  /** {@return this / y, as a new array} */
  default NDArray div(NDArray y) {
    return Calls.fresh(
        Ops.Pairwise.FAMILY, Ops.Pairwise.Divide, self(), requireNonNull(y), null, null);
  }

  /** {@return z, set to this / y} */
  default NDArray div(NDArray y, NDArray z) {
    return Calls.into(
        Ops.Pairwise.FAMILY, Ops.Pairwise.Divide, self(), requireNonNull(y), z, null, null);
  }

  /** {@return this array, set to this / y} */
  default NDArray divi(NDArray y) {
    return div(y, self());
  }

  /** {@return this / y, as a new array} */
  default NDArray div(double y) {
    return Calls.fresh(Ops.Scalar.FAMILY, Ops.Scalar.Divide, self(), y);
  }

  /** {@return this / y, as a new array} */
  default NDArray div(float y) {
    return Calls.fresh(Ops.Scalar.FAMILY, Ops.Scalar.Divide, self(), y);
  }

  /** {@return z, set to this / y} */
  default NDArray div(double y, NDArray z) {
    return Calls.into(Ops.Scalar.FAMILY, Ops.Scalar.Divide, self(), y, z, null);
  }

  /** {@return this array, set to this / y} */
  default NDArray divi(double y) {
    return div(y, self());
  }

  /** {@return this / y, as a new array} */
  default NDArray div(long y) {
    return Calls.fresh(Ops.Scalar.FAMILY, Ops.Scalar.Divide, self(), y);
  }

  /** {@return z, set to this / y} */
  default NDArray div(long y, NDArray z) {
    return Calls.into(Ops.Scalar.FAMILY, Ops.Scalar.Divide, self(), y, z, null);
  }

  /** {@return this array, set to this / y} */
  default NDArray divi(long y) {
    return div(y, self());
  }

  /** {@return this to the power y, as a new array} */
  default NDArray pow(NDArray y) {
    return Calls.fresh(
        Ops.Pairwise.FAMILY, Ops.Pairwise.Pow, self(), requireNonNull(y), null, null);
  }

  /** {@return z, set to this to the power y} */
  default NDArray pow(NDArray y, NDArray z) {
    return Calls.into(
        Ops.Pairwise.FAMILY, Ops.Pairwise.Pow, self(), requireNonNull(y), z, null, null);
  }

  /** {@return this to the power y, as a new array} */
  default NDArray pow(double y) {
    return Calls.fresh(Ops.Scalar.FAMILY, Ops.Scalar.Pow, self(), y);
  }

  /** {@return this to the power y, as a new array} */
  default NDArray pow(float y) {
    return Calls.fresh(Ops.Scalar.FAMILY, Ops.Scalar.Pow, self(), y);
  }

  /** {@return z, set to this to the power y} */
  default NDArray pow(double y, NDArray z) {
    return Calls.into(Ops.Scalar.FAMILY, Ops.Scalar.Pow, self(), y, z, null);
  }

  /** {@return this to the power y, as a new array} */
  default NDArray pow(long y) {
    return Calls.fresh(Ops.Scalar.FAMILY, Ops.Scalar.Pow, self(), y);
  }

  /** {@return z, set to this to the power y} */
  default NDArray pow(long y, NDArray z) {
    return Calls.into(Ops.Scalar.FAMILY, Ops.Scalar.Pow, self(), y, z, null);
  }

  /** {@return the larger of this and y, as a new array} */
  default NDArray maximum(NDArray y) {
    return Calls.fresh(
        Ops.Pairwise.FAMILY, Ops.Pairwise.MaxPairwise, self(), requireNonNull(y), null, null);
  }

  /** {@return z, set to the larger of this and y} */
  default NDArray maximum(NDArray y, NDArray z) {
    return Calls.into(
        Ops.Pairwise.FAMILY, Ops.Pairwise.MaxPairwise, self(), requireNonNull(y), z, null, null);
  }

  /** {@return the larger of this and y, as a new array} */
  default NDArray maximum(double y) {
    return Calls.fresh(Ops.Scalar.FAMILY, Ops.Scalar.MaxPairwise, self(), y);
  }

  /** {@return the larger of this and y, as a new array} */
  default NDArray maximum(float y) {
    return Calls.fresh(Ops.Scalar.FAMILY, Ops.Scalar.MaxPairwise, self(), y);
  }

  /** {@return z, set to the larger of this and y} */
  default NDArray maximum(double y, NDArray z) {
    return Calls.into(Ops.Scalar.FAMILY, Ops.Scalar.MaxPairwise, self(), y, z, null);
  }

  /** {@return the larger of this and y, as a new array} */
  default NDArray maximum(long y) {
    return Calls.fresh(Ops.Scalar.FAMILY, Ops.Scalar.MaxPairwise, self(), y);
  }

  /** {@return z, set to the larger of this and y} */
  default NDArray maximum(long y, NDArray z) {
    return Calls.into(Ops.Scalar.FAMILY, Ops.Scalar.MaxPairwise, self(), y, z, null);
  }

  /** {@return the smaller of this and y, as a new array} */
  default NDArray minimum(NDArray y) {
    return Calls.fresh(
        Ops.Pairwise.FAMILY, Ops.Pairwise.MinPairwise, self(), requireNonNull(y), null, null);
  }

  /** {@return z, set to the smaller of this and y} */
  default NDArray minimum(NDArray y, NDArray z) {
    return Calls.into(
        Ops.Pairwise.FAMILY, Ops.Pairwise.MinPairwise, self(), requireNonNull(y), z, null, null);
  }

  /** {@return the smaller of this and y, as a new array} */
  default NDArray minimum(double y) {
    return Calls.fresh(Ops.Scalar.FAMILY, Ops.Scalar.MinPairwise, self(), y);
  }

  /** {@return the smaller of this and y, as a new array} */
  default NDArray minimum(float y) {
    return Calls.fresh(Ops.Scalar.FAMILY, Ops.Scalar.MinPairwise, self(), y);
  }

  /** {@return z, set to the smaller of this and y} */
  default NDArray minimum(double y, NDArray z) {
    return Calls.into(Ops.Scalar.FAMILY, Ops.Scalar.MinPairwise, self(), y, z, null);
  }

  /** {@return the smaller of this and y, as a new array} */
  default NDArray minimum(long y) {
    return Calls.fresh(Ops.Scalar.FAMILY, Ops.Scalar.MinPairwise, self(), y);
  }

  /** {@return z, set to the smaller of this and y} */
  default NDArray minimum(long y, NDArray z) {
    return Calls.into(Ops.Scalar.FAMILY, Ops.Scalar.MinPairwise, self(), y, z, null);
  }

  /** {@return this &gt; y, as a new array} */
  default NDArray gt(NDArray y) {
    return Calls.fresh(
        Ops.PairwiseBool.FAMILY,
        Ops.PairwiseBool.GreaterThan,
        self(),
        requireNonNull(y),
        null,
        null);
  }

  /** {@return z, set to this &gt; y} */
  default NDArray gt(NDArray y, NDArray z) {
    return Calls.into(
        Ops.PairwiseBool.FAMILY,
        Ops.PairwiseBool.GreaterThan,
        self(),
        requireNonNull(y),
        z,
        null,
        null);
  }

  /** {@return this &gt; y, as a new array} */
  default NDArray gt(double y) {
    return Calls.fresh(Ops.ScalarBool.FAMILY, Ops.ScalarBool.GreaterThan, self(), y);
  }

  /** {@return z, set to this &gt; y} */
  default NDArray gt(double y, NDArray z) {
    return Calls.into(Ops.ScalarBool.FAMILY, Ops.ScalarBool.GreaterThan, self(), y, z, null);
  }

  /** {@return this &gt; y, as a new array} */
  default NDArray gt(long y) {
    return Calls.fresh(Ops.ScalarBool.FAMILY, Ops.ScalarBool.GreaterThan, self(), y);
  }

  /** {@return z, set to this &gt; y} */
  default NDArray gt(long y, NDArray z) {
    return Calls.into(Ops.ScalarBool.FAMILY, Ops.ScalarBool.GreaterThan, self(), y, z, null);
  }

  /** {@return this &ge; y, as a new array} */
  default NDArray gte(NDArray y) {
    return Calls.fresh(
        Ops.PairwiseBool.FAMILY,
        Ops.PairwiseBool.GreaterThanOrEqual,
        self(),
        requireNonNull(y),
        null,
        null);
  }

  /** {@return z, set to this &ge; y} */
  default NDArray gte(NDArray y, NDArray z) {
    return Calls.into(
        Ops.PairwiseBool.FAMILY,
        Ops.PairwiseBool.GreaterThanOrEqual,
        self(),
        requireNonNull(y),
        z,
        null,
        null);
  }

  /** {@return this &ge; y, as a new array} */
  default NDArray gte(double y) {
    return Calls.fresh(Ops.ScalarBool.FAMILY, Ops.ScalarBool.GreaterThanOrEqual, self(), y);
  }

  /** {@return z, set to this &ge; y} */
  default NDArray gte(double y, NDArray z) {
    return Calls.into(Ops.ScalarBool.FAMILY, Ops.ScalarBool.GreaterThanOrEqual, self(), y, z, null);
  }

  /** {@return this &ge; y, as a new array} */
  default NDArray gte(long y) {
    return Calls.fresh(Ops.ScalarBool.FAMILY, Ops.ScalarBool.GreaterThanOrEqual, self(), y);
  }

  /** {@return z, set to this &ge; y} */
  default NDArray gte(long y, NDArray z) {
    return Calls.into(Ops.ScalarBool.FAMILY, Ops.ScalarBool.GreaterThanOrEqual, self(), y, z, null);
  }

  /** {@return this &lt; y, as a new array} */
  default NDArray lt(NDArray y) {
    return Calls.fresh(
        Ops.PairwiseBool.FAMILY, Ops.PairwiseBool.LessThan, self(), requireNonNull(y), null, null);
  }

  /** {@return z, set to this &lt; y} */
  default NDArray lt(NDArray y, NDArray z) {
    return Calls.into(
        Ops.PairwiseBool.FAMILY,
        Ops.PairwiseBool.LessThan,
        self(),
        requireNonNull(y),
        z,
        null,
        null);
  }

  /** {@return this &lt; y, as a new array} */
  default NDArray lt(double y) {
    return Calls.fresh(Ops.ScalarBool.FAMILY, Ops.ScalarBool.LessThan, self(), y);
  }

  /** {@return z, set to this &lt; y} */
  default NDArray lt(double y, NDArray z) {
    return Calls.into(Ops.ScalarBool.FAMILY, Ops.ScalarBool.LessThan, self(), y, z, null);
  }

  /** {@return this &lt; y, as a new array} */
  default NDArray lt(long y) {
    return Calls.fresh(Ops.ScalarBool.FAMILY, Ops.ScalarBool.LessThan, self(), y);
  }

  /** {@return z, set to this &lt; y} */
  default NDArray lt(long y, NDArray z) {
    return Calls.into(Ops.ScalarBool.FAMILY, Ops.ScalarBool.LessThan, self(), y, z, null);
  }

  /** {@return this &le; y, as a new array} */
  default NDArray lte(NDArray y) {
    return Calls.fresh(
        Ops.PairwiseBool.FAMILY,
        Ops.PairwiseBool.LessThanOrEqual,
        self(),
        requireNonNull(y),
        null,
        null);
  }

  /** {@return z, set to this &le; y} */
  default NDArray lte(NDArray y, NDArray z) {
    return Calls.into(
        Ops.PairwiseBool.FAMILY,
        Ops.PairwiseBool.LessThanOrEqual,
        self(),
        requireNonNull(y),
        z,
        null,
        null);
  }

  /** {@return this &le; y, as a new array} */
  default NDArray lte(double y) {
    return Calls.fresh(Ops.ScalarBool.FAMILY, Ops.ScalarBool.LessThanOrEqual, self(), y);
  }

  /** {@return z, set to this &le; y} */
  default NDArray lte(double y, NDArray z) {
    return Calls.into(Ops.ScalarBool.FAMILY, Ops.ScalarBool.LessThanOrEqual, self(), y, z, null);
  }

  /** {@return this &le; y, as a new array} */
  default NDArray lte(long y) {
    return Calls.fresh(Ops.ScalarBool.FAMILY, Ops.ScalarBool.LessThanOrEqual, self(), y);
  }

  /** {@return z, set to this &le; y} */
  default NDArray lte(long y, NDArray z) {
    return Calls.into(Ops.ScalarBool.FAMILY, Ops.ScalarBool.LessThanOrEqual, self(), y, z, null);
  }

  /** {@return this == y, as a new array} */
  default NDArray eq(NDArray y) {
    return Calls.fresh(
        Ops.PairwiseBool.FAMILY, Ops.PairwiseBool.EqualTo, self(), requireNonNull(y), null, null);
  }

  /** {@return z, set to this == y} */
  default NDArray eq(NDArray y, NDArray z) {
    return Calls.into(
        Ops.PairwiseBool.FAMILY,
        Ops.PairwiseBool.EqualTo,
        self(),
        requireNonNull(y),
        z,
        null,
        null);
  }

  /** {@return this == y, as a new array} */
  default NDArray eq(double y) {
    return Calls.fresh(Ops.ScalarBool.FAMILY, Ops.ScalarBool.EqualTo, self(), y);
  }

  /** {@return z, set to this == y} */
  default NDArray eq(double y, NDArray z) {
    return Calls.into(Ops.ScalarBool.FAMILY, Ops.ScalarBool.EqualTo, self(), y, z, null);
  }

  /** {@return this == y, as a new array} */
  default NDArray eq(long y) {
    return Calls.fresh(Ops.ScalarBool.FAMILY, Ops.ScalarBool.EqualTo, self(), y);
  }

  /** {@return z, set to this == y} */
  default NDArray eq(long y, NDArray z) {
    return Calls.into(Ops.ScalarBool.FAMILY, Ops.ScalarBool.EqualTo, self(), y, z, null);
  }

  /** {@return this != y, as a new array} */
  default NDArray neq(NDArray y) {
    return Calls.fresh(
        Ops.PairwiseBool.FAMILY,
        Ops.PairwiseBool.NotEqualTo,
        self(),
        requireNonNull(y),
        null,
        null);
  }

  /** {@return z, set to this != y} */
  default NDArray neq(NDArray y, NDArray z) {
    return Calls.into(
        Ops.PairwiseBool.FAMILY,
        Ops.PairwiseBool.NotEqualTo,
        self(),
        requireNonNull(y),
        z,
        null,
        null);
  }

  /** {@return this != y, as a new array} */
  default NDArray neq(double y) {
    return Calls.fresh(Ops.ScalarBool.FAMILY, Ops.ScalarBool.NotEqualTo, self(), y);
  }

  /** {@return z, set to this != y} */
  default NDArray neq(double y, NDArray z) {
    return Calls.into(Ops.ScalarBool.FAMILY, Ops.ScalarBool.NotEqualTo, self(), y, z, null);
  }

  /** {@return this != y, as a new array} */
  default NDArray neq(long y) {
    return Calls.fresh(Ops.ScalarBool.FAMILY, Ops.ScalarBool.NotEqualTo, self(), y);
  }

  /** {@return z, set to this != y} */
  default NDArray neq(long y, NDArray z) {
    return Calls.into(Ops.ScalarBool.FAMILY, Ops.ScalarBool.NotEqualTo, self(), y, z, null);
  }

  private NDArray self() {
    return (NDArray) this;
  }
}
