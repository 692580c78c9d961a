package tadpole.bench;

import static tadpole.bench.Statistics.geometricMean;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import tadpole.bench.Nd4jTimer.Neighbour;
import tadpole.bench.Nd4jTimer.Times;

/**
 * Times the same ND4J code, into given outputs, on tadpole and by itself. Each has its own JVM,
 * since their threads would disturb each other in one. They take turns in short rounds, so that a
 * change in the machine's speed reaches both.
 */
public final class UnderNd4j {
  private static final int ROUNDS = 4;
  private static final long ROUND_MILLIS = 16;
  private static final long WARM_UP_MILLIS = 60;

  /** Long enough for the jar to choose its threads for a new neighbour. */
  private static final long SETTLE_MILLIS = 3000;

  private record Row(String id, Times ours, Times stock) {
    double lead() {
      return stock.call() / ours.call();
    }

    double leadOfBoth() {
      return stock.both() / ours.both();
    }
  }

  private final Nd4jTimer ours;
  private final Nd4jTimer stock;

  private UnderNd4j(Nd4jTimer ours, Nd4jTimer stock) {
    this.ours = ours;
    this.stock = stock;
  }

  /** The arguments are those of {@link Selection}. */
  public static void main(String[] args) throws IOException, InterruptedException {
    Selection selection = Selection.of(args, 5, 10, 14, 18, 21, 25);
    try (Nd4jTimer ours = new Nd4jTimer(true);
        Nd4jTimer stock = new Nd4jTimer(false)) {
      UnderNd4j benchmark = new UnderNd4j(ours, stock);
      benchmark.warmUp(selection);
      for (long size : selection.sizes()) {
        for (Neighbour neighbour : Neighbour.values()) {
          benchmark.report(selection.workloads(size), size, neighbour);
        }
      }
    }
  }

  /** Lets the JIT see every path. */
  private void warmUp(Selection selection) throws IOException, InterruptedException {
    long size = 1 << 10;
    for (int pass = 0; pass < 2; pass++) {
      for (Workload workload : selection.workloads(size)) {
        ours.time(workload, size, Neighbour.NONE, WARM_UP_MILLIS);
        stock.time(workload, size, Neighbour.NONE, WARM_UP_MILLIS);
      }
    }
  }

  private void report(List<Workload> workloads, long size, Neighbour neighbour)
      throws IOException, InterruptedException {
    if (workloads.isEmpty()) {
      return;
    }
    System.out.printf(
        "N = %d, %s; lead, then microseconds on tadpole and on ND4J%n", size, neighbour.title);
    stock.time(workloads.getFirst(), size, neighbour, SETTLE_MILLIS);
    ours.time(workloads.getFirst(), size, neighbour, SETTLE_MILLIS);
    List<Row> rows = new ArrayList<>();
    for (Workload workload : workloads) {
      Row row = compare(workload, size, neighbour);
      System.out.printf(
          "%-20s %6.2fx %9.2f %10.2f%s%n",
          row.id,
          row.lead(),
          row.ours.call(),
          row.stock.call(),
          row.ours.declined() ? "  (declined)" : "");
      rows.add(row);
    }
    System.out.printf(
        "%d cases %s: %s%s%n",
        rows.size(),
        neighbour.title,
        summary(rows, Row::lead),
        neighbour == Neighbour.NONE
            ? ""
            : "; with that op's time " + summary(rows, Row::leadOfBoth));
  }

  /**
   * Takes each side's fastest round. In some rounds two of ND4J's threads share a core, and every
   * call then takes 8 ms.
   */
  private Row compare(Workload workload, long size, Neighbour neighbour)
      throws IOException, InterruptedException {
    List<Times> ofOurs = new ArrayList<>();
    List<Times> ofStock = new ArrayList<>();
    for (int round = 0; round < ROUNDS; round++) {
      ofStock.add(stock.time(workload, size, neighbour, ROUND_MILLIS));
      ofOurs.add(ours.time(workload, size, neighbour, ROUND_MILLIS));
    }
    Comparator<Times> byTime = Comparator.comparingDouble(Times::both);
    return new Row(
        workload.id(), Collections.min(ofOurs, byTime), Collections.min(ofStock, byTime));
  }

  private static String summary(List<Row> rows, ToDoubleFunction<Row> lead) {
    Row least = Collections.min(rows, Comparator.comparingDouble(lead));
    return "%.2fx, least %.2fx (%s)"
        .formatted(geometricMean(rows, lead), lead.applyAsDouble(least), least.id);
  }
}
