package tadpole;

import java.util.List;
import java.util.stream.Stream;

/**
 * An argument of a {@link Chain}, or the result of an op. Arrays broadcast NumPy style, and results
 * have the types of {@link NDArray}'s. A reduction keeps its axes, with extent 1; with no
 * dimensions it takes all.
 */
public final class Expression {
  private static final long[] NO_DIMENSIONS = {};

  final ChainBuilder builder;
  final Operand operand;
  private final boolean isNumber;

  Expression(ChainBuilder builder, Operand operand, boolean isNumber) {
    this.builder = builder;
    this.operand = operand;
    this.isNumber = isNumber;
  }

  /** Sets the elements of this array. Ops that follow see the new ones. */
  public void assign(Expression source) {
    if (operand.kind() != Operand.ARRAY) {
      throw new IllegalArgumentException("only an array of the chain can be assigned to");
    }
    cast(source, this);
  }

  /** {@return the result of any op of {@link Ops} with one output, on this and further inputs} */
  public Expression apply(
      int family, int op, List<Expression> others, long[] dimensions, double... params) {
    List<Expression> inputs = Stream.concat(Stream.of(this), others.stream()).toList();
    Expression result = builder.temporary(0, inputs.stream().allMatch(input -> input.isNumber));
    builder.call(family, op, inputs, List.of(result), dimensions, params);
    return result;
  }

  /** {@return this, converted as {@link NDArray#astype} does} */
  public Expression astype(DataType type) {
    return cast(this, builder.temporary(type.code, isNumber));
  }

  /** {@return this, raised to at least low and lowered to at most high} */
  public Expression clip(double low, double high) {
    return apply(
        Ops.TransformSame.FAMILY,
        Ops.TransformSame.ClipByValue,
        List.of(),
        NO_DIMENSIONS,
        low,
        high);
  }

  /** {@return this, raised to at least low and lowered to at most high} */
  public Expression clip(float low, float high) {
    // The product changes no value, and makes integers FLOAT32.
    return mul(1f).clip((double) low, (double) high);
  }

  /** {@return this, raised to at least low and lowered to at most high} */
  public Expression clip(long low, long high) {
    return Numbers.fitDoubles(low, high)
        ? clip((double) low, (double) high)
        : maximum(low).minimum(high);
  }

  /** {@return x where this is not 0, and y elsewhere} */
  public Expression where(Expression x, Expression y) {
    return apply(Ops.Field.FAMILY, Ops.Field.Where, List.of(x, y), NO_DIMENSIONS);
  }

  /** {@return the sums of this * y along dimensions} */
  public Expression dot(Expression y, long... dimensions) {
    return apply(Ops.Reduce3.FAMILY, Ops.Reduce3.Dot, List.of(y), dimensions);
  }

  /** {@return this + y} */
  public Expression add(Expression y) {
    return compute(y, Ops.Pairwise.Add, Ops.Scalar.Add, Ops.Scalar.Add);
  }

  /** {@return this + y} */
  public Expression add(double y) {
    return add(builder.constant(y));
  }

  /** {@return this + y} */
  public Expression add(float y) {
    return add(literal(y));
  }

  /** {@return this + y} */
  public Expression add(long y) {
    return add(builder.constant(y));
  }

  /** {@return this - y} */
  public Expression sub(Expression y) {
    return compute(y, Ops.Pairwise.Subtract, Ops.Scalar.Subtract, Ops.Scalar.ReverseSubtract);
  }

  /** {@return this - y} */
  public Expression sub(double y) {
    return sub(builder.constant(y));
  }

  /** {@return this - y} */
  public Expression sub(float y) {
    return sub(literal(y));
  }

  /** {@return this - y} */
  public Expression sub(long y) {
    return sub(builder.constant(y));
  }

  /** {@return this * y} */
  public Expression mul(Expression y) {
    return compute(y, Ops.Pairwise.Multiply, Ops.Scalar.Multiply, Ops.Scalar.Multiply);
  }

  /** {@return this * y} */
  public Expression mul(double y) {
    return mul(builder.constant(y));
  }

  /** {@return this * y} */
  public Expression mul(float y) {
    return mul(literal(y));
  }

  /** {@return this * y} */
  public Expression mul(long y) {
    return mul(builder.constant(y));
  }

  /** {@return this / y} */
  public Expression div(Expression y) {
    return compute(y, Ops.Pairwise.Divide, Ops.Scalar.Divide, Ops.Scalar.ReverseDivide);
  }

  /** {@return this / y} */
  public Expression div(double y) {
    return div(builder.constant(y));
  }

  /** {@return this / y} */
  public Expression div(float y) {
    return div(literal(y));
  }

  /** {@return this / y} */
  public Expression div(long y) {
    return div(builder.constant(y));
  }

