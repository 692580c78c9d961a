package tadpole.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import tadpole.DataType;
import tadpole.Generator;
import tadpole.NDArray;
import tadpole.Scope;

/** A row of bench/workloads.tsv, at one size. {@code scalar} is null unless y is a number. */
record Workload(
    String id,
    String family,
    String op,
    DataType inputType,
    DataType outputType,
    List<Input> inputs,
    Double scalar,
    long[] dimensions,
    double[] params) {
  private static final Pattern ARRAY =
      Pattern.compile("a\\(([^)]*)\\)(?:\\[([^]]*)]|(\\.T)|\\.transpose\\(([^)]*)\\))?");
  private static final Map<String, DataType> TYPES =
      Map.of(
          "bool",
          DataType.BOOL,
          "u8",
          DataType.UINT8,
          "i32",
          DataType.INT32,
          "i64",
          DataType.INT64,
          "f16",
          DataType.HALF,
          "bf16",
          DataType.BFLOAT16,
          "f32",
          DataType.FLOAT32,
          "f64",
          DataType.DOUBLE);

  /** NumPy's start:stop:step. */
  record Slice(long start, long stop, long step) {}

  /** A fresh array, sliced along its first axes and then permuted. */
  record Input(long[] shape, List<Slice> slices, long[] order) {}

  /** The rows that can be cut to this size. */
  static List<Workload> all(long size) {
    try {
      return Files.readAllLines(Path.of("bench/workloads.tsv")).stream()
          .skip(1)
          .map(line -> parse(line.split("\t", -1), size))
          .filter(workload ->
              Arrays.stream(workload.inputs.get(0).shape).allMatch(extent -> extent > 0))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Workload named(String id, long size) {
    return all(size).stream().filter(workload -> workload.id.equals(id)).findAny().orElseThrow();
  }

  /**
   * Gives input {@code index} the same values in every library: in (0, 1), or 0 to 99 for integers.
   */
  static NDArray fill(NDArray array, int index) {
    try (Scope _ = Scope.open()) {
      NDArray values = NDArray.empty(DataType.FLOAT32, array.shape());
      return array.assign(
          new Generator(index).fillUniform(values, 0.005, array.type().isFloat() ? 1 : 100));
    }
  }

  long[] outputShape(long[] x) {
    if (!family.matches("reduce.*|index_reduce|summary_stats")) {
      return x;
    }
    return LongStream.range(0, x.length)
        .filter(axis ->
            dimensions.length > 0
                && Arrays.stream(dimensions).noneMatch(reduced -> reduced == axis))
        .map(axis -> x[(int) axis])
        .toArray();
  }

  private static Workload parse(String[] columns, long size) {
    String[] types = columns[4].split(">", -1);
    List<Input> inputs =
        ARRAY
            .matcher(columns[5])
            .results()
            .map(match -> {
              long[] shape = numbers(match.group(1), size);
              long[] order =
                  match.group(3) != null
                      ? new long[] {1, 0}
                      : LongStream.range(0, shape.length).toArray();
              return new Input(
                  shape,
                  slices(match.group(2), shape),
                  match.group(4) != null ? numbers(match.group(4), size) : order);
            })
            .toList();
    Double scalar =
        columns[2].startsWith("scalar") ? Double.valueOf(columns[5].replaceAll(".*, ", "")) : null;
    double[] params =
        Arrays.stream(columns[7].split(","))
            .filter(text -> !text.isEmpty())
            .mapToDouble(Double::parseDouble)
            .toArray();
    return new Workload(
        columns[0],
        columns[2],
        columns[3],
        TYPES.get(types[0]),
        TYPES.get(types[1]),
        inputs,
        scalar,
        numbers(columns[6], size),
        params);
  }

  /** Each is a number, N, N//k or 2*N. */
  private static long[] numbers(String list, long size) {
    return Arrays.stream(list.replace("2*N", "" + 2 * size).replace("N", "" + size).split(", ?"))
        .filter(text -> !text.isEmpty())
        .mapToLong(text ->
            Arrays.stream(text.split("//"))
                .mapToLong(Long::parseLong)
                .reduce((a, b) -> a / b)
                .orElseThrow())
        .toArray();
  }

  private static List<Slice> slices(String list, long[] shape) {
    String[] axes = list == null ? new String[0] : list.split(", ");
    Slice[] slices = new Slice[axes.length];
    for (int axis = 0; axis < axes.length; axis++) {
      long[] bounds = {0, shape[axis], 1};
      String[] given = axes[axis].split(":", -1);
      for (int k = 0; k < given.length; k++) {
        bounds[k] = given[k].isEmpty() ? bounds[k] : Long.parseLong(given[k]);
      }
      slices[axis] = new Slice(bounds[0], bounds[1], bounds[2]);
    }
    return List.of(slices);
  }
}
