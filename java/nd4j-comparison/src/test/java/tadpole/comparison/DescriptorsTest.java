package tadpole.comparison;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.shape.TadPack;
import org.nd4j.linalg.factory.Nd4j;

/** Checks the shapeInfo and the TADs of tadpole's C++ helpers against ND4J's. */
class DescriptorsTest {
  private static final long[][] SHAPES = {{5}, {3, 4}, {2, 3, 4}, {2, 1, 4}, {3, 2, 2, 5}};

  private final List<String> requests = new ArrayList<>();
  private final List<String> expected = new ArrayList<>();

  @Test
  void helpersWriteWhatNd4jDoes(@TempDir Path folder) throws Exception {
    for (long[] shape : SHAPES) {
      for (DataType type : Trial.TYPES) {
        for (char order : new char[] {'c', 'f'}) {
          requests.add("dense %d %d %s".formatted(type.toInt(), (int) order, words(shape)));
          expected.add(
              words(Engine.STOCK.run(() -> Nd4j.create(type, shape, order)).shapeInfoJava()));
        }
      }
      for (Layout layout : Layout.values()) {
        askForTads(layout.create(DataType.FLOAT, shape).array());
      }
    }
    Path program = folder.resolve("descriptors");
    run(
        new ProcessBuilder(
            "g++",
            "-std=c++20",
            "-Iinclude",
            "-o",
            "" + program,
            "java/nd4j-comparison/src/test/cpp/descriptors.cpp"));
    Path input = Files.write(folder.resolve("requests"), requests);
    List<String> answers = run(new ProcessBuilder("" + program).redirectInput(input.toFile()));
    assertEquals(requests.size(), answers.size());
    List<String> differences = new ArrayList<>();
    for (int k = 0; k < requests.size(); k++) {
      if (!expected.get(k).equals(answers.get(k).strip())) {
        differences.add(
            "\n%s gives %s, and in ND4J %s"
                .formatted(requests.get(k), answers.get(k), expected.get(k)));
      }
    }
    assertEquals(List.of(), differences);
  }

  @Test
  void cachedShapeInfoIsNd4jsOwn() {
    for (int round = 0; round < 2; round++) {
      for (long[] shape : SHAPES) {
        for (DataType type : Trial.TYPES) {
          for (Layout layout : Layout.values()) {
            long[] stock =
                Engine.STOCK.run(() -> layout.create(type, shape)).array().shapeInfoJava();
            Layout.View ours = layout.create(type, shape);
            assertArrayEquals(stock, ours.array().shapeInfoJava());
            assertArrayEquals(stock, ours.array().shapeInfoDataBuffer().asLong());
            ours.parent().close();
          }
        }
      }
    }
  }

  private void askForTads(INDArray array) {
    for (int set = 1; set < (1 << array.rank()) - 1; set++) {
      int chosen = set;
      int[] axes =
          IntStream.range(0, array.rank()).filter(axis -> (chosen >> axis & 1) != 0).toArray();
      TadPack pack = Nd4j.getExecutioner().tadShapeInfoAndOffsets(array, axes);
      requests.add(
          "tads %s %s"
              .formatted(
                  words(array.shapeInfoJava()),
                  words(Arrays.stream(axes).asLongStream().toArray())));
      expected.add(
          words(pack.getTadShapeInfo().asLong()) + " " + words(pack.getTadOffsets().asLong()));
    }
  }

  private static String words(long[] values) {
    return Arrays.stream(values).mapToObj(Long::toString).collect(Collectors.joining(" "));
  }

  private static List<String> run(ProcessBuilder command) throws Exception {
    Process process = command.redirectErrorStream(true).start();
    List<String> lines = process.inputReader().lines().toList();
    assertEquals(0, process.waitFor(), lines::toString);
    return lines;
  }
}
