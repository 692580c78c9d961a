package tadpole;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static tadpole.DataType.BOOL;
import static tadpole.DataType.DOUBLE;
import static tadpole.DataType.FLOAT32;
import static tadpole.DataType.HALF;
import static tadpole.DataType.INT32;
import static tadpole.DataType.INT64;
import static tadpole.DataType.UINT64;
import static tadpole.DataType.UINT8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class NDArrayTest extends ScopedTest {

  private static void assertValues(NDArray array, double... expected) {
    assertArrayEquals(expected, array.toDoubleArray(), 1e-6);
  }

  private static void assertArray(DataType type, NDArray array, double... expected) {
    assertEquals(type, array.type());
    assertValues(array, expected);
  }

  private static double truth(boolean holds) {
    return holds ? 1 : 0;
  }

  @ParameterizedTest
  @EnumSource
  void factoriesMakeEveryType(DataType type) {
    assertArray(type, NDArray.zeros(type, 2), 0, 0);
    assertArray(type, NDArray.ones(type, 1, 2), 1, 1);
    assertArray(type, NDArray.arange(type, 3), 0, 1, type == BOOL ? 1 : 2);
    assertEquals(0, NDArray.zeros(type, 0, 3).toByteArray().length);
  }

  @ParameterizedTest
  @EnumSource
  void javaArraysGoInAndOut(Devices devices) {
    Device device = devices.get();
    assertArrayEquals(
        new boolean[] {true, false},
        NDArray.of(new boolean[] {true, false}).to(device).toBooleanArray());
    assertArrayEquals(
        new short[] {-1, 2}, NDArray.of(new byte[] {-1, 2}).to(device).toShortArray());
    assertArrayEquals(
        new int[] {255}, NDArray.empty(device, UINT8, 1).copyFrom(new byte[] {-1}).toIntArray());
    assertEquals(
        Long.MAX_VALUE - 1, NDArray.empty(device, INT64, 2).fill(Long.MAX_VALUE - 1).getLong(-1));
    NDArray x = NDArray.empty(device, HALF, 2, 2);
    x.transpose().copyFrom(new double[] {1, 2, 3, 4}).setDouble(0.5, 1, 1).setLong(7, 0, 0);
    assertArrayEquals(new float[] {7, 3, 2, 0.5f}, x.to(Device.HOST).toFloatArray());
    assertValues(NDArray.linspace(FLOAT32, -1, 1, 5), -1, -0.5, 0, 0.5, 1);
  }

  @Test
  void aDirectBufferIsSharedFromItsPosition() {
    ByteBuffer buffer = ByteBuffer.allocateDirect(16).order(ByteOrder.nativeOrder());
    buffer.putFloat(4, 1.5f).position(4);
    NDArray.wrap(buffer, FLOAT32, 3).addi(1);
    assertEquals(2.5f, buffer.getFloat(4));
    assertEquals(0, buffer.getFloat(0));
  }

  @ParameterizedTest
  @EnumSource
  void viewsShareMemory(Devices devices) {
    NDArray x = NDArray.arange(INT32, 6).to(devices.get()).reshape(2, -1);
    assertArrayEquals(new long[] {1, 3}, x.permute(1, 0).strides());
    x.slice(1, 0, 3, 2).select(0, -1).muli(10);
    assertValues(x.transpose(), 0, 30, 1, 4, 2, 50);
    assertValues(x.select(0, 0).broadcastTo(2, 3), 0, 1, 2, 0, 1, 2);
    assertArray(
        DOUBLE, NDArray.concat(-1, x, x.slice(1, 1, 2).astype(DOUBLE)), 0, 1, 2, 1, 30, 4, 50, 4);
    assertValues(x.assign(x.select(0, 1)), 30, 4, 50, 30, 4, 50);
  }

  @Test
  void everyFormOfEachArithmeticMethodAgreesWithJava() throws Exception {
    Map<String, DoubleBinaryOperator> methods =
        Map.ofEntries(
            Map.entry("add", (a, b) -> a + b),
            Map.entry("sub", (a, b) -> a - b),
            Map.entry("mul", (a, b) -> a * b),
            Map.entry("div", (a, b) -> a / b),
            Map.entry("pow", Math::pow),
            Map.entry("maximum", Math::max),
            Map.entry("minimum", Math::min),
            Map.entry("gt", (a, b) -> truth(a > b)),
            Map.entry("gte", (a, b) -> truth(a >= b)),
            Map.entry("lt", (a, b) -> truth(a < b)),
            Map.entry("lte", (a, b) -> truth(a <= b)),
            Map.entry("eq", (a, b) -> truth(a == b)),
            Map.entry("neq", (a, b) -> truth(a != b)));
    double[] values = {1, 3, 4.5};
    NDArray x = NDArray.of(values);
    Map<Class<?>, Object> threes =
        Map.of(double.class, 3.0, long.class, 3L, NDArray.class, NDArray.full(INT32, 3, 1));
    for (String name : methods.keySet()) {
      double[] expected =
          Arrays.stream(values).map(value -> methods.get(name).applyAsDouble(value, 3)).toArray();
      for (Class<?> type : threes.keySet()) {
        Object y = threes.get(type);
        NDArray z = NDArray.empty(DOUBLE, 3);
        assertValues((NDArray) NDArray.class.getMethod(name, type).invoke(x, y), expected);
        assertSame(z, NDArray.class.getMethod(name, type, NDArray.class).invoke(x, y, z));
        assertValues(z, expected);
        if (name.matches("add|sub|mul|div")) {
          NDArray.class.getMethod(name + "i", type).invoke(z.assign(x), y);
          assertValues(z, expected);
        }
      }
    }
  }

  @Test
  void eachFunctionAgreesWithJava() throws Exception {
    Map<String, DoubleUnaryOperator> methods =
        Map.ofEntries(
            Map.entry("neg", a -> -a),
            Map.entry("abs", Math::abs),
            Map.entry("square", a -> a * a),
            Map.entry("floor", Math::floor),
            Map.entry("ceil", Math::ceil),
            Map.entry("round", a -> Math.round(a)),
            Map.entry("sqrt", Math::sqrt),
            Map.entry("exp", Math::exp),
            Map.entry("log", Math::log),
            Map.entry("sin", Math::sin),
            Map.entry("cos", Math::cos),
            Map.entry("tanh", Math::tanh),
            Map.entry("sigmoid", a -> 1 / (1 + Math.exp(-a))),
            Map.entry("isNaN", a -> 0),
            Map.entry("relu", a -> Math.max(a, 0)));
    double[] values = {-1.25, 0.5, 2.75};
    NDArray x = NDArray.of(values);
    for (String name : methods.keySet()) {
      double[] expected = Arrays.stream(values).map(methods.get(name)).toArray();
      assertValues((NDArray) NDArray.class.getMethod(name).invoke(x), expected);
      assertValues(
          (NDArray) NDArray.class.getMethod(name, NDArray.class).invoke(x, x.copy()), expected);
    }
    assertValues(x.clip(0, 1), 0, 0.5, 1);
    assertValues(x.clip(-1, 2, x), -1, 0.5, 2);
  }

  @ParameterizedTest
  @EnumSource
  void reductionsGoAlongDimensions(Devices devices) throws Exception {
    NDArray x = NDArray.of(new int[] {3, 0, -4, 1}, 2, 2).to(devices.get());
    Map<String, double[]> ofColumns =
        Map.ofEntries(
            Map.entry("sum", new double[] {-1, 1}),
            Map.entry("prod", new double[] {-12, 0}),
            Map.entry("max", new double[] {3, 1}),
            Map.entry("min", new double[] {-4, 0}),
            Map.entry("mean", new double[] {-0.5, 0.5}),
            Map.entry("norm1", new double[] {7, 1}),
            Map.entry("norm2", new double[] {5, 1}),
            Map.entry("var", new double[] {24.5, 0.5}),
            Map.entry("std", new double[] {Math.sqrt(24.5), Math.sqrt(0.5)}),
            Map.entry("argMax", new double[] {0, 1}),
            Map.entry("argMin", new double[] {1, 0}),
            Map.entry("any", new double[] {1, 1}),
            Map.entry("all", new double[] {1, 0}),
            Map.entry("countNonZero", new double[] {2, 1}),
            Map.entry("isMax", new double[] {1, 0, 0, 1}),
            Map.entry("softmax", new double[] {0.9990889, 0.2689414, 0.0009111, 0.7310586}));
    long[] columns = {0};
    for (String name : ofColumns.keySet()) {
      NDArray z = (NDArray) NDArray.class.getMethod(name, long[].class).invoke(x, columns);
      assertValues(z, ofColumns.get(name));
      assertValues(
          (NDArray)
              NDArray.class
                  .getMethod(name, NDArray.class, long[].class)
                  .invoke(x, z.fill(9), columns),
          ofColumns.get(name));
    }
    assertEquals(0, x.sum().rank());
    assertValues(x.dot(x), 26);
    assertValues(x.distance(x.select(0, 0), 1), 0, Math.sqrt(50));
    assertValues(x.cosineSimilarity(x.neg(), 0), -1, -1);
  }

  @Test
  void newResultsHaveTheTypesThatUsersExpect() {
    NDArray bytes = NDArray.of(new int[] {200, 101}).astype(UINT8);
    assertArray(UINT8, bytes.div(2), 100, 50);
    assertArray(DOUBLE, bytes.div(2.0), 100, 50.5);
    assertArray(HALF, bytes.astype(HALF).add(0.5), 200.5, 101.5);
    assertArray(INT32, bytes.reshape(2, 1).add(NDArray.arange(INT32, 2)), 200, 201, 101, 102);
    assertArray(INT64, bytes.sum(), 301);
    assertArray(UINT8, bytes.max(), 200);
    assertArray(DOUBLE, bytes.mean(), 150.5);
    assertArray(BOOL, bytes.lt(300), 1, 1);
    assertArray(INT64, bytes.gt(150).add(1), 2, 1);
    assertArray(FLOAT32, bytes.sqrt().square().round(), 200, 101);
    assertArray(DOUBLE, bytes.astype(INT32).sqrt().square().round(), 200, 101);
    assertArray(BOOL, bytes.gt(150).mul(bytes.gt(0)), 1, 0);
  }

  @Test
  void theStatisticsOfTimestampsAreExact() {
    NDArray times = NDArray.of(new int[] {1700000000, 1700000010, 1700000020});
    assertArray(DOUBLE, times.mean(), 1700000010);
    assertArray(DOUBLE, times.std(), 10);
    assertArray(DOUBLE, times.var(), 100);
  }

  @Test
  void aSequenceHitsItsSteps() {
    assertArrayEquals(
        new int[] {1, 2, 3, 4, 5, 6, 7}, NDArray.linspace(DOUBLE, 1, 7, 7).toIntArray());
  }

  @Test
  void aMeanDoesNotOverflowOnTheWay() {
    assertEquals(1e308, NDArray.of(new double[] {1e308, 1e308}).mean().getDouble());
  }

  @ParameterizedTest
  @EnumSource
  void theDigitsHaveTheirKnownMaxima(Devices devices) {
    Device device = devices.get();
    NDArray digits = NDArray.load(Path.of("data/digits.npy")).to(device);
    NDArray x =
        NativeOps.execScalar(
            Ops.Scalar.Divide, digits, 16, NDArray.empty(device, FLOAT32, 1797, 64));
    NDArray marks =
        NativeOps.execIsMax(Ops.IsMax.IndexMax, x, NDArray.empty(device, BOOL, 1797, 64), 1);
    assertValues(marks.sum(0).slice(0, 0, 6), 0, 0, 32, 366, 268, 40);
    assertEquals(23582, x.argMax(1).sum().getLong());
    assertEquals(19729, x.argMax(0).sum().getLong());
    assertEquals(76, x.argMax().getLong());
    assertValues(
        NativeOps.fillDimensionalIsMax(x.argMax(1), marks.copy().fill(1), 1).eq(marks).all(), 1);
  }

  @ParameterizedTest
  @EnumSource
  void oneSeedGivesOneStream(Devices devices) {
    Generator generator = new Generator(0);
    // The top 24 bits of Philox's known answer for a key and a counter of 0.
    assertEquals(0x6627e8 / 0x1p24, generator.uniform(FLOAT32, 4).getDouble(0));
    assertEquals(4, generator.position());
    double[] next = generator.normal(DOUBLE, 100).toDoubleArray();
    assertValues(
        new Generator(0, 4).fillNormal(NDArray.empty(devices.get(), DOUBLE, 100), 0, 1), next);
    assertFalse(Arrays.equals(next, generator.normal(DOUBLE, 100).toDoubleArray()));
    NDArray x = NDArray.full(FLOAT32, 3, 2);
    assertValues(
        NativeOps.execRandom(Ops.Random.ProbablisticMerge, generator, x, x.neg(), x.copy(), 1),
        -3,
        -3);
  }

  @Test
  void savedArraysLoadAgain(@TempDir Path folder) {
    Path file = folder.resolve("a view.npy");
    NDArray.arange(HALF, 6).reshape(2, 3).transpose().save(file);
    assertArray(HALF, NDArray.load(file), 0, 3, 1, 4, 2, 5);
    assertArrayEquals(new long[] {3, 2}, NDArray.load(file).shape());
  }

  @Test
  void textLooksLikeNumPys() {
    assertEquals(
        "[[ 1.5, -2.0],\n [10.0,  NaN]]",
        NDArray.of(new float[] {1.5f, -2, 10, Float.NaN}, 2, 2).toString());
    assertEquals("[[[0]],\n\n [[1]]]", NDArray.arange(INT32, 2).reshape(2, 1, 1).toString());
    assertEquals(
        "[   0,    1,    2, ..., 1998, 1999, 2000]", NDArray.arange(INT32, 2001).toString());
    assertEquals("[ true, false]", NDArray.of(new boolean[] {true, false}).toString());
    assertEquals("18446744073709551615", NDArray.empty(UINT64).fill(-1).toString());
    assertEquals("1.001", NDArray.full(HALF, 1.001).toString());
    assertEquals("[]", NDArray.zeros(INT32, 0, 2).toString());
  }
}
