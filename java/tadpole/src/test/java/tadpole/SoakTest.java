package tadpole;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Mixed calls from eight threads leave memory flat. TADPOLE_TEST_EFFORT=50 makes them 10^7. */
class SoakTest {
  private static final int THREADS = 8;
  private static final int CALLS_PER_ROUND = 10;
  private static final int PHASES = 10;
  private static final int CALLS_PER_PHASE =
      20_000 * Integer.parseInt(System.getenv().getOrDefault("TADPOLE_TEST_EFFORT", "1"));
  private static final long MEBIBYTE = 1 << 20;
  private static final DataType[] TYPES = {
    DataType.HALF, DataType.BFLOAT16, DataType.FLOAT32, DataType.DOUBLE
  };

  /** In bytes: the elements of open arrays, the live Java objects, and the whole process. */
  private record Memory(long arrays, long heap, long resident) {}

  /**
   * In a JVM of its own, where neither the heap nor malloc's spare room moves the resident size.
   */
  @Test
  void mixedCallsFromEightThreadsLeaveMemoryFlat() throws IOException, InterruptedException {
    ProcessBuilder command =
        OtherJvm.command(
            List.of(
                "-Xms32m",
                "-Xmx32m",
                "-XX:+AlwaysPreTouch",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1"),
            SoakTest.class);
    command.environment().put("MALLOC_TRIM_THRESHOLD_", "131072");
    OtherJvm.assertSucceeds(command);
  }

  public static void main(String[] args) throws IOException {
    Tadpole.setThreads(2);
    playOnNewThreads(0);
    Memory before = settledMemory();
    for (int phase = 1; phase <= PHASES; phase++) {
      playOnNewThreads(phase);
    }
    Memory after = settledMemory();

    System.out.println(before + " became " + after);
    assertEquals(0, after.arrays);
    assertTrue(after.heap - before.heap < MEBIBYTE, "the heap grew");
    assertTrue(after.resident - before.resident < 16 * MEBIBYTE, "the process grew");
  }

  /** On new threads, so that what a thread leaves behind counts too. */
  private static void playOnNewThreads(int phase) {
    CompletableFuture.allOf(
            IntStream.range(0, THREADS)
                .mapToObj(thread ->
                    CompletableFuture.runAsync(
                        () -> play(phase * THREADS + thread), task -> new Thread(task).start()))
                .toArray(CompletableFuture[]::new))
        .join();
  }

  /** One round in eight leaves its arrays to the collector. */
  private static void play(int seed) {
    SplittableRandom random = new SplittableRandom(seed);
    Generator generator = new Generator(seed);
    for (int round = 0; round < CALLS_PER_PHASE / THREADS / CALLS_PER_ROUND; round++) {
      try (Scope _ = round % 8 == 0 ? null : Scope.open()) {
        playRound(random, generator);
      }
    }
  }

  /** One round in 500 is large enough for OpenMP and for the allocator's cache. */
  private static void playRound(SplittableRandom random, Generator generator) {
    long rows = random.nextInt(2, random.nextInt(500) == 0 ? 4000 : 12);
    long columns = random.nextInt(2, 40);
    NDArray x = generator.uniform(TYPES[random.nextInt(TYPES.length)], columns, rows).transpose();
    NDArray marks = x.mul(-2).exp().softmax(1).isMax(1).astype(DataType.INT32);
    marks.addi(marks.slice(0, -1, Long.MIN_VALUE, -1));
    assertEquals(2 * rows, marks.sum(1).sum().getLong());
    assertThrows(TadpoleException.class, () -> x.sum(2));
  }

  private static Memory settledMemory() throws IOException {
    // Another thread may still be freeing the last array.
    for (int tries = 0; tries == 0 || (tries < 1000 && Tadpole.hostBytesInUse() > 0); tries++) {
      Reclaimer.collect();
    }
    System.gc();
    Tadpole.trimMemory();
    long heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    String status = Files.readString(Path.of("/proc/self/status"));
    long kibibytes = Long.parseLong(status.replaceFirst("(?s).*VmRSS:\\s*(\\d+).*", "$1"));
    return new Memory(Tadpole.hostBytesInUse(), heap, kibibytes << 10);
  }
}
