package tadpole;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tadpole.DataType.FLOAT32;
import static tadpole.DataType.UINT8;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class LifetimeTest {
  private static final long MEBIBYTE = 1 << 20;

  @Test
  void closeFreesAtOnceButNotUnderAView() {
    Reclaimer.collect();
    long before = Tadpole.hostBytesInUse();
    NDArray array = NDArray.ones(UINT8, 8, MEBIBYTE);
    NDArray view = array.select(0, 7);
    array.close();
    array.close();
    assertThrows(IllegalStateException.class, array::sum);
    assertThrows(IllegalStateException.class, array::shape);
    assertThrows(IllegalStateException.class, () -> view.add(1, array));
    assertEquals(1, view.getLong(-1));
    view.close();
    assertTrue(Tadpole.hostBytesInUse() <= before);
  }

  @Test
  void aScopeClosesAllButWhatItKeeps() {
    NDArray kept;
    NDArray temporary;
    try (Scope outer = Scope.open()) {
      try (Scope inner = Scope.open()) {
        temporary = NDArray.ones(FLOAT32, 3);
        kept = inner.keep(temporary.add(1));
        assertThrows(IllegalStateException.class, outer::close);
      }
      assertTrue(temporary.isClosed());
      assertFalse(kept.isClosed());
    }
    assertTrue(kept.isClosed());
  }

  /** The slot shows that keep goes straight to its array, without a search of the scope. */
  @Test
  void aScopeKeepsAnyOfManyArrays() {
    List<NDArray> arrays;
    try (Scope outer = Scope.open()) {
      NDArray ofOuter = NDArray.empty(UINT8);
      try (Scope inner = Scope.open()) {
        arrays = Stream.generate(() -> NDArray.empty(UINT8)).limit(300_000).toList();
        assertEquals(arrays.size() - 1, arrays.getLast().slotInScope);
        inner.keep(ofOuter);
        for (int k = 0; k < arrays.size(); k += 3) {
          inner.keep(inner.keep(arrays.get(k)));
          arrays.get(k + 1).close();
          inner.keep(NDArray.empty(UINT8)).close();
        }
      }
      for (int k = 0; k < arrays.size(); k++) {
        assertEquals(k % 3 != 0, arrays.get(k).isClosed());
      }
      outer.keep(arrays.getFirst());
    }
    assertEquals(List.of(arrays.getFirst()), arrays.stream().filter(x -> !x.isClosed()).toList());
    arrays.getFirst().close();
  }

  @Test
  @Timeout(60)
  void anyCollectionFreesDroppedArrays() throws InterruptedException {
    Reclaimer.collect();
    long before = Tadpole.hostBytesInUse();
    assertEquals(MEBIBYTE, NDArray.empty(UINT8, MEBIBYTE).length());
    while (Tadpole.hostBytesInUse() > before) {
      System.gc();
      Thread.sleep(10);
    }
  }

  @Test
  void droppedArraysDoNotExhaustMemory() {
    Reclaimer.collect();
    long before = Tadpole.hostBytesInUse();
    long most = 0;
    for (int round = 0; round < 2000; round++) {
      NDArray.empty(UINT8, 32 * MEBIBYTE).setLong(1, 0);
      most = Math.max(most, Tadpole.hostBytesInUse() - before);
    }
    assertTrue(most < 2048 * MEBIBYTE, most + " bytes of 62 GiB were held at once");
  }

  @Test
  void theCollectorLeavesArraysAloneDuringACall() {
    AtomicBoolean done = new AtomicBoolean();
    CompletableFuture<Void> collector =
        CompletableFuture.runAsync(() -> {
          while (!done.get()) {
            System.gc();
            LockSupport.parkNanos(1_000_000);
          }
        });
    NDArray total = NDArray.empty(FLOAT32);
    try {
      for (int round = 0; round < 2000; round++) {
        assertEquals(
            2000, NDArray.full(FLOAT32, 2, 200, 1000).select(0, 150).sum(total).getDouble());
        assertEquals(
            9,
            NDArray.wrap(ByteBuffer.allocateDirect(36).order(ByteOrder.nativeOrder()), FLOAT32, 9)
                .transpose()
                .addi(1)
                .sum(total)
                .getDouble());
      }
    } finally {
      total.close();
      done.set(true);
      collector.join();
    }
  }

  @Test
  void aCloseThatRacesWithACallThrowsOnOneSide() throws InterruptedException {
    for (int round = 0; round < 200; round++) {
      NDArray array = NDArray.ones(FLOAT32, 100_000);
      CountDownLatch started = new CountDownLatch(1);
      CompletableFuture<IllegalStateException> user =
          CompletableFuture.supplyAsync(() ->
              assertThrows(
                  IllegalStateException.class,
                  () -> {
                    for (int call = 1; ; call++) {
                      started.countDown();
                      if (call % 20 == 0) {
                        // Without a pause, a close may take seconds to fall between two calls.
                        LockSupport.parkNanos(100_000);
                      }
                      try (Scope _ = Scope.open()) {
                        assertEquals(100_000, array.sum().getDouble());
                      }
                    }
                  }));
      started.await();
      while (!array.isClosed()) {
        try {
          array.close();
        } catch (IllegalStateException inUse) {
          assertTrue(inUse.getMessage().contains("in use"));
        }
      }
      assertTrue(user.join().getMessage().contains("closed"));
    }
  }

  @Test
  void aCallIntoAGivenOutputAllocatesNothing() {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    try (Scope _ = Scope.open()) {
      NDArray x = NDArray.ones(FLOAT32, 4, 8);
      NDArray z = x.copy();
      NDArray sums = x.sum(1);
      long[] rows = {1};
      long least = Long.MAX_VALUE;
      for (int round = 0; round < 10; round++) {
        long before = threads.getCurrentThreadAllocatedBytes();
        x.add(1.5, z).mul(x, z).exp(z).sum(sums, rows);
        NativeOps.execIsMax(Ops.IsMax.IndexMax, x, z, rows);
        least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
      }
      assertEquals(0, least);
    }
  }
}
