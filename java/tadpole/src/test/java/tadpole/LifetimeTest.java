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
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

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
            NDArray.wrap(ByteBuffer.allocateDirect(36), FLOAT32, 9)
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
    try (Scope scope = Scope.open()) {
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
