package tadpole.comparison;

import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Predicate;
import org.nd4j.linalg.api.buffer.DataType;

/**
 * The inputs on which libnd4j departs from an op's definition, or kills the JVM. A comparison keeps
 * away from these, and from nothing else. docs/libnd4j.md lists them for users.
 */
final class Departures {
  private record Departure(String ops, Predicate<DataType> types, DoubleUnaryOperator avoid) {}

  private static final Predicate<DataType> ANY = type -> true;
  private static final Predicate<DataType> INTEGERS = DataType::isIntType;
  private static final Predicate<DataType> UNSIGNED = INTEGERS.and(type -> !type.isSigned());
  private static final Predicate<DataType> SHORT_FLOATS =
      type -> type.isFPType() && type.width() == 2;
  private static final Predicate<DataType> HALF = DataType.FLOAT16::equals;
  private static final Predicate<DataType> BFLOAT16 = DataType.BFLOAT16::equals;

  private static final List<Departure> ALL =
      List.of(
          // Integer division by 0 raises SIGFPE.
          new Departure("(Reverse)?Divide", INTEGERS, v -> v == 0 ? 1 : v),
          // These go through 32-bit integers.
          new Departure(
              "ReverseMod|Truncate.*|reversemod|truncatediv",
              ANY,
              v -> Math.copySign(Math.ceil(Math.abs(v)), v)),
          new Departure("Logical.*", ANY, v -> v > 0 ? 1 : 0),
          // It rounds toward zero.
          new Departure("FloorDiv|floordiv", INTEGERS, Math::abs),
          // The series is cut off early, and there is no NaN outside the domain.
          new Departure("IGammac?", ANY, v -> Math.abs(v) / 8),
          // The wrong cubic term is lost in rounding only near 0.
          new Departure("PreciseGELU.*", ANY, v -> v / 0x1p20),
          // 16-bit floats are compared by their bits, so -0 is not 0, and a NaN can equal itself.
          new Departure(
              "SafeDivide|DivideNoNan|RelativeError|Binary.*Error|And|Or|Xor|Not|(Not)?EqualTo|MatchCondition.*|Count.*|Any|All|LastIndex|SimpleHamming.*",
              SHORT_FLOATS,
              v -> v == 0 || Double.isNaN(v) ? 0 : v),
          // Only one NaN is recognised, and large BFLOAT16 numbers count as infinite.
          new Departure("ReplaceNans", HALF, v -> Double.isNaN(v) ? 0 : v),
          // The NaN of a square root becomes -0 on its way to BFLOAT16.
          new Departure(
              "R?Sqrt|ACoshDerivative", BFLOAT16, v -> Double.isNaN(v) ? 1 : 1 + Math.abs(v)),
          new Departure("ASinhDerivative", BFLOAT16, v -> Double.isNaN(v) ? 1 : v),
          // Each step of the formula rounds to 16 bits, or overflows there.
          new Departure(
              "PowDerivative|RationalTanhDerivative|rationaltanh_bp",
              SHORT_FLOATS,
              v -> Math.abs(v) > 3 || Math.abs(v) < 0.125 ? 1 : v),
          // The search starts from the wrong value.
          new Departure("Max|IndexMax|ismax|reduce_max", DataType.BOOL::equals, v -> 1),
          // A negative first element wins, unlike in the legacy op.
          new Departure("argamin", ANY, Math::abs),
          // The running sum has x's type.
          new Departure("Norm(2|P|Frobenius)|SquaredNorm", DataType.INT8::equals, v -> v % 3),
          // It skips a NaN in x.
          new Departure("JaccardDistance", ANY, v -> Double.isNaN(v) ? 1 : v),
          // Large terms of either sign cancel in its FLOAT32 sums.
          new Departure("JaccardDistance", INTEGERS, Math::abs),
          // Unsigned differences wrap.
          new Departure("(Manhattan|Euclidean)Distance|EqualsWithEps", UNSIGNED, v -> 3),
          // -y wraps.
          new Departure("LstmClip", List.of(DataType.UINT32, DataType.UINT64)::contains, v -> 0),
          // It takes the magnitude of partial sums that have wrapped.
          new Departure("ASum", INTEGERS, v -> v % 5),
          // The variance overflows before its root is taken.
          new Departure("SummaryStatsStandardDeviation", HALF, v -> v % 128),
          // The variance of data that are not finite need not be NaN.
          new Departure("SummaryStats.*", ANY, v -> Double.isFinite(v) ? v : 1));

  private Departures() {}

  /** The values, less those on which libnd4j departs for this op and type. */
  static Values avoided(Values values, String op, DataType type) {
    for (Departure departure : ALL) {
      if (op.matches(departure.ops) && departure.types.test(type)) {
        values = values.map(departure.avoid);
      }
    }
    return values;
  }

  /** Some constants are rounded to FLOAT32 even in DOUBLE. */
  static double tolerance(String op, DataType type) {
    boolean hasFloatConstants =
        op.matches(
            "GELU.*|HardSigmoid.*|RationalTanh.*|Stabilize|PreciseGELU.*|hardsigmoid_bp|rationaltanh_bp");
    return Trial.ulps(hasFloatConstants && type == DataType.DOUBLE ? DataType.FLOAT : type);
  }
}
