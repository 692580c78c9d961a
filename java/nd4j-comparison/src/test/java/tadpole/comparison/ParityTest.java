package tadpole.comparison;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.impl.reduce.same.Max;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.indexing.conditions.Condition;
import org.nd4j.linalg.indexing.conditions.Conditions;
import org.nd4j.linalg.ops.transforms.Transforms;
import tadpole.comparison.EverydayCalls.Call;

/** Adding the jar changes no result beyond rounding. */
class ParityTest {
  private static final float NAN = Float.NaN;

  /** The arrays that every call gets. On ordinary ones, the route of the call is checked too. */
  enum Data {
    FLOATS(DataType.FLOAT),
    DOUBLES(DataType.DOUBLE),
    FLOATS_WITH_ZEROS(DataType.FLOAT, 0, -0.0),
    FLOATS_WITH_NAN(DataType.FLOAT, Double.NaN),
    DOUBLES_WITH_NAN(DataType.DOUBLE, Double.NaN),
    FLOATS_WITH_INFINITIES(DataType.FLOAT, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY),
    DOUBLES_WITH_ALL_THREE(
        DataType.DOUBLE, 0, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY),
    FLOAT_PIXELS(DataType.FLOAT, 0, 10, 130, 255),
    INTS(DataType.INT32),
    LONGS(DataType.INT64),
    INTS_WITH_ZEROS(DataType.INT32, 0),
    BYTE_PIXELS(DataType.UINT8, 0, 10, 130, 255);

    final DataType type;

    @SuppressWarnings("ImmutableEnumChecker") // Nothing writes to it.
    private final double[] specials;

    Data(DataType type, double... specials) {
      this.type = type;
      this.specials = specials;
    }

    boolean isOrdinary() {
      return specials.length == 0;
    }

    /** One element in four is special, so that some rows and columns have none. */
    Values elements() {
      return (random, _) ->
          isOrdinary() || random.nextInt(4) > 0
              ? Values.PLAIN.next(random, type)
              : specials[random.nextInt(specials.length)];
    }
  }

  /** The reasons for which a result may differ. {@link DeparturesTest} shows each on ND4J. */
  private enum Reason {
    KILLS_THE_JVM,
    OVERFLOWS,
    LOSES_DIGITS
  }

  /** Calls, as a regular expression for their methods, whose results differ on some data. */
  private record Departure(Reason reason, String how, String methods, List<Data> data) {
    Departure(Reason reason, String how, String methods, Data... data) {
      this(reason, how, methods, List.of(data));
    }

    boolean covers(Call call, Data given) {
      return data.contains(given) && call.name().matches("(" + methods + ")\\(.*");
    }
  }

  private static final List<Departure> DEPARTURES =
      List.of(
          new Departure(
              Reason.KILLS_THE_JVM,
              "integer division by 0",
              ".*\\.(r?divi?(RowVector|ColumnVector)?|mod|floorDiv)",
              Data.INTS_WITH_ZEROS,
              Data.BYTE_PIXELS),
          new Departure(
              Reason.OVERFLOWS,
              "sums and differences of bytes wrap before they become floats",
              ".*\\.(a?mean|reduceAmean|norm[12]|distance[12]|squaredDistance|equalsWithEps)",
              Data.BYTE_PIXELS),
          new Departure(
              Reason.OVERFLOWS,
              "exp(130) is infinite in FLOAT",
              "(?i).*\\.softplus|Activation.(SOFTPLUS|SWISH|GELU|MISH).backprop",
              Data.FLOAT_PIXELS),
          new Departure(
              Reason.LOSES_DIGITS,
              "exp(-130) is 0 in FLOAT, and 1 - sigmoid(10) cancels",
              "NDNN.logSoftmax|LossFunction.XENT.gradient",
              Data.FLOAT_PIXELS));

  /** The calls that run no op, and those that ND4J keeps even on ordinary data. */
  private static final String NO_OP = "Activation.IDENTITY.*";

  private static final String LEFT_TO_ND4J =
      "INDArray.eps\\(x, y.*|.*\\.(replaceWhere|assignIf)\\(.*isFinite.*|Activation.THRESHOLDEDRELU.*"
          + "|LossFunction.XENT.*";

  private static final String LEFT_FOR_FLOATS = "NDMath.mod\\(.*";
  private static final String LEFT_FOR_INTEGERS =
      ".*\\.(pow|fmodi?|remainderi?|floorMod|scalarFloorMod)\\(.*";

  @ParameterizedTest
  @EnumSource(Data.class)
  void everydayCallsGiveTheSameResults(Data data) {
    List<String> differences = new ArrayList<>();
    List<Departure> unseen =
        new ArrayList<>(DEPARTURES.stream().filter(each -> each.data.contains(data)).toList());
    int compared = 0;
    for (Call call : EverydayCalls.all()) {
      if (!data.type.isFPType() && !call.takesIntegers()) {
        continue;
      }
      Optional<Departure> departure =
          DEPARTURES.stream().filter(each -> each.covers(call, data)).findFirst();
      if (departure.isEmpty()) {
        difference(call, data).ifPresent(how -> differences.add("\n" + call.name() + ": " + how));
        compared++;
      } else if (departure.get().reason == Reason.KILLS_THE_JVM
          || difference(call, data).isPresent()) {
        unseen.remove(departure.get());
      }
    }
    assertEquals(List.of(), differences);
    assertEquals(List.of(), unseen, "these departures are listed, but change no result");
    assertTrue(compared > (data.type.isFPType() ? 1000 : 500), compared + " calls were compared");
  }

