package tadpole.bench;

import java.io.IOException;
import org.nd4j.linalg.factory.Nd4j;
import tadpole.NDArray;

/** The time from the start of a JVM to its first result. */
public final class StartUp {
  private static final int RUNS = 7;

  private StartUp() {}

  /** What each timed JVM runs. */
  public static void main(String[] args) {
    keepNd4jStock();
    float[] values = {1, 2, 3};
    double sum =
        args[0].equals("tadpole")
            ? NDArray.of(values).sum().getDouble()
            : Nd4j.create(values).sumNumber().doubleValue();
    Runtime.getRuntime().halt(sum == 6 ? 0 : 1);
  }

  /** tadpole-nd4j is on the class path for the other benchmarks. Call this before ND4J starts. */
  static void keepNd4jStock() {
    System.setProperty("tadpole.nd4j.enabled", "false");
  }

  static double medianMillis(String library) throws IOException, InterruptedException {
    double[] millis = new double[RUNS];
    for (int run = 0; run < RUNS; run++) {
      long start = System.nanoTime();
      if (OtherJvm.start(StartUp.class, library).waitFor() != 0) {
        throw new IllegalStateException(library + " did not start");
      }
      millis[run] = (System.nanoTime() - start) / 1e6;
    }
    return Statistics.median(millis);
  }
}
