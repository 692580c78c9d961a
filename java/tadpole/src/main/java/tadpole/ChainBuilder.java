package tadpole;

import java.util.ArrayList;
import java.util.List;

/**
 * Notes each op on its {@link Expression}s, in the order in which they are written. One thread uses
 * it at a time.
 */
public final class ChainBuilder {
  // The kinds of operand, as in src/jni/chains.cpp. A temporary's has its type's code added.
  static final int ARRAY = 0;
  static final int NUMBER = 1;
  static final int LONG = 2;
  static final int DOUBLE = 3;
  static final int TEMPORARY = 4;

  private final List<Long> code = new ArrayList<>();
  private final List<Double> params = new ArrayList<>();
  private int calls;
  private int arrays;
  private int numbers;
  private int temporaries;

  /** Starts with no ops. */
  public ChainBuilder() {}

  /** {@return the next array of each run} */
  public Expression array() {
    return new Expression(this, ARRAY, arrays++, false);
  }

  /** {@return the next number of each run} */
  public Expression number() {
    return new Expression(this, NUMBER, numbers++, true);
  }

  /** {@return a number that is the same in each run} */
  public Expression constant(double value) {
    return new Expression(this, DOUBLE, Double.doubleToRawLongBits(value), true);
  }

  /** {@return a whole number that is the same in each run} */
  public Expression constant(long value) {
    return new Expression(this, LONG, value, true);
  }

  /** {@return a new temporary, of the type that the op that writes it usually gives} */
  public Expression temporary() {
    return temporary(0, false);
  }

  /** {@return a new temporary of this type} */
  public Expression temporary(DataType type) {
    return temporary(type.code, false);
  }

  /** Notes any op, by the numbers of {@link Ops}. */
  public void call(
      int family,
      int op,
      List<Expression> inputs,
      List<Expression> outputs,
      long[] dimensions,
      double... opParams) {
    List<Long> words = new ArrayList<>(List.of((long) family, (long) op));
    for (List<Expression> operands : List.of(inputs, outputs)) {
      words.add((long) operands.size());
      for (Expression operand : operands) {
        if (operand.builder != this) {
          throw new IllegalArgumentException("the expressions are of different chains");
        }
        words.addAll(List.of((long) operand.kind, operand.value));
      }
    }
    words.add((long) dimensions.length);
    for (long dimension : dimensions) {
      words.add(dimension);
    }
    words.add((long) opParams.length);
    code.addAll(words);
    for (double param : opParams) {
      params.add(param);
    }
    calls++;
  }

  /** {@return the chain of the ops so far} */
  public Chain build() {
    long[] words = new long[1 + code.size()];
    words[0] = arrays;
    for (int k = 0; k < code.size(); k++) {
      words[1 + k] = code.get(k);
    }
    double[] values = params.stream().mapToDouble(Double::doubleValue).toArray();
    return new Chain(Native.createChain(words, values), calls, arrays, numbers);
  }

  Expression temporary(int typeCode, boolean isNumber) {
    return new Expression(this, TEMPORARY + typeCode, temporaries++, isNumber);
  }
}
