package tadpole.comparison;

import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Predicate;
import org.nd4j.linalg.api.buffer.DataType;

/**
 * The inputs on which the jar does not give ND4J's result. The comparisons of single ops keep away
 * from these, and from nothing else. {@link DeparturesTest} shows what ND4J does with each kind.
 */
final class Departures {
  private record Departure(String ops, Predicate<DataType> types, DoubleUnaryOperator avoid) {}

  private static final Predicate<DataType> ANY = Trial.TYPES::contains;
  private static final Predicate<DataType> INTEGERS = DataType::isIntType;
  private static final Predicate<DataType> UNSIGNED = INTEGERS.and(type -> !type.isSigned());
  private static final Predicate<DataType> SHORT_FLOATS =
      List.of(DataType.FLOAT16, DataType.BFLOAT16)::contains;
  private static final Predicate<DataType> HALF = DataType.FLOAT16::equals;
  private static final Predicate<DataType> BFLOAT16 = DataType.BFLOAT16::equals;

  private static final List<Departure> ALL =
      List.of(
          // Integer division by 0 kills the JVM.
          new Departure("(?i)(Reverse)?(Divide|Mod)|FloorDiv", INTEGERS, v -> v == 0 ? 1 : v),
          // So does a divisor that is 0 as an INT32, in the ops that truncate their operands.
          new Departure(
              "(?i)ReverseMod|Truncate.*", ANY, v -> Math.abs(v) >= 1 && Math.abs(v) < 1e9 ? v : 1),
          // Only one of the NaNs of HALF is recognised.
          new Departure(
              "ReplaceNans|Is(Nan|Finite|InfOrNan)|CompareAnd.*|MatchCondition.*|(First|Last)Index",
              HALF,
              v -> Double.isNaN(v) ? 0 : v),
          // The NaN of a square root overflows to -0 as it is rounded to BFLOAT16.
          new Departure(
              "R?Sqrt|ACoshDerivative", BFLOAT16, v -> Double.isNaN(v) ? 1 : 1 + Math.abs(v)),
          new Departure(
              "ASinhDerivative|Norm(2|Frobenius)|reduce_norm2|EuclideanDistance",
              BFLOAT16,
              v -> Double.isFinite(v) ? v : 1),
          // Each step of the formula rounds to 16 bits, or overflows there.
          new Departure(
              "PowDerivative|RationalTanhDerivative|rationaltanh_bp",
              SHORT_FLOATS,
              v -> Math.abs(v) > 3 || Math.abs(v) < 0.125 ? 1 : v),
          new Departure("cube_bp|softmax_bp|SummaryStatsStandardDeviation", HALF, within(7)),
          // Exponentials overflow or underflow, and ASinh cancels.
          new Departure(
              "SoftPlus|softplus_bp|LogSigmoid|log_softmax|ASinh|(Swish|GELU|Mish)Derivative",
              ANY,
              within(7)),
          // Sums, differences and products have x's type, in which they wrap or overflow.
          new Departure(
              "A?Mean|Norm(1|2|P|Frobenius)|SquaredNorm|reduce_(norm2|stdev)|Dot|Cosine.+"
                  + "|(Manhattan|Euclidean)Distance|EqualsWithEps",
              INTEGERS.or(HALF),
              within(4)),
          new Departure("Norm(2|P|Frobenius)|SquaredNorm", DataType.INT8::equals, v -> v % 3),
          // Large terms of either sign cancel in its FLOAT32 sums.
          new Departure("JaccardDistance", INTEGERS, Math::abs),
          // Unsigned differences wrap.
          new Departure("(Manhattan|Euclidean)Distance|EqualsWithEps", UNSIGNED, v -> 3),
          // It takes the magnitude of partial sums that have wrapped.
          new Departure("ASum", INTEGERS, v -> v % 5));

  private Departures() {}

  /** The values, less those on which the jar departs for this op and these types. */
  static Values avoided(Values values, String op, DataType type, DataType result) {
    for (Departure departure : ALL) {
      if (op.matches(departure.ops) && departure.types.test(type)) {
        values = values.map(departure.avoid);
      }
    }
    // A NaN of HALF overflows to -0 on its way to BFLOAT16, too.
    return HALF.test(type) && BFLOAT16.test(result)
        ? values.map(v -> Double.isNaN(v) ? 0 : v)
        : values;
  }

  /** Replaces the finite values that are tiny, or larger than a limit. */
  private static DoubleUnaryOperator within(double limit) {
    return v -> Double.isFinite(v) && v != 0 && (Math.abs(v) > limit || Math.abs(v) < 0.1) ? 1 : v;
  }

  /** Some constants are rounded to FLOAT32 even in DOUBLE. */
  static double tolerance(String op, DataType type) {
    boolean hasFloatConstants =
        op.matches(
            "GELU.*|HardSigmoid.*|RationalTanh.*|Stabilize|PreciseGELU.*|hardsigmoid_bp|rationaltanh_bp");
    return Trial.ulps(hasFloatConstants && type == DataType.DOUBLE ? DataType.FLOAT : type);
  }
}
