package tadpole.comparison;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.Op;
import org.nd4j.linalg.factory.Nd4j;

/** Runs every legacy op that ND4J's Java side can reach on both engines, over types and layouts. */
class LegacyOpsTest {
  private static final long[] SHAPE = {3, 2, 4};
  private static final int[] ALL = {};

  record Row(String family, int number, String name, String types) {
    boolean is(String names) {
      return name.matches(names);
    }

    @Override
    public String toString() {
      return family + " " + name;
    }
  }

  /** How one call lays out its operands. */
  record Form(int[] axes, long[] y, long[] z, boolean allPairs) {
    @Override
    public String toString() {
      return "along " + Arrays.toString(axes) + " with y " + Arrays.toString(y);
    }
  }

  static Stream<Row> rows() throws IOException {
    try (var in = LegacyOpsTest.class.getResourceAsStream("/legacy-ops.tsv")) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8)
          .lines()
          .skip(1)
          .map(line -> line.split("\t", -1))
          .map(cells -> new Row(cells[0], Integer.parseInt(cells[1]), cells[2], cells[3]));
    }
  }

  @ParameterizedTest
  @MethodSource("rows")
  void agreesOnPlainValues(Row row) {
    assertEquals(List.of(), differences(row, false));
  }

  @ParameterizedTest
  @MethodSource("rows")
  void agreesOnWildValues(Row row) {
    assertEquals(List.of(), differences(row, true));
  }

  private static List<String> differences(Row row, boolean wild) {
    List<String> found = new ArrayList<>();
    // ND4J's own classes refuse the variance of integers.
    for (DataType type :
        Trial.typesNamed(row.family.equals("summary_stats") ? "float" : row.types)) {
      for (DataType result : resultTypes(row, type)) {
        Values values =
            Departures.avoided(wild ? Values.WILD : Values.PLAIN, row.name, type, result);
        double tolerance = Departures.tolerance(row.name, result);
        for (Form form : formsOf(row.family)) {
          for (Object[] params : paramsOf(row, type)) {
            Route route = Route.ofLegacy(row.name, type, result, params, wild);
            Trial.difference(
                    values, tolerance, route, trial -> run(trial, row, type, result, form, params))
                .ifPresent(difference ->
                    found.add(
                        "\n%s, %s to %s %s, params %s: %s"
                            .formatted(
                                row, type, result, form, Arrays.toString(params), difference)));
          }
        }
      }
    }
    return found;
  }

  private static INDArray run(
      Trial trial, Row row, DataType type, DataType result, Form form, Object[] params) {
    // libnd4j pairs the wrong elements of TADs that span several axes, unless their strides agree.
    boolean mispairs = row.family.equals("reduce3") && form.axes.length > 1;
    // It ignores the strides of a scalar op's y, and of the z of a variance or a distance.
    INDArray x = operand(trial, mispairs, type, SHAPE);
    INDArray y =
        form.y == null
            ? null
            : operand(trial, mispairs || row.family.startsWith("scalar"), type, form.y);
    INDArray z = operand(trial, row.family.matches("summary_stats|reduce3"), result, form.z);
    Op op = NumberedOps.create(row.family, row.number, x, y, z, form.axes, form.allPairs);
    if (params != null) {
      op.setExtraArgs(params);
    }
    Nd4j.getExecutioner().exec(op);
    return null;
  }

  private static INDArray operand(Trial trial, boolean dense, DataType type, long[] shape) {
    return dense ? trial.denseArray(type, shape) : trial.array(type, shape);
  }

  private static List<DataType> resultTypes(Row row, DataType type) {
    return switch (row.family) {
      case "transform_any" -> Trial.TYPES;
      case "transform_float", "reduce_float", "reduce3", "summary_stats" ->
          List.of(type.isFPType() ? type : DataType.FLOAT);
      case "reduce_long", "index_reduce" -> List.of(DataType.INT64);
      default -> List.of(row.family.endsWith("_bool") ? DataType.BOOL : type);
    };
  }

  private static List<Form> formsOf(String family) {
    List<int[]> axisLists =
        List.of(ALL, new int[] {0}, new int[] {2}, new int[] {0, 2}, new int[] {1, 2});
    List<Form> forms = new ArrayList<>();
    for (int[] axes : axisLists) {
      long[] tad = extents(axes, true);
      long[] rest = extents(axes, false);
      switch (family.replaceFirst("_.*", "")) {
        case "scalar" -> {
          // libnd4j can leave z unwritten when a TAD spans several axes.
          if (axes.length <= 1) {
            forms.add(new Form(axes, rest, SHAPE, false));
          }
        }
        case "broadcast" ->
            forms.add(
                new Form(
                    axes.length == 0 ? new int[] {1} : axes,
                    axes.length == 0 ? new long[] {SHAPE[1]} : tad,
                    SHAPE,
                    false));
        case "pairwise" -> forms = List.of(new Form(ALL, SHAPE, SHAPE, false));
        case "transform" -> forms = List.of(new Form(ALL, null, SHAPE, false));
        case "reduce3" -> {
          long tads = Arrays.stream(rest).reduce(1, (a, b) -> a * b);
          forms.add(new Form(axes, SHAPE, rest, false));
          // No dense y has the strides of a TAD along {0, 2}.
          if (axes.length > 0 && !Arrays.equals(axes, new int[] {0, 2})) {
            forms.add(new Form(axes, tad, rest, false));
          }
          if (axes.length > 0) {
            forms.add(new Form(axes, SHAPE, new long[] {tads, tads}, true));
          }
        }
        default -> forms.add(new Form(axes, null, rest, false));
      }
    }
    return forms;
  }

  private static long[] extents(int[] axes, boolean spanned) {
    return IntStream.range(0, SHAPE.length)
        .filter(axis ->
            spanned == (axes.length == 0 || Arrays.stream(axes).anyMatch(given -> given == axis)))
        .mapToLong(axis -> SHAPE[axis])
        .toArray();
  }

  /** Null keeps what ND4J's class sends. */
  private static List<Object[]> paramsOf(Row row, DataType type) {
    // libnd4j passes params in x's type, so BOOL has only two modes.
    int modes = type == DataType.BOOL ? 2 : 16;
    if (row.is("CompareAnd.*")) {
      // In mode 15 the transform prints a line for each element, and changes none.
      return IntStream.range(0, row.is("CompareAndSetTransform") ? Math.min(modes, 15) : modes)
          .mapToObj(mode -> new Object[] {1, 0, 0.25, mode})
          .toList();
    }
    if (row.is("MatchCondition.*|FirstIndex|LastIndex")) {
      return IntStream.range(0, modes).mapToObj(mode -> new Object[] {1, 0.25, mode}).toList();
    }
    Object[] params =
        switch (row.name) {
          case "Axpy", "NormP", "Stabilize" -> new Object[] {2};
          case "BinaryRelativeError", "BinaryMinimumAbsoluteRelativeError" ->
              new Object[] {0.4375, 0.75};
          case "ClipByValue", "ScaledTanh", "Affine", "SetRange" -> new Object[] {1, 2};
          case "EqualsWithEps" -> new Object[] {0.25, 0, 0.25};
          default -> null;
        };
    return Arrays.<Object[]>asList(params);
  }
}
