package tadpole;

import java.util.Arrays;

/**
 * Calls as they cross into native code, where src/jni/call_list.cpp reads them. Each is its family
 * and opNum; the counts of its inputs, outputs, dimensions and params; and those four lists.
 */
final class CallList {
  private static final int HEADER_WORDS = 6;

  private long[] words = new long[40];
  private int length;
  private int calls;

  /** The operands are {@code inputs} inputs, and then the outputs. */
  void add(
      int family, int opNum, long[] dimensions, double[] params, int inputs, Operand... operands) {
    int needed = HEADER_WORDS + dimensions.length + params.length;
    for (Operand operand : operands) {
      needed += 2 + operand.shapeInfo().length;
    }
    if (length + needed > words.length) {
      words = Arrays.copyOf(words, 3 * length + needed);
    }
    put(family);
    put(opNum);
    put(inputs);
    put(operands.length - inputs);
    put(dimensions.length);
    put(params.length);
    for (Operand operand : operands) {
      put(operand.kind());
      put(operand.value());
      put(operand.shapeInfo());
    }
    put(dimensions);
    for (double param : params) {
      put(Double.doubleToRawLongBits(param));
    }
    calls++;
  }

  int calls() {
    return calls;
  }

  /** Only the first {@link #length} of them count. */
  long[] words() {
    return words;
  }

  int length() {
    return length;
  }

  private void put(long word) {
    words[length++] = word;
  }

  private void put(long[] list) {
    System.arraycopy(list, 0, words, length, list.length);
    length += list.length;
  }
}
