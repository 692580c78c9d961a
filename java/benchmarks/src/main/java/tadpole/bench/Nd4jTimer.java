package tadpole.bench;

import java.io.IOException;
import java.util.Map;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.impl.layers.convolution.MaxPooling2D;
import org.nd4j.linalg.api.ops.impl.layers.convolution.config.Pooling2DConfig;
import org.nd4j.linalg.factory.Nd4j;
import tadpole.Tadpole;
import tadpole.nd4j.OpCounts;

/** A JVM that runs ND4J on tadpole or by itself, and times a workload whenever it is asked. */
public final class Nd4jTimer implements AutoCloseable {
  /** What runs before each call. Threads that it leaves spinning compete with the call's. */
  enum Neighbour {
    NONE("alone", 20),
    STOCK_OP("after a stock op", 20),
    MMUL("after mmul", 160);

    final String title;

    /** How long the JVM's threads may spin after a round. */
    final long spinMillis;

    Neighbour(String title, long spinMillis) {
      this.title = title;
      this.spinMillis = spinMillis;
    }
  }

  /** Mean microseconds of the call, and of the call with its neighbour. */
  record Times(double call, double both, boolean declined) {}

  private final Process process;

  Nd4jTimer(boolean onTadpole) throws IOException {
    // While a heap grows, its page faults add 3 us to each call.
    String[] settledHeap = {"-Xms512m", "-Xmn256m", "-XX:+AlwaysPreTouch"};
    process = OtherJvm.start(Nd4jTimer.class, Boolean.toString(onTadpole), settledHeap);
  }

  /**
   * Times as many calls as fill {@code millis}, and then waits until the JVM has left the cores.
   */
  Times time(Workload workload, long size, Neighbour neighbour, long millis)
      throws IOException, InterruptedException {
    process.outputWriter().write("%s %d %s %d%n".formatted(workload.id(), size, neighbour, millis));
    process.outputWriter().flush();
    String answer = process.inputReader().readLine();
    if (answer == null) {
      throw new IOException("the JVM has ended in " + workload.id());
    }
    Thread.sleep(neighbour.spinMillis);
    String[] words = answer.split(" ", -1);
    return new Times(
        Double.parseDouble(words[0]), Double.parseDouble(words[1]), Boolean.parseBoolean(words[2]));
  }

  @Override
  public void close() throws IOException {
    process.outputWriter().close();
  }

  /** The other side of {@link #time}. The argument says whether ND4J runs on tadpole. */
  public static void main(String[] args) {
    if (!Boolean.parseBoolean(args[0])) {
      StartUp.keepNd4jStock();
      // tadpole makes the inputs, and beside its workers ND4J's threads would not spin.
      Tadpole.setThreads(1);
    }
    Map<Neighbour, Runnable> neighbours = neighbourOps();
    String current = "";
    Subject subject = null;
    for (String line; (line = IO.readln()) != null; ) {
      String[] words = line.split(" ", -1);
      if (!current.equals(words[0] + " " + words[1])) {
        if (subject != null) {
          subject.close();
        }
        subject = new Nd4jSubject(Workload.named(words[0], Long.parseLong(words[1])));
        current = words[0] + " " + words[1];
      }
      Runnable neighbour = neighbours.get(Neighbour.valueOf(words[2]));
      long nanos = Long.parseLong(words[3]) * 1_000_000;
      timeCalls(subject, neighbour, nanos / 4); // wakes the threads and fills the caches
      Times times = timeCalls(subject, neighbour, nanos);
      IO.println(times.call + " " + times.both + " " + times.declined);
    }
  }

  private static Map<Neighbour, Runnable> neighbourOps() {
    INDArray factor = Nd4j.rand(256, 256);
    INDArray product = factor.ulike();
    INDArray images = Nd4j.rand(8, 8, 32, 32);
    INDArray pooled = Nd4j.create(8, 8, 16, 16);
    Pooling2DConfig pooling = Pooling2DConfig.builder().kH(2).kW(2).sH(2).sW(2).build();
    return Map.of(
        Neighbour.STOCK_OP,
        () -> Nd4j.exec(new MaxPooling2D(images, pooled, pooling)),
        Neighbour.MMUL,
        () -> factor.mmul(factor, product));
  }

  /** The neighbour may be null. */
  private static Times timeCalls(Subject subject, Runnable neighbour, long nanos) {
    OpCounts.reset();
    long start = System.nanoTime();
    long end = start;
    long inCalls = 0;
    long calls = 0;
    for (; end - start < nanos; calls++) {
      long before = end;
      if (neighbour != null) {
        neighbour.run();
        before = System.nanoTime();
      }
      subject.intoGivenOutput();
      end = System.nanoTime();
      inCalls += end - before;
    }
    boolean declined = neighbour == null && OpCounts.total().nd4j() > 0;
    return new Times(inCalls / 1e3 / calls, (end - start) / 1e3 / calls, declined);
  }
}