  @Test
  void theNearestRowIsTheSameBesideAZeroRow() {
    INDArray rows = Nd4j.createFromArray(new float[][] {{0, 1}, {0, 0}, {1, 0}});
    INDArray cosines =
        Transforms.allCosineSimilarities(Nd4j.createFromArray(new float[][] {{1, 0}}), rows, 1);
    assertArrayEquals(new float[] {0, NAN, 1}, cosines.toFloatVector());
    assertEquals(2, same(() -> cosines.argMax(1)).getInt(0));
    assertEquals(1, same(() -> cosines.max(1)).getFloat(0));
  }

  @Test
  void pixelsWrapAsBytes() {
    INDArray pixels = Nd4j.createFromArray(10f, 130f, 255f);
    assertArrayEquals(
        new int[] {10, -126, -1}, same(() -> pixels.castTo(DataType.INT8)).toIntVector());
  }

  @Test
  void thePreciseGeluKeepsItsFormula() {
    INDArray x = Nd4j.createFromArray(1.0);
    assertEquals(0.8314, same(() -> Nd4j.nn().preciseGelu(x.dup())).getDouble(0), 1e-4);
  }

  @Test
  void theFloorOfAnIntegerQuotientIsTowardZero() {
    INDArray x = Nd4j.createFromArray(-7);
    INDArray y = Nd4j.createFromArray(2);
    assertEquals(-3, same(() -> Nd4j.math().floorDiv(x, y)).getInt(0));
  }

  /** ND4J converts a condition's value and mode to x's type, in which they may round or wrap. */
  @ParameterizedTest
  @ValueSource(doubles = {0.1, 1, -1, 300, 70_000, 5e9})
  void conditionsAreTestedInTheTypeOfX(double value) {
    List<Condition> conditions =
        List.of(
            Conditions.greaterThan(value),
            Conditions.lessThanOrEqual(value),
            Conditions.equals(value),
            Conditions.notEquals(value));
    for (DataType type : Trial.TYPES) {
      INDArray x = Nd4j.createFromArray(0, 0.1, 1, 44, 100).castTo(type);
      for (Condition condition : conditions) {
        same(() -> x.cond(condition));
        same(() -> Nd4j.scalar(x.scan(condition).longValue()));
        same(() -> x.dup().replaceWhere(x.like(), condition));
      }
    }
  }

  /** Few TADs, many long ones and many short ones are searched for a NaN in different ways. */
  @ParameterizedTest
  @CsvSource({"3,4,5", "40,16,9", "40,2,3"})
  void oneNanIsFoundInAnyTadOfAnyLayout(long tads, long rows, long columns) {
    for (Layout layout : Layout.values()) {
      for (int[] axes : new int[][] {{1, 2}, {0}, {-1}, {0, 2}}) {
        for (long tad : new long[] {0, tads - 1}) {
          INDArray x = layout.create(DataType.FLOAT, tads, rows, columns).array().assign(1);
          x.putScalar(new long[] {tad == 0 ? 1 : tad, rows - 1, columns - 2}, NAN);
          assertEquals(
              0, same(() -> x.argMax(axes)).sumNumber().intValue(), layout + Arrays.toString(axes));
        }
      }
    }
  }

  @Test
  void aReductionIntoItsOwnInputIsRunOnce() {
    same(() -> {
      INDArray x = Nd4j.createFromArray(new float[][] {{5, NAN, 1}, {2, 7, NAN}});
      Nd4j.exec(new Max(x, x.getColumn(0), 1));
      return x;
    });
  }

  private static INDArray same(Supplier<INDArray> call) {
    INDArray ours = Engine.TADPOLE.run(call);
    assertNull(Trial.difference(ours, Engine.STOCK.run(call), Trial.ulps(ours.dataType())));
    return ours;
  }

  private static Optional<String> difference(Call call, Data data) {
    // Even for DOUBLE, ND4J has some constants and one result in FLOAT.
    boolean roundsToFloat =
        call.name().matches("(?i).*(gelu|hardSigmoid|rationalTanh).*|NDMath.jaccardDistance.*");
    return Trial.difference(
        Layout.C,
        false,
        data.elements(),
        Trial.ulps(roundsToFloat ? DataType.FLOAT : data.type),
        routeOf(call.name(), data),
        trial -> arrayOf(call.code().apply(trial, data.type)));
  }

  private static Route routeOf(String call, Data data) {
    if (!data.isOrdinary()
        || call.matches(NO_OP)
        || call.equals("INDArray.castTo(x, " + data.type + ")")) {
      return Route.EITHER;
    }
    if (call.contains(".castTo(")) {
      return Route.ofCast(data.type, DataType.valueOf(call.replaceAll(".*, |\\)", "")), false);
    }
    boolean isLeft =
        call.matches(LEFT_TO_ND4J)
            || call.matches(data.type.isFPType() ? LEFT_FOR_FLOATS : LEFT_FOR_INTEGERS);
    return isLeft ? Route.ND4J : Route.TADPOLE;
  }

  /** Null for a call that only writes to its arrays. */
  private static INDArray arrayOf(Object result) {
    return switch (result) {
      case null -> null;
      case INDArray array -> array;
      case Boolean truth -> Nd4j.scalar(truth);
      case boolean[] truths -> Nd4j.createFromArray(truths);
      default -> Nd4j.scalar(((Number) result).doubleValue());
    };
  }
}
