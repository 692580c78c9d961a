package tadpole;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tadpole.DataType.UINT8;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Each program runs in a JVM of its own, whose young generation is so large that any collection is
 * one that tadpole has asked for. The large arrays are never written, so they take little memory.
 */
class MemoryBudgetTest {
  private static final long MIB = 1 << 20;
  private static final long BLOCK = 32 * MIB;

  @ParameterizedTest
  @CsvSource({
    "closesBesideLargeArrays,",
    "growsAndShrinks,",
    "growsAndShrinks, -XX:+DisableExplicitGC",
    "drops, -XX:+DisableExplicitGC",
    "drops, -XX:+UseG1GC -XX:+ExplicitGCInvokesConcurrent",
    "drops, -XX:+UseZGC -XX:+DisableExplicitGC",
    "dropsWhileInterrupted, -Xmx6g",
    "dropsOnSixteenThreads, -Xmx6g",
    "dropsAfterALargeScope, -Xmx6g",
    "dropsAfterLargeLiveData, -Xmx6g",
    "dropsViewsThatItKept,",
    "dropsReshapedCopies,",
    "dropsLargeArrays,",
    "holdsMoreThanTheMachineHas,",
    "dropsWithoutACollector, -XX:+UnlockExperimentalVMOptions -XX:+UseEpsilonGC -Xlog:disable"
  })
  void theProgramPasses(String program, String options) throws Exception {
    List<String> all =
        List.of(("-Xms512m -Xmx512m -Xmn400m " + (options == null ? "" : options)).split(" "));
    OtherJvm.assertSucceeds(OtherJvm.command(all, MemoryBudgetTest.class, program));
  }

  static void main(String[] args) {
    switch (args[0]) {
      case "closesBesideLargeArrays" -> closesBesideLargeArrays();
      case "growsAndShrinks" -> growsAndShrinks();
      case "drops" -> assertBounded(1, 200, () -> block());
      case "dropsWhileInterrupted" ->
          assertBounded(
              1,
              1000,
              () -> {
                Thread.currentThread().interrupt();
                NDArray array = block();
                assertTrue(Thread.currentThread().isInterrupted());
                return array;
              });
      case "dropsOnSixteenThreads" -> assertBounded(16, 2000, () -> block());
      case "dropsAfterALargeScope" -> {
        try (Scope _ = Scope.open()) {
          blocks(200);
        }
        assertBounded(1, 200, () -> block());
      }
      case "dropsAfterLargeLiveData" -> {
        blocks(200).forEach(NDArray::close);
        assertBounded(1, 200, () -> block());
      }
      case "dropsViewsThatItKept" ->
          assertBounded(
              1,
              200,
              () -> {
                try (Scope scope = Scope.open()) {
                  return scope.keep(block().slice(0, 0, 1));
                }
              });
      case "dropsReshapedCopies" -> {
        NDArray rows = NDArray.empty(UINT8, MIB).broadcastTo(8, MIB);
        assertBounded(1, 200, () -> rows.reshape(-1));
      }
      case "dropsLargeArrays" -> assertBounded(1, 200, () -> NDArray.empty(UINT8, 100 * MIB));
      case "holdsMoreThanTheMachineHas" -> holdsMoreThanTheMachineHas();
      case "dropsWithoutACollector" -> dropsWithoutACollector();
      default -> throw new IllegalArgumentException(args[0]);
    }
  }

