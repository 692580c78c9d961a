package tadpole.bench;

import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;

final class Statistics {
  private Statistics() {}

  static <T> double geometricMean(List<T> rows, ToDoubleFunction<T> ratio) {
    return Math.exp(rows.stream().mapToDouble(ratio).map(Math::log).average().orElse(Double.NaN));
  }

  static double median(double[] values) {
    return Arrays.stream(values).sorted().toArray()[values.length / 2];
  }
}
