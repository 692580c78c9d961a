package tadpole;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ChainTest extends ScopedTest {
  private static final double[] X = {0.5, 2, 3, 4, 1, 0.25};
  private static final double[] Y = {2, 2, 0.5};

  private static double[] evaluate(
      Device device, BinaryOperator<Expression> formula, long... shape) {
    ChainBuilder builder = new ChainBuilder();
    Expression x = builder.array();
    Expression y = builder.array();
    builder.array().assign(formula.apply(x, y));
    NDArray z = NDArray.empty(device, DataType.DOUBLE, shape);
    builder.build().run(NDArray.of(X, 2, 3).to(device), NDArray.of(Y).to(device), z);
    return z.toDoubleArray();
  }

  private static double truth(boolean holds) {
    return holds ? 1 : 0;
  }

  @ParameterizedTest
  @EnumSource(Devices.class)
  void mapsFollowTheirFormulas(Devices devices) {
    Device device = devices.get();
    Map<BinaryOperator<Expression>, BinaryOperator<Double>> formulas =
        Map.of(
            (x, y) -> x.add(y).mul(y).sub(x.div(y)).neg().abs(),
            (x, y) -> Math.abs((x + y) * y - x / y),
            (x, y) -> x.add(1).mul(2).sub(3).div(4).add(0.5).mul(1.5).sub(2.5).div(0.5),
            (x, y) -> ((((x + 1) * 2 - 3) / 4 + 0.5) * 1.5 - 2.5) / 0.5,
            (x, y) -> x.rsub(7).rdiv(3).pow(y).pow(3),
            (x, y) -> Math.pow(3 / (7 - x), 3 * y),
            (x, y) -> x.sqrt().exp().tanh().add(x.square().log().sigmoid()),
            (x, y) -> Math.tanh(Math.exp(Math.sqrt(x))) + 1 / (1 + 1 / (x * x)),
            (x, y) -> x.maximum(y).minimum(3).add(x.minimum(y).maximum(0.4)).add(x.clip(1, 2)),
            (x, y) ->
                Math.min(Math.max(x, y), 3)
                    + Math.max(Math.min(x, y), 0.4)
                    + Math.min(Math.max(x, 1), 2),
            (x, y) -> x.gt(y).where(x, y.neg()).add(x.lte(2)).add(x.eq(y)),
            (x, y) -> (x > y ? x : -y) + truth(x <= 2) + truth(x.equals(y)),
            (x, y) -> x.mul(2.5).astype(DataType.INT32).add(x.lt(y)).add(x.gte(2)),
            (x, y) -> Math.floor(2.5 * x) + truth(x < y) + truth(x >= 2));
    formulas.forEach((chained, plain) -> {
      double[] actual = evaluate(device, chained, 2, 3);
      for (int i = 0; i < X.length; i++) {
        assertEquals(plain.apply(X[i], Y[i % 3]), actual[i], 1e-14);
      }
    });
  }

  @ParameterizedTest
  @EnumSource(Devices.class)
  void reductionsKeepTheirAxes(Devices devices) {
    Device device = devices.get();
    Map<UnaryOperator<Expression>, double[]> results =
        Map.of(
            x -> x.sum(1),
            new double[] {5.5, 5.25},
            x -> x.sub(x.mean(1)).max(1),
            new double[] {3 - 5.5 / 3, 2.25},
            x -> x.min(1).add(x.argMax(1)),
            new double[] {2.5, 0.25},
            x -> x.norm2(1).square(),
            new double[] {13.25, 17.0625},
            x -> x.var(1).add(x.std(1).square()),
            new double[] {19.0 / 6, 7.875},
            x -> x.dot(x.isMax(1), 1).mul(x.softmax(1).sum(1)),
            new double[] {3, 4});
    results.forEach((formula, wanted) ->
        assertArrayEquals(wanted, evaluate(device, (x, y) -> formula.apply(x), 2), 1e-14));
  }

  @ParameterizedTest
  @EnumSource(Devices.class)
  void runsAgainOnOtherShapesAndNumbers(Devices devices) {
    Device device = devices.get();
    ChainBuilder builder = new ChainBuilder();
    Expression keep = builder.number();
    Expression mean = builder.array();
    Expression sample = builder.array();
    mean.assign(keep.mul(mean).add(sample.mul(keep.rsub(1))));
    Chain chain = builder.build();
    for (int length : new int[] {2, 70_000}) {
      NDArray means = NDArray.full(DataType.FLOAT32, 8, length).to(device);
      NDArray samples = NDArray.full(DataType.FLOAT32, 4, length).to(device);
      chain.run(new double[] {0.75}, means, samples);
      chain.run(new double[] {0.5}, means, samples);
      assertArrayEquals(new double[] {5.5 * length}, means.sum().toDoubleArray());
      assertEquals(
          new Chain.Passes(1, List.of(0, -1, 0, 0, 0)),
          chain.passes(new double[] {0.5}, means, samples));
    }
  }

  @ParameterizedTest
  @EnumSource(Devices.class)
  void anOpReadsANumberAsOfItsPlaceInTheChain(Devices devices) {
    Device device = devices.get();
    ChainBuilder builder = new ChainBuilder();
    Expression x = builder.array();
    Expression factor = builder.array();
    Expression scaled =
        x.apply(Ops.Scalar.FAMILY, Ops.Scalar.Multiply, List.of(factor), new long[0]);
    factor.assign(factor.add(1));
    builder.array().assign(scaled);
    NDArray values = NDArray.of(new double[] {1, 2, 3}).to(device);
    builder
        .build()
        .run(
            values,
            NDArray.full(DataType.DOUBLE, 10).to(device),
            values.slice(0, -1, Long.MIN_VALUE, -1));
    assertArrayEquals(new double[] {30, 20, 10}, values.toDoubleArray());
  }

  @ParameterizedTest
  @EnumSource(Devices.class)
  void aDotIsTheSumOfTheBroadcastProduct(Devices devices) {
    Device device = devices.get();
    ChainBuilder builder = new ChainBuilder();
    Expression a = builder.array();
    Expression w = builder.array();
    builder.array().assign(a.dot(w, 1));
    builder.array().assign(a.mul(w).sum(1));
    NDArray counts = NDArray.arange(DataType.DOUBLE, 9).addi(1).to(device);
    NDArray dots = NDArray.empty(device, DataType.DOUBLE, 3);
    NDArray sums = dots.copy();
    builder.build().run(counts.reshape(3, 3), counts.slice(0, 0, 3).reshape(3, 1), dots, sums);
    assertArrayEquals(new double[] {6, 30, 72}, dots.toDoubleArray());
    assertArrayEquals(new double[] {6, 30, 72}, sums.toDoubleArray());
  }

  @Test
  void faultsAreNamedAndWriteNothing() {
    ChainBuilder builder = new ChainBuilder();
    Expression x = builder.array();
    x.assign(x.add(1));
    builder.array().assign(x);
    Chain chain = builder.build();
    NDArray values = NDArray.of(Y);
    NDArray other = NDArray.of(X);
    String message =
        assertThrows(TadpoleException.class, () -> chain.run(values, other)).getMessage();
    assertTrue(message.contains("call 2, transform_any Assign: z [6] must have"), message);
    assertThrows(IllegalArgumentException.class, () -> chain.run(values));
    assertThrows(NullPointerException.class, () -> chain.run(values, null));
    other.close();
    assertThrows(IllegalStateException.class, () -> chain.run(values, other));
    assertArrayEquals(Y, values.toDoubleArray());
    assertThrows(IllegalArgumentException.class, () -> x.add(new ChainBuilder().array()));
    assertThrows(IllegalArgumentException.class, () -> x.neg().assign(x));
  }
}
