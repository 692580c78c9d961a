package tadpole.comparison;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.impl.scalar.ScalarAdd;
import org.nd4j.linalg.api.ops.impl.summarystats.Variance;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.ops.transforms.Transforms;

/**
 * The reasons for which the jar may change a result, each shown on ND4J beside the right value on
 * tadpole.
 */
class DeparturesTest {
  /** What the JVM of {@link #integerDivisionByZeroKillsTheJvm} runs. */
  public static void main(String[] args) {
    Nd4j.createFromArray(7).div(Nd4j.createFromArray(0));
  }

  @Test
  void integerDivisionByZeroKillsTheJvm(@TempDir Path folder) throws Exception {
    assertEquals(0, Nd4j.createFromArray(7).div(Nd4j.createFromArray(0)).getInt(0));
    Process stock =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Dtadpole.nd4j.enabled=false",
                "-XX:-CreateCoredumpOnCrash",
                "-XX:ErrorFile=" + folder.resolve("crash.log"),
                "-cp",
                System.getProperty("java.class.path"),
                DeparturesTest.class.getName())
            .redirectErrorStream(true)
            .start();
    String output = new String(stock.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    assertNotEquals(0, stock.waitFor());
    assertTrue(output.contains("SIGFPE"), output);
  }

  @Test
  void stridesChangeTheResult() {
    INDArray strided = Nd4j.createFromArray(new float[][] {{1, 9}, {2, 9}, {3, 9}}).getColumn(0);
    float[] right = {1, 1, 2, 2, 3, 3};
    assertArrayEquals(right, Engine.STOCK.run(() -> addToRows(strided.dup())));
    assertArrayEquals(new float[] {1, 1, 9, 9, 2, 2}, Engine.STOCK.run(() -> addToRows(strided)));
    assertArrayEquals(right, addToRows(strided));
  }

  @Test
  void writesLandOutsideAView() {
    Supplier<float[]> intoAColumn =
        () -> {
          INDArray x = Nd4j.createFromArray(new float[][] {{1, -2, 3}, {4, 5, 6}});
          INDArray z = Nd4j.zeros(3, 2);
          Nd4j.exec(new Variance(x, z.getColumn(1), true, 0));
          return z.ravel().toFloatVector();
        };
    assertArrayEquals(new float[] {0, 4.5f, 24.5f, 4.5f, 0, 0}, Engine.STOCK.run(intoAColumn));
    assertArrayEquals(new float[] {0, 4.5f, 0, 24.5f, 0, 4.5f}, intoAColumn.get());
  }

  @Test
  void theBitsOfAHalfNanChangeTheResult() {
    Supplier<INDArray> canonical = () -> halves((short) 0x7fff).isNaN();
    Supplier<INDArray> other = () -> halves((short) 0x7e00).isNaN();
    assertTrue(Engine.STOCK.run(canonical).all());
    assertFalse(Engine.STOCK.run(other).any());
    assertTrue(canonical.get().all() && other.get().all());
  }

  @Test
  void sumsOfBytesOverflow() {
    INDArray pixels = Nd4j.createFromArray(new int[][] {{200, 1}, {100, 1}}).castTo(DataType.UINT8);
    assertResults(22, 150, () -> pixels.mean(0));
  }

  @Test
  void exponentialsOverflow() {
    assertResults(Double.POSITIVE_INFINITY, 130, () -> Transforms.softPlus(Nd4j.scalar(130f)));
  }

  @Test
  void smallValuesLoseTheirDigits() {
    assertResults(0, 1e-8f, () -> Transforms.log1p(Nd4j.scalar(1e-8f), true));
    assertResults(
        Double.NEGATIVE_INFINITY, -130, () -> Nd4j.nn().logSoftmax(Nd4j.createFromArray(0f, 130f)));
  }

  private static void assertResults(double stock, double ours, Supplier<INDArray> call) {
    assertEquals(stock, Engine.STOCK.run(call).getDouble(0));
    assertEquals(ours, Engine.TADPOLE.run(call).getDouble(0));
  }

  private static float[] addToRows(INDArray onePerRow) {
    INDArray x = Nd4j.zeros(3, 2);
    ScalarAdd add = new ScalarAdd(x, onePerRow, x, 0);
    add.setDimension(1);
    return Nd4j.exec(add).ravel().toFloatVector();
  }

  private static INDArray halves(short bits) {
    INDArray array = Nd4j.create(DataType.FLOAT16, 1);
    array.data().asNio().order(ByteOrder.nativeOrder()).putShort(0, bits);
    return array;
  }
}
