package tadpole;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static tadpole.DataType.DOUBLE;
import static tadpole.DataType.FLOAT32;
import static tadpole.DataType.HALF;
import static tadpole.DataType.INT32;
import static tadpole.DataType.INT64;

import java.math.BigDecimal;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A long stays exact, and a float stays a float, in every method that takes a number. */
class NumbersTest extends ScopedTest {
  /** The first whole number that a double cannot hold. */
  private static final long ODD = (1L << 53) + 1;

  private final NDArray around = NDArray.of(new long[] {ODD - 1, ODD, ODD + 1});
  private final NDArray small = NDArray.of(new int[] {1, 2, 9});

  /** Gives the formula's result in an array of this type. */
  private static NDArray chained(NDArray x, DataType type, UnaryOperator<Expression> formula) {
    ChainBuilder builder = new ChainBuilder();
    Expression result = formula.apply(builder.array());
    builder.array().assign(result);
    NDArray z = NDArray.empty(type, x.shape());
    builder.build().run(x, z);
    return z;
  }

  /** Calls the overload that a Java compiler would pick for a y of this type. */
  private static <T> T call(Class<T> owner, T x, String name, Class<?> type, Object y) {
    try {
      return owner.cast(owner.getMethod(name, type).invoke(x, y));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(name, e);
    }
  }

  @Test
  void factoriesKeepLongsExact() {
    assertArrayEquals(new long[] {ODD, ODD}, NDArray.full(INT64, ODD, 2).toLongArray());
    assertArrayEquals(new long[] {255}, NDArray.full(DataType.UINT8, 300, 1).toLongArray());
    assertEquals((1 << 24) + 1, NDArray.arange(INT32, (1 << 24) + 2).getLong(-1));
  }

  @Test
  void aChainComparesALongExactly() {
    assertArrayEquals(new int[] {0, 1, 0}, chained(around, INT32, x -> x.eq(ODD)).toIntArray());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "add", "sub", "mul", "div", "pow", "maximum", "minimum", "gt", "gte", "lt", "lte", "eq"
      })
  void aLongActsAsAnInt64ArrayDoes(String name) {
    long[] expected =
        call(NDArray.class, around, name, NDArray.class, NDArray.of(new long[] {ODD}))
            .toLongArray();
    assertArrayEquals(expected, call(NDArray.class, around, name, long.class, ODD).toLongArray());
    assertArrayEquals(
        expected,
        chained(around, INT64, x -> call(Expression.class, x, name, long.class, ODD))
            .toLongArray());
  }

  @Test
  void aLongMayComeFirst() {
    assertArrayEquals(
        new long[] {1, 0, -1}, chained(around, INT64, x -> x.rsub(ODD)).toLongArray());
    assertArrayEquals(
        new long[] {ODD, ODD / 2, ODD / 9},
        chained(small.astype(INT64), INT64, x -> x.rdiv(ODD)).toLongArray());
  }

  @ParameterizedTest
  @ValueSource(strings = {"add", "sub", "mul", "div", "pow", "maximum", "minimum"})
  void aFloatMakesIntegersFloat32(String name) {
    NDArray integers = NDArray.of(new int[] {1, 7, (1 << 24) + 1});
    double[] expected =
        call(NDArray.class, integers.astype(FLOAT32), name, float.class, 1.1f).toDoubleArray();
    NDArray result = call(NDArray.class, integers, name, float.class, 1.1f);
    assertEquals(FLOAT32, result.type());
    assertArrayEquals(expected, result.toDoubleArray());
    assertArrayEquals(
        expected,
        chained(integers, DOUBLE, x -> call(Expression.class, x, name, float.class, 1.1f))
            .toDoubleArray());
    assertEquals(HALF, call(NDArray.class, small.astype(HALF), name, float.class, 1.1f).type());
    assertEquals(DOUBLE, call(NDArray.class, small, name, double.class, 1.1).type());
  }

  @Test
  void aFloatDoesNotNarrowAnotherNumber() {
    assertEquals(
        1 - 0.1,
        chained(small.astype(DOUBLE), DOUBLE, x -> x.mul(x.builder.constant(0.1).rsub(1f)))
            .getDouble(0));
  }

  @Test
  void aNumberIsRoundedAsTheArrayThatItIsComparedWith() {
    assertArrayEquals(new boolean[] {true}, NDArray.full(HALF, 0.3, 1).eq(0.3).toBooleanArray());
  }

  @Test
  void clipWidensIntegersForFractions() {
    double[] expected = {1.5, 2, 4.5};
    assertArrayEquals(expected, small.clip(1.5, 4.5).toDoubleArray());
    assertArrayEquals(expected, small.clip(1.5f, 4.5f).toDoubleArray());
    assertArrayEquals(expected, chained(small, DOUBLE, x -> x.clip(1.5, 4.5)).toDoubleArray());
    assertEquals(1.1f / 3, chained(small, DOUBLE, x -> x.clip(1.1f, 4.5f).div(3)).getDouble(0));
    assertEquals(DOUBLE, small.clip(0.5, 4.5).type());
    assertEquals(FLOAT32, small.clip(0.5f, 4.5f).type());
    assertEquals(HALF, small.astype(HALF).clip(0.5f, 4.5f).type());
    assertEquals(INT32, small.clip(0, 4).type());
  }

  @Test
  void clipKeepsLongsExact() {
    long[] expected = {ODD - 1, ODD, ODD};
    assertArrayEquals(expected, around.clip(0, ODD).toLongArray());
    assertArrayEquals(expected, around.clip(0, ODD, NDArray.empty(INT64, 3)).toLongArray());
    assertArrayEquals(expected, chained(around, INT64, x -> x.clip(0, ODD)).toLongArray());
    assertArrayEquals(new int[] {2, 2, 9}, small.clip(2, Long.MAX_VALUE).toIntArray());
  }

  @Test
  void theNumbersOfARunKeepTheirTypes() {
    ChainBuilder builder = new ChainBuilder();
    Expression x = builder.array();
    builder.array().assign(x.sub(builder.number()).mul(builder.number()));
    Chain chain = builder.build();
    NDArray z = NDArray.empty(DOUBLE, 3);
    chain.run(new Number[] {ODD, 0.1}, around, z);
    assertArrayEquals(new double[] {-0.1, 0, 0.1}, z.toDoubleArray());
    chain.run(new Number[] {0, 0.1f}, small, z);
    assertArrayEquals(new double[] {0.1f, 2 * 0.1f, 9 * 0.1f}, z.toDoubleArray());
    assertEquals(1, chain.passes(new Number[] {ODD, 2}, around, z).count());
    assertThrows(IllegalArgumentException.class, () -> chain.run(new Number[] {1}, around, z));
    assertThrows(
        IllegalArgumentException.class,
        () -> chain.run(new Number[] {1, BigDecimal.ONE}, around, z));
  }
}
