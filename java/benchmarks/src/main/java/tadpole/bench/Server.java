package tadpole.bench;

import com.sun.management.GarbageCollectionNotificationInfo;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.LongStream;
import javax.management.NotificationEmitter;
import javax.management.openmbean.CompositeData;
import tadpole.DataType;
import tadpole.NDArray;
import tadpole.Scope;

/**
 * A server that closes its arrays: 1,000 virtual threads answer small requests, while another
 * thread allocates 300 MB now and then. It prints the collections by cause, and the times of a
 * request. tadpole should cause no collection and no wait.
 */
public final class Server {
  private static final int CLIENTS = 1000;
  private static final int REQUEST_ELEMENTS = 256;
  private static final long LARGE_BYTES = 300_000_000;

  /** The mean pause between a client's requests, which leaves even two cores mostly idle. */
  private static final Duration PAUSE = Duration.ofMillis(50);

  private static final Duration BETWEEN_LARGE_ARRAYS = Duration.ofSeconds(1);
  private static final Duration WARM_UP = Duration.ofSeconds(2);
  private static final String EXPLICIT = "System.gc()";

  private Server() {}

  /** The argument is the number of seconds to measure, by default 10. */
  public static void main(String[] args) throws InterruptedException, ExecutionException {
    Duration length = Duration.ofSeconds(args.length > 0 ? Long.parseLong(args[0]) : 10);
    Map<String, Integer> collections = countCollections();
    serve(WARM_UP, false);
    collections.clear();
    long[] nanos = serve(length, true);
    Arrays.sort(nanos);
    System.out.printf(
        "%d virtual threads, %d requests in %d s, beside arrays of %d MB%n",
        CLIENTS, nanos.length, length.toSeconds(), LARGE_BYTES / 1_000_000);
    Integer explicit = collections.remove(EXPLICIT);
    System.out.printf(
        "collections: %d by %s; by other causes %s%n",
        explicit == null ? 0 : explicit, EXPLICIT, collections);
    System.out.printf(
        "microseconds a request: median %.1f, 99th percentile %.1f, worst %.1f%n",
        nanos[nanos.length / 2] / 1e3,
        nanos[(int) (nanos.length * 0.99)] / 1e3,
        nanos[nanos.length - 1] / 1e3);
  }

  /** A map that counts each collection from now on, under its cause. */
  private static Map<String, Integer> countCollections() {
    Map<String, Integer> counts = new ConcurrentSkipListMap<>();
    for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
      ((NotificationEmitter) collector)
          .addNotificationListener(
              (notice, _) -> {
                var info =
                    GarbageCollectionNotificationInfo.from((CompositeData) notice.getUserData());
                counts.merge(info.getGcCause(), 1, Integer::sum);
              },
              null,
              null);
    }
    return counts;
  }

  /** The nanoseconds that each request took. */
  private static long[] serve(Duration length, boolean withLargeArrays)
      throws InterruptedException, ExecutionException {
    long end = System.nanoTime() + length.toNanos();
    List<Future<long[]>> clients = new ArrayList<>();
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (int k = 0; k < CLIENTS; k++) {
        clients.add(threads.submit(() -> sendRequests(end)));
      }
      while (withLargeArrays && System.nanoTime() < end) {
        try (Scope _ = Scope.open()) {
          NDArray.ones(DataType.INT8, LARGE_BYTES);
          Thread.sleep(BETWEEN_LARGE_ARRAYS.dividedBy(2));
        }
        Thread.sleep(BETWEEN_LARGE_ARRAYS.dividedBy(2));
      }
    }
    LongStream.Builder all = LongStream.builder();
    for (Future<long[]> client : clients) {
      Arrays.stream(client.get()).forEach(all);
    }
    return all.build().toArray();
  }

  private static long[] sendRequests(long end) throws InterruptedException {
    LongStream.Builder nanos = LongStream.builder();
    float[] features = new float[REQUEST_ELEMENTS];
    Arrays.fill(features, 1);
    while (System.nanoTime() < end) {
      Thread.sleep(Duration.ofNanos(ThreadLocalRandom.current().nextLong(2 * PAUSE.toNanos())));
      long start = System.nanoTime();
      double answer = answer(features);
      nanos.add(System.nanoTime() - start);
      if (answer != 3 * REQUEST_ELEMENTS) {
        throw new IllegalStateException("a request gave " + answer);
      }
    }
    return nanos.build().toArray();
  }

  private static double answer(float[] features) {
    try (Scope _ = Scope.open()) {
      return NDArray.of(features).mul(2).add(1).sum().getDouble();
    }
  }
}
