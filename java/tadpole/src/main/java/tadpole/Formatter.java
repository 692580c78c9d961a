package tadpole;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes an array as NumPy does: nested brackets, aligned columns, and only the edges of a large
 * one.
 */
final class Formatter {
  private static final long MOST_IN_FULL = 1000;
  private static final int EDGE = 3;

  /** Stands for a value in the text, until the width of the widest is known. */
  private static final String VALUE = "%s";

  private final boolean abridged;
  private final StringBuilder frame = new StringBuilder();
  private final List<String> values = new ArrayList<>();

  private Formatter(NDArray array) {
    abridged = array.length() > MOST_IN_FULL;
  }

  static String format(NDArray array) {
    if (array.length() == 0) {
      return "[]";
    }
    Formatter formatter = new Formatter(array);
    formatter.append(array, 1);
    int width = formatter.values.stream().mapToInt(String::length).max().orElseThrow();
    Object[] padded =
        formatter.values.stream()
            .map(value -> " ".repeat(width - value.length()) + value)
            .toArray();
    return formatter.frame.toString().formatted(padded);
  }

  private void append(NDArray array, int depth) {
    if (array.rank() == 0) {
      frame.append(VALUE);
      values.add(valueOf(array));
      return;
    }
    String separator =
        array.rank() == 1 ? ", " : "," + "\n".repeat(array.rank() - 1) + " ".repeat(depth);
    long extent = array.shape()[0];
    frame.append('[');
    for (long index = 0; index < extent; index++) {
      frame.append(index == 0 ? "" : separator);
      if (abridged && index == EDGE && extent > 2 * EDGE) {
        frame.append("...").append(separator);
        index = extent - EDGE;
      }
      try (Scope _ = Scope.open()) {
        append(array.select(0, index), depth + 1);
      }
    }
    frame.append(']');
  }

  private static String valueOf(NDArray element) {
    return switch (element.type()) {
      case BOOL -> Boolean.toString(element.getLong() != 0);
      case UINT64 -> Long.toUnsignedString(element.getLong());
      case DOUBLE -> Double.toString(element.getDouble());
      case FLOAT32 -> Float.toString((float) element.getDouble());
      case HALF, BFLOAT16 -> toFourDigits(element.getDouble());
      default -> Long.toString(element.getLong());
    };
  }

  private static String toFourDigits(double value) {
    boolean hasDigits = Double.isFinite(value) && value != 0;
    return Double.toString(
        hasDigits ? new BigDecimal(value, new MathContext(4)).doubleValue() : value);
  }
}
