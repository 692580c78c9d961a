package tadpole.comparison;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import tadpole.NDArray;
import tadpole.Scope;
import tadpole.nd4j.Nd4jArrays;
import tadpole.nd4j.OpCounts;

/**
 * One run of some ND4J code, on arrays that it asks for here. Two runs agree if their results do,
 * and so does all the memory of those arrays, which shows any write outside a view.
 */
final class Trial {
  static final List<DataType> FLOATS =
      List.of(DataType.FLOAT, DataType.DOUBLE, DataType.FLOAT16, DataType.BFLOAT16);
  static final List<DataType> TYPES =
      Arrays.stream(DataType.values())
          .filter(type -> type.isNumerical() || type == DataType.BOOL)
          .toList();

  /** The code under test. It gives its result, or null if it only writes to the trial's arrays. */
  interface Code extends Function<Trial, INDArray> {}

  private final Random random = new Random(7);
  private final List<INDArray> watched = new ArrayList<>();
  private final boolean mixesLayouts;
  private final Values values;
  private Layout layout;
  private OpCounts.Count counts;

  private Trial(Layout layout, boolean mixesLayouts, Values values) {
    this.layout = layout;
    this.mixesLayouts = mixesLayouts;
    this.values = values;
  }

  /** The types that the tables call all, numeric or float. */
  static List<DataType> typesNamed(String name) {
    return name.equals("float")
        ? FLOATS
        : TYPES.stream().filter(type -> name.equals("all") || type != DataType.BOOL).toList();
  }

  /**
   * The first difference between the engines, over all layouts, or the first run in which the ops
   * did not take their route.
   *
   * @param tolerance for floats, in units of the larger of 1 and the value; see {@link #ulps}
   */
  static Optional<String> difference(Values values, double tolerance, Route route, Code code) {
    // What ND4J runs on both sides cannot differ by layout.
    if (route == Route.ND4J) {
      return difference(Layout.C, false, values, tolerance, route, code);
    }
    return Arrays.stream(Layout.values())
        .flatMap(first ->
            Stream.of(false, true)
                .flatMap(
                    mixed -> difference(first, mixed, values, tolerance, route, code).stream()))
        .findFirst();
  }

  /**
   * The same for one layout.
   *
   * @param mixed whether each further array takes the next layout
   */
  static Optional<String> difference(
      Layout first, boolean mixed, Values values, double tolerance, Route route, Code code) {
    String where = first + (mixed ? " and others" : "");
    Trial ours = new Trial(first, mixed, values).run(Engine.TADPOLE, code);
    if (!route.allows(ours.counts)) {
      return Optional.of("%s: the route is %s, but %s".formatted(where, route, OpCounts.byOp()));
    }
    Trial stock = new Trial(first, mixed, values).run(Engine.STOCK, code);
    for (int k = 0; k < stock.watched.size(); k++) {
      String difference = difference(ours.watched.get(k), stock.watched.get(k), tolerance);
      if (difference != null) {
        return Optional.of("%s, array %d: %s".formatted(where, k, difference));
      }
    }
    return Optional.empty();
  }

  /** Both engines round, ND4J after every step of a formula, even in 16 bits. */
  static double ulps(DataType type) {
    return switch (type) {
      case DOUBLE -> 32 * 0x1p-52;
      case HALF -> 8 * 0x1p-10;
      case BFLOAT16 -> 8 * 0x1p-7;
      default -> 32 * 0x1p-23;
    };
  }

  INDArray array(DataType type, long... shape) {
    return array(values, type, shape);
  }

  INDArray array(Values source, DataType type, long... shape) {
    Layout chosen = layout;
    layout = mixesLayouts ? layout.next() : layout;
    return array(chosen, source, type, shape);
  }

  /** For the operands whose strides libnd4j ignores. */
  INDArray denseArray(DataType type, long... shape) {
    return array(Layout.C, values, type, shape);
  }

  private INDArray array(Layout chosen, Values source, DataType type, long[] shape) {
    Layout.View view = chosen.create(type, shape);
    assertArrayEquals(shape, view.array().shape());
    double[] elements = new double[(int) view.parent().length()];
    Arrays.setAll(elements, k -> source.next(random, type));
    try (Scope _ = Scope.open()) {
      NDArray parent = Nd4jArrays.toTadpole(view.parent());
      parent.copyFrom(elements);
    }
    watched.add(view.parent());
    return view.array();
  }

  private Trial run(Engine engine, Code code) {
    OpCounts.reset();
    INDArray result = engine.run(() -> code.apply(this));
    counts = OpCounts.total();
    if (result != null) {
      watched.add(result);
    }
    return this;
  }

  /** Null if there is none. */
  static String difference(INDArray ours, INDArray stock, double tolerance) {
    if (!Arrays.equals(ours.shapeInfoJava(), stock.shapeInfoJava())) {
      return Arrays.toString(ours.shapeInfoJava())
          + " against "
          + Arrays.toString(stock.shapeInfoJava());
    }
    try (Scope scope = Scope.open()) {
      NDArray first = Nd4jArrays.toTadpole(ours);
      NDArray second = Nd4jArrays.toTadpole(stock);
      double[] a = first.toDoubleArray();
      double[] b = second.toDoubleArray();
      int at =
          ours.isR()
              ? firstApart(a, b, tolerance)
              : Arrays.mismatch(first.toLongArray(), second.toLongArray());
      return at < 0 ? null : "element %d is %s, and %s in ND4J".formatted(at, a[at], b[at]);
    }
  }

  private static int firstApart(double[] a, double[] b, double tolerance) {
    for (int k = 0; k < a.length; k++) {
      boolean close =
          Double.isFinite(b[k]) && Math.abs(a[k] - b[k]) <= tolerance * Math.max(1, Math.abs(b[k]));
      if (!close && Double.compare(a[k], b[k]) != 0) {
        return k;
      }
    }
    return -1;
  }
}
