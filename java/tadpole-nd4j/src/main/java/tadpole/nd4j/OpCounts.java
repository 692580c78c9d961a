package tadpole.nd4j;

import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;

/**
 * What ran where, over all threads. With {@code -Dtadpole.nd4j.report=true} the JVM prints {@link
 * #report} as it exits.
 */
public final class OpCounts {
  /** The calls of one op, or of all, that tadpole served and that went to ND4J. */
  public record Count(long tadpole, long nd4j) {}

  private record Counters(LongAdder tadpole, LongAdder nd4j) {}

  private static final Map<String, Counters> COUNTERS = new ConcurrentHashMap<>();
  private static final AtomicBoolean REPORTS_AT_EXIT = new AtomicBoolean();

  private OpCounts() {}

  /** {@return the counts so far, by ND4J's opName} */
  public static SortedMap<String, Count> byOp() {
    SortedMap<String, Count> counts = new TreeMap<>();
    COUNTERS.forEach((name, op) -> counts.put(name, new Count(op.tadpole.sum(), op.nd4j.sum())));
    return counts;
  }

  /** {@return the counts so far, over all ops} */
  public static Count total() {
    return byOp().values().stream()
        .reduce(new Count(0, 0), (a, b) -> new Count(a.tadpole + b.tadpole, a.nd4j + b.nd4j));
  }

  /** {@return a table of the counts so far} */
  public static String report() {
    String row = "%-32s %12s %12s%n";
    StringBuilder table = new StringBuilder(row.formatted("op", "tadpole", "ND4J"));
    byOp().forEach((name, count) -> table.append(row.formatted(name, count.tadpole, count.nd4j)));
    Count total = total();
    return table.append(row.formatted("all", total.tadpole, total.nd4j)).toString();
  }

  /** Starts again from zero. */
  public static void reset() {
    COUNTERS.clear();
  }

  static void count(String opName, boolean served) {
    String name = String.valueOf(opName);
    Counters op = COUNTERS.get(name);
    if (op == null) {
      op = COUNTERS.computeIfAbsent(name, _ -> new Counters(new LongAdder(), new LongAdder()));
    }
    (served ? op.tadpole : op.nd4j).increment();
  }

  static void reportAtExitIfAsked() {
    if (Boolean.getBoolean("tadpole.nd4j.report") && !REPORTS_AT_EXIT.getAndSet(true)) {
      Runtime.getRuntime().addShutdownHook(new Thread(() -> System.err.print(report())));
    }
  }
}