  /** {@return this to the power y} */
  public Expression pow(Expression y) {
    return compute(y, Ops.Pairwise.Pow, Ops.Scalar.Pow, Ops.Scalar.ReversePow);
  }

  /** {@return this to the power y} */
  public Expression pow(double y) {
    return pow(builder.constant(y));
  }

  /** {@return this to the power y} */
  public Expression pow(float y) {
    return pow(literal(y));
  }

  /** {@return this to the power y} */
  public Expression pow(long y) {
    return pow(builder.constant(y));
  }

  /** {@return the larger of this and y} */
  public Expression maximum(Expression y) {
    return compute(y, Ops.Pairwise.MaxPairwise, Ops.Scalar.MaxPairwise, Ops.Scalar.MaxPairwise);
  }

  /** {@return the larger of this and y} */
  public Expression maximum(double y) {
    return maximum(builder.constant(y));
  }

  /** {@return the larger of this and y} */
  public Expression maximum(float y) {
    return maximum(literal(y));
  }

  /** {@return the larger of this and y} */
  public Expression maximum(long y) {
    return maximum(builder.constant(y));
  }

  /** {@return the smaller of this and y} */
  public Expression minimum(Expression y) {
    return compute(y, Ops.Pairwise.MinPairwise, Ops.Scalar.MinPairwise, Ops.Scalar.MinPairwise);
  }

  /** {@return the smaller of this and y} */
  public Expression minimum(double y) {
    return minimum(builder.constant(y));
  }

  /** {@return the smaller of this and y} */
  public Expression minimum(float y) {
    return minimum(literal(y));
  }

  /** {@return the smaller of this and y} */
  public Expression minimum(long y) {
    return minimum(builder.constant(y));
  }

  /** {@return this &gt; y} */
  public Expression gt(Expression y) {
    return compare(y, Ops.ScalarBool.GreaterThan, Ops.ScalarBool.LessThan);
  }

  /** {@return this &gt; y} */
  public Expression gt(double y) {
    return gt(builder.constant(y));
  }

  /** {@return this &gt; y} */
  public Expression gt(long y) {
    return gt(builder.constant(y));
  }

  /** {@return this &lt; y} */
  public Expression lt(Expression y) {
    return compare(y, Ops.ScalarBool.LessThan, Ops.ScalarBool.GreaterThan);
  }

  /** {@return this &lt; y} */
  public Expression lt(double y) {
    return lt(builder.constant(y));
  }

  /** {@return this &lt; y} */
  public Expression lt(long y) {
    return lt(builder.constant(y));
  }

  /** {@return this &gt;= y} */
  public Expression gte(Expression y) {
    return compare(y, Ops.ScalarBool.GreaterThanOrEqual, Ops.ScalarBool.LessThanOrEqual);
  }

  /** {@return this &gt;= y} */
  public Expression gte(double y) {
    return gte(builder.constant(y));
  }

  /** {@return this &gt;= y} */
  public Expression gte(long y) {
    return gte(builder.constant(y));
  }

  /** {@return this &lt;= y} */
  public Expression lte(Expression y) {
    return compare(y, Ops.ScalarBool.LessThanOrEqual, Ops.ScalarBool.GreaterThanOrEqual);
  }

  /** {@return this &lt;= y} */
  public Expression lte(double y) {
    return lte(builder.constant(y));
  }

  /** {@return this &lt;= y} */
  public Expression lte(long y) {
    return lte(builder.constant(y));
  }

  /** {@return this == y} */
  public Expression eq(Expression y) {
    return compare(y, Ops.ScalarBool.EqualTo, Ops.ScalarBool.EqualTo);
  }

  /** {@return this == y} */
  public Expression eq(double y) {
    return eq(builder.constant(y));
  }

  /** {@return this == y} */
  public Expression eq(long y) {
    return eq(builder.constant(y));
  }

  /** {@return y - this} */
  public Expression rsub(double y) {
    return builder.constant(y).sub(this);
  }

  /** {@return y - this} */
  public Expression rsub(float y) {
    return literal(y).sub(this);
  }

  /** {@return y - this} */
  public Expression rsub(long y) {
    return builder.constant(y).sub(this);
  }

  /** {@return y / this} */
  public Expression rdiv(double y) {
    return builder.constant(y).div(this);
  }

  /** {@return y / this} */
  public Expression rdiv(float y) {
    return literal(y).div(this);
  }

  /** {@return y / this} */
  public Expression rdiv(long y) {
    return builder.constant(y).div(this);
  }

  /** {@return -this} */
  public Expression neg() {
    return of(Ops.TransformSame.FAMILY, Ops.TransformSame.Neg);
  }

