package tadpole;

import java.util.List;
import java.util.stream.Stream;

/**
 * Notes each op on its {@link Expression}s, in the order in which they are written. One thread uses
 * it at a time.
 */
public final class ChainBuilder {
  private final CallList calls = new CallList();
  private int arrays;
  private int numbers;
  private int temporaries;

  /** Starts with no ops. */
  public ChainBuilder() {}

  /** {@return the next array of each run} */
  public Expression array() {
    return new Expression(this, new Operand(Operand.ARRAY, arrays++), false);
  }

  /** {@return the next number of each run} */
  public Expression number() {
    return new Expression(this, new Operand(Operand.NUMBER, numbers++), true);
  }

  /** {@return a number that is the same in each run} */
  public Expression constant(double value) {
    return new Expression(this, Operand.of(value), true);
  }

  /** {@return a float that is the same in each run} */
  public Expression constant(float value) {
    return new Expression(this, Operand.of(value), true);
  }

  /** {@return a whole number that is the same in each run} */
  public Expression constant(long value) {
    return new Expression(this, Operand.of(value), true);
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
    Stream<Expression> all = Stream.concat(inputs.stream(), outputs.stream());
    Operand[] operands = all.map(this::operandOf).toArray(Operand[]::new);
    calls.add(family, op, dimensions, opParams, inputs.size(), operands);
  }

  /** {@return the chain of the ops so far} */
  public Chain build() {
    long address = Native.createChain(calls.words(), calls.length(), arrays);
    return new Chain(address, calls.calls(), arrays, numbers);
  }

  Expression temporary(int typeCode, boolean isNumber) {
    return new Expression(this, new Operand(Operand.TEMPORARY + typeCode, temporaries++), isNumber);
  }

  private Operand operandOf(Expression expression) {
    if (expression.builder != this) {
      throw new IllegalArgumentException("the expressions are of different chains");
    }
    return expression.operand;
  }
}
