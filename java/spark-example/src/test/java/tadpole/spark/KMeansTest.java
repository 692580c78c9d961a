package tadpole.spark;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tadpole.NDArray;
import tadpole.Tadpole;

class KMeansTest {
  private static final int CLUSTERS = 10;
  private static final int STEPS = 5;

  @ParameterizedTest
  @ValueSource(strings = {"JavaSerializer", "KryoSerializer"})
  void twoExecutorsGiveTheResultOfOneMachine(String serializer) throws IOException {
    try (JavaSparkContext spark = twoExecutors(serializer)) {
      NDArray digits = NDArray.load(Path.of("data/digits.npy"));
      JavaRDD<NDArray> blocks = KMeans.distribute(spark, digits, 8);
      assertEquals(Set.of(1), threadCounts(blocks), "OMP_NUM_THREADS sets the default");

      JavaRDD<NDArray> standardised = KMeans.standardised(blocks);
      KMeans.Clusters clusters = KMeans.fit(standardised, CLUSTERS, STEPS);

      double[][] rows = standardise(rowsOf(digits));
      double[][] centres = Arrays.copyOf(rows, CLUSTERS);
      double inertia = 0;
      for (int step = 0; step < STEPS; step++) {
        inertia = moveCentres(rows, centres);
      }
      assertArrayEquals(
          Arrays.stream(centres).flatMapToDouble(Arrays::stream).toArray(),
          clusters.centres().toDoubleArray(),
          1e-11);
      assertEquals(inertia, clusters.inertia(), 1e-12 * inertia);

      List<Long> processes =
          standardised.map(x -> ProcessHandle.current().pid()).distinct().collect();
      assertEquals(2, processes.size());
      assertFalse(processes.contains(ProcessHandle.current().pid()));
    }
  }

  private static Set<Integer> threadCounts(JavaRDD<NDArray> blocks) {
    return Set.copyOf(blocks.map(x -> Tadpole.threads()).collect());
  }

  private static JavaSparkContext twoExecutors(String serializer) throws IOException {
    Files.createDirectories(Path.of(System.getenv("SPARK_HOME"), "jars"));
    return new JavaSparkContext(
        new SparkConf()
            .setMaster("local-cluster[2,1,1024]")
            .setAppName("test")
            .set("spark.serializer", "org.apache.spark.serializer." + serializer)
            .set("spark.driver.host", "127.0.0.1")
            .set("spark.driver.bindAddress", "127.0.0.1")
            .set("spark.ui.enabled", "false")
            .set("spark.executor.extraClassPath", System.getProperty("java.class.path"))
            .set("spark.executorEnv.OMP_NUM_THREADS", "1")
            .set("spark.cores.max", "2")
            .set("spark.scheduler.minRegisteredResourcesRatio", "1")
            .set("spark.scheduler.maxRegisteredResourcesWaitingTime", "300s"));
  }

  private static double[][] rowsOf(NDArray matrix) {
    int width = (int) matrix.shape()[1];
    double[] all = matrix.toDoubleArray();
    return IntStream.range(0, all.length / width)
        .mapToObj(row -> Arrays.copyOfRange(all, row * width, (row + 1) * width))
        .toArray(double[][]::new);
  }

  private static double[][] standardise(double[][] rows) {
    for (int feature = 0; feature < rows[0].length; feature++) {
      int k = feature;
      double mean = Arrays.stream(rows).mapToDouble(row -> row[k]).average().orElseThrow();
      double variance =
          Arrays.stream(rows)
              .mapToDouble(row -> Math.pow(row[k] - mean, 2))
              .average()
              .orElseThrow();
      for (double[] row : rows) {
        row[k] = variance == 0 ? 0 : (row[k] - mean) / Math.sqrt(variance);
      }
    }
    return rows;
  }

  /** One step of Lloyd's algorithm in plain Java, which gives the inertia before it. */
  private static double moveCentres(double[][] rows, double[][] centres) {
    double[][] sums = new double[centres.length][rows[0].length];
    int[] counts = new int[centres.length];
    double inertia = 0;
    for (double[] row : rows) {
      int nearest = 0;
      for (int k = 1; k < centres.length; k++) {
        nearest =
            squaredDistance(row, centres[k]) < squaredDistance(row, centres[nearest]) ? k : nearest;
      }
      inertia += squaredDistance(row, centres[nearest]);
      counts[nearest]++;
      double[] sum = sums[nearest];
      Arrays.setAll(sum, k -> sum[k] + row[k]);
    }
    Arrays.setAll(centres, k -> Arrays.stream(sums[k]).map(sum -> sum / counts[k]).toArray());
    return inertia;
  }

  private static double squaredDistance(double[] a, double[] b) {
    return IntStream.range(0, a.length).mapToDouble(k -> (a[k] - b[k]) * (a[k] - b[k])).sum();
  }
}