  /** {@return the magnitudes} */
  public Expression abs() {
    return of(Ops.TransformSame.FAMILY, Ops.TransformSame.Abs);
  }

  /** {@return the squares} */
  public Expression square() {
    return of(Ops.TransformSame.FAMILY, Ops.TransformSame.Square);
  }

  /** {@return the square roots} */
  public Expression sqrt() {
    return of(Ops.TransformFloat.FAMILY, Ops.TransformFloat.Sqrt);
  }

  /** {@return the exponentials} */
  public Expression exp() {
    return of(Ops.TransformStrict.FAMILY, Ops.TransformStrict.Exp);
  }

  /** {@return the natural logarithms} */
  public Expression log() {
    return of(Ops.TransformStrict.FAMILY, Ops.TransformStrict.Log);
  }

  /** {@return the hyperbolic tangents} */
  public Expression tanh() {
    return of(Ops.TransformStrict.FAMILY, Ops.TransformStrict.Tanh);
  }

  /** {@return the logistic function of this} */
  public Expression sigmoid() {
    return of(Ops.TransformStrict.FAMILY, Ops.TransformStrict.Sigmoid);
  }

  /** {@return the sums along dimensions} */
  public Expression sum(long... dimensions) {
    return of(Ops.ReduceSame.FAMILY, Ops.ReduceSame.Sum, dimensions);
  }

  /** {@return the maxima along dimensions} */
  public Expression max(long... dimensions) {
    return of(Ops.ReduceSame.FAMILY, Ops.ReduceSame.Max, dimensions);
  }

  /** {@return the minima along dimensions} */
  public Expression min(long... dimensions) {
    return of(Ops.ReduceSame.FAMILY, Ops.ReduceSame.Min, dimensions);
  }

  /** {@return the means along dimensions} */
  public Expression mean(long... dimensions) {
    return of(Ops.ReduceFloat.FAMILY, Ops.ReduceFloat.Mean, dimensions);
  }

  /** {@return the Euclidean norms along dimensions} */
  public Expression norm2(long... dimensions) {
    return of(Ops.ReduceFloat.FAMILY, Ops.ReduceFloat.Norm2, dimensions);
  }

  /** {@return the variances, corrected for bias, along dimensions} */
  public Expression var(long... dimensions) {
    return of(Ops.SummaryStats.FAMILY, Ops.SummaryStats.SummaryStatsVariance, dimensions);
  }

  /** {@return the standard deviations, corrected for bias, along dimensions} */
  public Expression std(long... dimensions) {
    return of(Ops.SummaryStats.FAMILY, Ops.SummaryStats.SummaryStatsStandardDeviation, dimensions);
  }

  /** {@return the positions of the first maxima along dimensions} */
  public Expression argMax(long... dimensions) {
    return of(Ops.IndexReduce.FAMILY, Ops.IndexReduce.IndexMax, dimensions);
  }

  /** {@return marks at the first maxima along dimensions} */
  public Expression isMax(long... dimensions) {
    return of(Ops.IsMax.FAMILY, Ops.IsMax.IndexMax, dimensions);
  }

  /** {@return the softmax along dimensions} */
  public Expression softmax(long... dimensions) {
    return of(Ops.Softmax.FAMILY, Ops.Softmax.SoftMax, dimensions);
  }

  /** Beside another number, a float must not narrow the result. */
  private Expression literal(float value) {
    return isNumber ? builder.constant((double) value) : builder.constant(value);
  }

  private Expression of(int family, int op, long... dimensions) {
    return apply(family, op, List.of(), dimensions);
  }

  private Expression cast(Expression from, Expression to) {
    builder.call(
        Ops.TransformAny.FAMILY,
        Ops.TransformAny.Assign,
        List.of(from),
        List.of(to),
        NO_DIMENSIONS);
    return to;
  }

  /** {@code swapped} is the scalar op that takes its operands the other way round. */
  private Expression compute(Expression y, int pairwise, int scalar, int swapped) {
    return isNumber || y.isNumber
        ? withNumber(y, Ops.Scalar.FAMILY, scalar, swapped)
        : apply(Ops.Pairwise.FAMILY, pairwise, List.of(y), NO_DIMENSIONS);
  }

  /** The families of comparisons number their ops alike. */
  private Expression compare(Expression y, int op, int swapped) {
    return isNumber || y.isNumber
        ? withNumber(y, Ops.ScalarBool.FAMILY, op, swapped)
        : apply(Ops.PairwiseBool.FAMILY, op, List.of(y), NO_DIMENSIONS);
  }

  private Expression withNumber(Expression y, int family, int op, int swapped) {
    return y.isNumber
        ? apply(family, op, List.of(y), NO_DIMENSIONS)
        : y.apply(family, swapped, List.of(this), NO_DIMENSIONS);
  }
}
