package tadpole.bench;

import static tadpole.bench.Statistics.geometricMean;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;
import tadpole.DataType;
import tadpole.NDArray;
import tadpole.Scope;
import tadpole.Tadpole;

/**
 * Times the workloads that ND4J has. The arguments are a regular expression for their names, and
 * log2 of each size.
 */
public final class Main {
  private static final TimeValue ITERATION = TimeValue.milliseconds(50);

  /** In microseconds. */
  private record Times(double given, double fresh) {}

  private record Row(Times ours, Times nd4j) {}

  private Main() {}

  public static void main(String[] args) throws Exception {
    StartUp.keepNd4jStock();
    Selection selection = Selection.of(args, 5, 18, 25);
    System.out.printf(
        "Java %s, %s, %d threads. JVM start to first result: tadpole %.0f ms, ND4J %.0f ms%n",
        Runtime.version(),
        Tadpole.isa(),
        Tadpole.threads(),
        StartUp.medianMillis("tadpole"),
        StartUp.medianMillis("nd4j"));
    for (long size : selection.sizes()) {
      System.out.printf("N = %d; microseconds into a given output, and into a new array%n", size);
      List<Row> rows = new ArrayList<>();
      for (Workload workload : selection.workloads(size)) {
        rows.add(compare(workload, size));
      }
      System.out.printf(
          "%d cases: %.2fx ND4J into a given output (least %.2fx), %.2fx into a new array; ours takes %.2fx as long into a new array%n",
          rows.size(),
          geometricMean(rows, row -> row.nd4j.given / row.ours.given),
          rows.stream()
              .mapToDouble(row -> row.nd4j.given / row.ours.given)
              .min()
              .orElse(Double.NaN),
          geometricMean(rows, row -> row.nd4j.fresh / row.ours.fresh),
          geometricMean(rows, row -> row.ours.fresh / row.ours.given));
    }
  }

  private static Row compare(Workload workload, long size) throws RunnerException {
    String verdict = agree(workload) ? "" : "  (the results differ)";
    Row row = new Row(time(workload, size, "tadpole"), time(workload, size, "nd4j"));
    System.out.printf(
        "%-20s %7.2fx  tadpole %10.3f %10.3f  ND4J %11.3f %11.3f",
        workload.id(),
        row.nd4j.given / row.ours.given,
        row.ours.given,
        row.ours.fresh,
        row.nd4j.given,
        row.nd4j.fresh);
    if (LoopSubject.WORKLOADS.contains(workload.id())) {
      Times loop = time(workload, size, "loop");
      System.out.printf("  loop %10.3f %10.3f", loop.given, loop.fresh);
    }
    System.out.println(verdict);
    return row;
  }

  /** Within a percent. ND4J's long sums are not. */
  private static boolean agree(Workload workload) {
    try (TadpoleSubject ours = new TadpoleSubject(workload);
        Nd4jSubject theirs = new Nd4jSubject(workload);
        Scope scope = Scope.open()) {
      ours.intoGivenOutput();
      theirs.intoGivenOutput();
      NDArray x = ours.output().astype(DataType.FLOAT32);
      return x.distance(theirs.output(workload.outputType())).getDouble()
          <= 0.01 * x.norm2().getDouble();
    }
  }

  /**
   * All in this JVM, since a fork for each of the 500 measurements would spend its time starting
   * ND4J.
   */
  private static Times time(Workload workload, long size, String library) throws RunnerException {
    double[] medians =
        new Runner(
                new OptionsBuilder()
                    .include(SingleOps.class.getSimpleName())
                    .param("workload", workload.id())
                    .param("size", Long.toString(size))
                    .param("library", library)
                    .mode(Mode.AverageTime)
                    .timeUnit(TimeUnit.MICROSECONDS)
                    .forks(0)
                    .warmupIterations(size < 1000 ? 6 : 1)
                    .warmupTime(ITERATION)
                    .measurementIterations(3)
                    .measurementTime(ITERATION)
                    .shouldFailOnError(true)
                    .verbosity(VerboseMode.SILENT)
                    .build())
            .run().stream()
                .mapToDouble(result -> result.getPrimaryResult().getStatistics().getPercentile(50))
                .toArray();
    return new Times(medians[0], medians[1]);
  }
}
