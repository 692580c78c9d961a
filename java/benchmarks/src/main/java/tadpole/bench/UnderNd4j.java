package tadpole.bench;

import static tadpole.bench.Statistics.geometricMean;
import static tadpole.bench.Statistics.median;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.CustomOp;
import org.nd4j.linalg.api.ops.impl.layers.convolution.MaxPooling2D;
import org.nd4j.linalg.api.ops.impl.layers.convolution.config.Pooling2DConfig;
import org.nd4j.linalg.factory.Nd4j;
import tadpole.Tadpole;
import tadpole.comparison.Engine;
import tadpole.nd4j.OpCounts;

/**
 * Times the same ND4J code, into given outputs, on tadpole's executioner and on ND4J's. The engines
 * take turns in short rounds, so that a change in the machine's speed reaches both.
 */
public final class UnderNd4j {
  private static final int ROUNDS = 5;
  private static final long ROUND_NANOS = 8_000_000;
  private static final long WARM_UP_NANOS = 60_000_000;

  /** Long enough for ND4J's threads to stop spinning after its last round. */
  private static final long SETTLE_NANOS = 15_000_000;

  /** Long enough for OpenBLAS's threads to stop spinning. */
  private static final long REST_MILLIS = 160;

  /** What runs before each call. Threads that it leaves spinning compete with the call's. */
  private record Neighbour(String name, Runnable op) {}

  /** In microseconds: the call, and the call with its neighbour. */
  private record Times(double call, double both) {}

  private record Row(String id, Times ours, Times stock) {
    double lead() {
      return stock.call / ours.call;
    }

    double leadOfBoth() {
      return stock.both / ours.both;
    }
  }

  private UnderNd4j() {}

  /** The arguments are those of {@link Selection}. */
  public static void main(String[] args) throws InterruptedException {
    Selection selection = Selection.of(args, 5, 10, 14, 18, 21, 25);
    INDArray factor = Nd4j.rand(256, 256);
    INDArray product = factor.ulike();
    INDArray images = Nd4j.rand(8, 8, 32, 32);
    INDArray pooled = Nd4j.create(8, 8, 16, 16);
    List<Neighbour> neighbours =
        List.of(
            new Neighbour("alone", null),
            new Neighbour("after a stock op", () -> Nd4j.exec(pooling(images, pooled))),
            new Neighbour("after mmul", () -> factor.mmul(factor, product)));
    warmUp(selection, neighbours);
    for (long size : selection.sizes()) {
      System.out.printf(
          "N = %d; lead, then microseconds on tadpole and on ND4J: %s%n",
          size, neighbours.stream().map(Neighbour::name).toList());
      List<List<Row>> rows = new ArrayList<>();
      for (Workload workload : selection.workloads(size)) {
        rows.add(compare(workload, neighbours));
      }
      for (int k = 0; k < neighbours.size() && !rows.isEmpty(); k++) {
        int column = k;
        List<Row> all = rows.stream().map(row -> row.get(column)).toList();
        System.out.printf(
            "%d cases %s: %s%s%n",
            all.size(),
            neighbours.get(k).name,
            summary(all, Row::lead),
            k == 0 ? "" : "; with that op's time " + summary(all, Row::leadOfBoth));
      }
    }
  }

  private static CustomOp pooling(INDArray images, INDArray pooled) {
    return new MaxPooling2D(
        images, pooled, Pooling2DConfig.builder().kH(2).kW(2).sH(2).sW(2).build());
  }

  /** Lets the JIT see every path on both engines. */
  private static void warmUp(Selection selection, List<Neighbour> neighbours) {
    for (int pass = 0; pass < 2; pass++) {
      for (Workload workload : selection.workloads(1 << 10)) {
        try (Subject subject = new Nd4jSubject(workload)) {
          for (Engine engine : Engine.values()) {
            time(engine, subject, neighbours.get(0), WARM_UP_NANOS);
          }
        }
      }
    }
  }

  private static List<Row> compare(Workload workload, List<Neighbour> neighbours)
      throws InterruptedException {
    List<Row> rows = new ArrayList<>();
    try (Subject subject = new Nd4jSubject(workload)) {
      Thread.sleep(REST_MILLIS);
      OpCounts.reset();
      time(Engine.TADPOLE, subject, neighbours.get(0), ROUND_NANOS);
      String remark = OpCounts.total().nd4j() > 0 ? "  (declined)" : "";
      System.out.printf("%-20s", workload.id());
      for (Neighbour neighbour : neighbours) {
        Times[] ours = new Times[ROUNDS];
        Times[] stock = new Times[ROUNDS];
        for (int round = 0; round < ROUNDS; round++) {
          stock[round] = timeRound(Engine.STOCK, subject, neighbour);
          ours[round] = timeRound(Engine.TADPOLE, subject, neighbour);
        }
        Row row = new Row(workload.id(), medianOf(ours), medianOf(stock));
        System.out.printf(" | %6.2fx %9.2f %10.2f", row.lead(), row.ours.call, row.stock.call);
        rows.add(row);
      }
      System.out.println(remark);
    }
    return rows;
  }

  /**
   * Each engine starts without tadpole's workers, beside which ND4J's threads would not spin, and
   * gets time to start its own.
   */
  private static Times timeRound(Engine engine, Subject subject, Neighbour neighbour) {
    Tadpole.setThreads(1);
    Tadpole.setThreads(0);
    time(engine, subject, neighbour, SETTLE_NANOS);
    return time(engine, subject, neighbour, ROUND_NANOS);
  }

  /** Means over as many calls as fill the time. */
  private static Times time(Engine engine, Subject subject, Neighbour neighbour, long nanos) {
    return engine.run(() -> {
      long start = System.nanoTime();
      long end = start;
      long inCalls = 0;
      long calls = 0;
      for (; end - start < nanos; calls++) {
        long before = end;
        if (neighbour.op != null) {
          neighbour.op.run();
          before = System.nanoTime();
        }
        subject.intoGivenOutput();
        end = System.nanoTime();
        inCalls += end - before;
      }
      return new Times(inCalls / 1e3 / calls, (end - start) / 1e3 / calls);
    });
  }

  private static Times medianOf(Times[] rounds) {
    return new Times(
        median(Arrays.stream(rounds).mapToDouble(Times::call).toArray()),
        median(Arrays.stream(rounds).mapToDouble(Times::both).toArray()));
  }

  private static String summary(List<Row> rows, ToDoubleFunction<Row> lead) {
    Row least = rows.stream().min(Comparator.comparingDouble(lead)).orElseThrow();
    return "%.2fx, least %.2fx (%s)"
        .formatted(geometricMean(rows, lead), lead.applyAsDouble(least), least.id);
  }
}