  /** A thousand virtual threads serve requests before, while and after each large array is open. */
  private static void closesBesideLargeArrays() {
    int threads = 1000;
    Phaser rounds = new Phaser(threads + 1);
    Runnable serveRound =
        () -> {
          rounds.arriveAndAwaitAdvance();
          rounds.arriveAndAwaitAdvance();
        };
    CompletableFuture<Void> servers =
        start(
            threads,
            Thread::startVirtualThread,
            () -> {
              while (rounds.arriveAndAwaitAdvance() >= 0) {
                NDArray request = NDArray.empty(UINT8, 64);
                request.add(1).close();
                request.close();
                rounds.arriveAndAwaitAdvance();
              }
            });
    for (long[] sizes : new long[][] {{300}, {3000}, {500, 500, 500, 500}}) {
      List<NDArray> large = new ArrayList<>();
      for (long size : sizes) {
        large.add(NDArray.empty(UINT8, size * MIB));
        serveRound.run();
      }
      large.forEach(NDArray::close);
      serveRound.run();
    }
    try (Scope _ = Scope.open()) {
      List<NDArray> scoped = blocks(200);
      // Views that another thread takes, outside any scope, do not make that memory suspect.
      start(
              1,
              Thread::startVirtualThread,
              () -> scoped.stream().map(NDArray::transpose).toList().forEach(NDArray::close))
          .join();
      serveRound.run();
    }
    rounds.forceTermination();
    servers.join();
    assertEquals(0, collections());
  }

  /** Live data in many arrays outside scopes costs a collection per doubling, and then no more. */
  private static void growsAndShrinks() {
    blocks(120).forEach(NDArray::close);
    assertTrue(collections() <= 2, collections() + " collections");
    blocks(120).forEach(NDArray::close);
    long settled = collections();
    for (int round = 0; round < 3; round++) {
      blocks(120).forEach(NDArray::close);
    }
    assertEquals(settled, collections());
  }

  private static void holdsMoreThanTheMachineHas() {
    List<NDArray> held = new ArrayList<>();
    assertRefused("has only", () -> held.add(NDArray.empty(UINT8, machineBytes() / 8)));
    assertEquals(7, held.size());
    held.forEach(NDArray::close);
    assertEquals(0, Tadpole.hostBytesInUse());
    assertEquals(BLOCK, block().length());
  }

  private static void dropsWithoutACollector() {
    assertRefused("ignores requests", () -> block());
    assertTrue(Tadpole.hostBytesInUse() < machineBytes() * 2 / 3);
  }

  private static void assertRefused(String cause, Runnable allocate) {
    TadpoleException refusal =
        assertThrows(
            TadpoleException.class,
            () -> {
              while (Tadpole.hostBytesInUse() < 2 * machineBytes()) {
                allocate.run();
              }
            });
    assertEquals(TadpoleException.Kind.OUT_OF_MEMORY, refusal.kind());
    String message = refusal.getMessage();
    assertTrue(message.contains(cause) && message.contains("Scope"), message);
  }

  /**
   * The threads drop so many arrays in all. Each may hold one besides the 2 GiB that are allowed.
   */
  private static void assertBounded(int threads, int arrays, Supplier<NDArray> make) {
    LongAccumulator most = new LongAccumulator(Math::max, 0);
    start(
            threads,
            task -> new Thread(task).start(),
            () -> {
              for (int k = 0; k < arrays / threads; k++) {
                assertTrue(make.get().length() > 0);
                most.accumulate(Tadpole.hostBytesInUse());
              }
            })
        .join();
    assertTrue(
        most.get() < 2048 * MIB + threads * BLOCK, most.get() / MIB + " MiB were held at once");
  }

  private static CompletableFuture<Void> start(int threads, Executor executor, Runnable task) {
    return CompletableFuture.allOf(
        Stream.generate(() -> CompletableFuture.runAsync(task, executor))
            .limit(threads)
            .toArray(CompletableFuture[]::new));
  }

  private static NDArray block() {
    return NDArray.empty(UINT8, BLOCK);
  }

  private static List<NDArray> blocks(int count) {
    return Stream.generate(() -> block()).limit(count).toList();
  }

  private static long collections() {
    return ManagementFactory.getGarbageCollectorMXBeans().stream()
        .mapToLong(GarbageCollectorMXBean::getCollectionCount)
        .sum();
  }

  private static long machineBytes() {
    return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
  }
}
