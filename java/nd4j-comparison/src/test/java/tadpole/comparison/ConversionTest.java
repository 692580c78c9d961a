package tadpole.comparison;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.memory.MemoryWorkspace;
import org.nd4j.linalg.api.memory.abstracts.Nd4jWorkspace;
import org.nd4j.linalg.api.memory.conf.WorkspaceConfiguration;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.dataset.AsyncDataSetIterator;
import org.nd4j.linalg.dataset.DataSet;
import org.nd4j.linalg.dataset.ViewIterator;
import org.nd4j.linalg.dataset.api.iterator.DataSetIterator;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.indexing.NDArrayIndex;
import tadpole.NDArray;
import tadpole.Scope;
import tadpole.Tadpole;
import tadpole.nd4j.Nd4jArrays;

class ConversionTest {
  @ParameterizedTest
  @EnumSource(Layout.class)
  void anNdArraySharesAnINDArraysElements(Layout layout) {
    for (DataType type : Trial.TYPES) {
      INDArray theirs = layout.create(type, 3, 4).array();
      try (Scope scope = Scope.open()) {
        NDArray ours = Nd4jArrays.toTadpole(theirs);
        theirs.putScalar(2, 1, 1);
        ours.setLong(1, 1, 3);
        assertArrayEquals(new int[] {0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 0}, ours.toIntArray());
        assertEquals(1, theirs.getDouble(1, 3), type.name());

        INDArray back = Nd4jArrays.toNd4j(ours.slice(1, 1, 4, 2).transpose());
        assertEquals(type, back.dataType());
        assertArrayEquals(
            new double[][] {{0, 0, 1}, {0, 1, 0}}, back.toDoubleMatrix(), type.name());
      }
    }
  }

  @ParameterizedTest
  @EnumSource(tadpole.DataType.class)
  void anINDArraySharesAnNdArraysElements(tadpole.DataType type) {
    try (Scope scope = Scope.open()) {
      NDArray ours = NDArray.zeros(type, 4, 6);
      for (NDArray view :
          new NDArray[] {ours, ours.transpose(), ours.slice(0, 1, 4).slice(1, 1, 6, 2)}) {
        ours.fill(0).setLong(1, 2, 3);
        INDArray theirs = Nd4jArrays.toNd4j(view);
        theirs.putScalar(2, 0, 1);
        assertEquals(1, view.getLong(2, 0));
        // ND4J's own kernels trust the order and the element-wise stride.
        assertArrayEquals(
            view.toDoubleArray(),
            Engine.STOCK
                .run(() -> Nd4j.create(DataType.DOUBLE, view.shape()).assign(theirs))
                .data()
                .asDouble());
      }
    }
  }

  @Test
  void scalarsAndEmptyArraysConvert() {
    try (Scope scope = Scope.open()) {
      assertEquals(Nd4j.scalar(2.5), Nd4jArrays.toNd4j(NDArray.full(tadpole.DataType.DOUBLE, 2.5)));
      assertEquals(2.5, Nd4jArrays.toTadpole(Nd4j.scalar(2.5)).getDouble());
      assertArrayEquals(
          new long[] {0, 3},
          Nd4jArrays.toNd4j(NDArray.zeros(tadpole.DataType.INT32, 0, 3)).shape());
      assertArrayEquals(
          new long[] {0, 3}, Nd4jArrays.toTadpole(Nd4j.create(DataType.INT32, 0, 3)).shape());
      assertEquals(0, Nd4jArrays.toTadpole(Nd4j.empty()).length());
    }
  }

  @Test
  void lentMemoryOutlivesTheNdArrayAndThenIsFreed() throws InterruptedException {
    long bytes = 1 << 24;
    long before = Tadpole.hostBytesInUse();
    INDArray row;
    try (Scope _ = Scope.open()) {
      NDArray ours = NDArray.full(tadpole.DataType.INT8, 3, bytes / 4, 4);
      row = Nd4jArrays.toNd4j(ours).getRow(5);
    }
    assertFalse(freedBelow(before + bytes / 2, 3));
    assertEquals(12, row.sumNumber().intValue());
    row = null;
    assertTrue(freedBelow(before + bytes / 2, 500));
  }

  @Test
  void closingBothArraysFreesTheMemoryWithoutACollection() {
    long bytes = 1 << 20;
    List<INDArray> reachable = new ArrayList<>();
    long before = Tadpole.hostBytesInUse();
    for (int k = 0; k < 20; k++) {
      try (Scope _ = Scope.open();
          INDArray lent = Nd4jArrays.toNd4j(NDArray.ones(tadpole.DataType.INT8, bytes))) {
        reachable.add(lent);
      }
    }
    assertTrue(Tadpole.hostBytesInUse() < before + 2 * bytes);
    assertTrue(reachable.stream().allMatch(INDArray::wasClosed));
  }

  @Test
  void borrowedMemoryOutlivesTheLastReferenceToTheINDArray() throws InterruptedException {
    try (Scope _ = Scope.open()) {
      NDArray ours = Nd4jArrays.toTadpole(Nd4j.ones(1 << 23));
      freedBelow(0, 3);
      assertEquals(1, ours.getDouble(-1));
    }
  }

  @Test
  void aUseAfterTheINDArrayHasGoneThrows() {
    try (Scope scope = Scope.open()) {
      INDArray theirs = Nd4j.ones(4, 4);
      NDArray view = Nd4jArrays.toTadpole(theirs).transpose();
      theirs.close();
      assertThrows(IllegalStateException.class, () -> view.add(1));
      assertThrows(IllegalArgumentException.class, () -> Nd4jArrays.toTadpole(theirs));

      NDArray inWorkspace;
      try (MemoryWorkspace workspace = Nd4j.getWorkspaceManager().getAndActivateWorkspace("lent")) {
        inWorkspace = Nd4jArrays.toTadpole(Nd4j.ones(3, 4).getRow(1));
        assertEquals(4, inWorkspace.sum().getDouble());
      }
      assertThrows(IllegalStateException.class, inWorkspace::sum);
    }
  }

  @Test
  void aPrefetchedBatchKeepsItsElements() {
    int batches = 60;
    long length = 1 << 18;
    INDArray features = Nd4j.arange(batches).reshape(batches, 1).broadcast(batches, length);
    DataSetIterator rows = new ViewIterator(new DataSet(features, features), 1);
    // Only what is allocated while a batch is fetched lies in the iterator's workspace.
    rows.setPreProcessor(batch -> batch.setFeatures(batch.getFeatures().dup()));
    AsyncDataSetIterator prefetched = new AsyncDataSetIterator(rows, 2);
    try (Scope _ = Scope.open()) {
      List<NDArray> kept = new ArrayList<>();
      INDArray last = null;
      while (prefetched.hasNext()) {
        last = prefetched.next().getFeatures();
        assertTrue(last.isAttached());
        kept.add(Nd4jArrays.toTadpole(last));
      }
      assertEquals(batches, kept.size());
      assertEquals(1, kept.get(1).mean().getDouble(), "after later batches");
      prefetched.shutdown();
      for (int k = 0; k < batches; k++) {
        assertEquals(k, kept.get(k).mean().getDouble(), "after the workspace is freed");
      }
      INDArray freed = last;
      assertThrows(IllegalStateException.class, () -> Nd4jArrays.toTadpole(freed));
    }
  }

  /** A workspace of size 0 spills the array, and the larger one holds it in its block. */
  @ParameterizedTest
  @CsvSource({"destroy,0", "destroy,4096", "reset,4096", "destroy and refill,0"})
  void aUseAfterAnOpenWorkspaceHasLetGoThrows(String how, long size) {
    WorkspaceConfiguration sized = WorkspaceConfiguration.builder().initialSize(size).build();
    try (Scope _ = Scope.open();
        MemoryWorkspace workspace =
            Nd4j.getWorkspaceManager().getAndActivateWorkspace(sized, how + size)) {
      NDArray lent = Nd4jArrays.toTadpole(Nd4j.ones(3, 4));
      Nd4j.zeros(1 << 12);
      assertEquals(12, lent.sum().getDouble());
      if (how.equals("reset")) {
        ((Nd4jWorkspace) workspace).reset();
      } else {
        workspace.destroyWorkspace();
      }
      if (how.endsWith("refill")) {
        IntStream.range(0, 4).forEach(_ -> Nd4j.zeros(3, 4));
      }
      assertThrows(IllegalStateException.class, lent::sum);
    }
  }

  @Test
  void aUseAfterTheBufferHasMovedThrows() {
    List<Consumer<INDArray>> moves =
        List.of(
            parent -> parent.data().reallocate(1 << 20),
            parent -> parent.data().close(),
            INDArray::close);
    try (Scope _ = Scope.open()) {
      for (Consumer<INDArray> move : moves) {
        INDArray parent = Nd4j.ones(4, 4);
        NDArray whole = Nd4jArrays.toTadpole(parent);
        NDArray viewOfAView =
            Nd4jArrays.toTadpole(parent.getRow(1).get(NDArrayIndex.interval(1, 3)));
        move.accept(parent);
        assertThrows(IllegalStateException.class, whole::sum);
        assertThrows(IllegalStateException.class, viewOfAView::sum);
      }
      INDArray theirs = Nd4j.ones(4, 4);
      NDArray ours = Nd4jArrays.toTadpole(theirs);
      Nd4j.getCompressor().compressi(theirs, "GZIP");
      assertThrows(IllegalStateException.class, ours::sum);
    }
  }

  @Test
  void whatTheOtherSideCannotDescribeIsRefused() {
    try (Scope scope = Scope.open()) {
      NDArray x = NDArray.of(new int[] {1, 2, 3});
      assertThrows(IllegalArgumentException.class, () -> Nd4jArrays.toNd4j(x.slice(0, 2, 0, -1)));
      assertThrows(IllegalArgumentException.class, () -> Nd4jArrays.toNd4j(x.broadcastTo(2, 3)));
      assertThrows(IllegalArgumentException.class, () -> Nd4jArrays.toTadpole(Nd4j.create("text")));
    }
  }

  @Test
  void memoryThatAnArenaCanFreeIsNotLentOn() {
    try (Arena arena = Arena.ofShared();
        Scope _ = Scope.open()) {
      ByteBuffer buffer = arena.allocate(16, 4).asByteBuffer().order(ByteOrder.nativeOrder());
      NDArray wrapped = NDArray.wrap(buffer, tadpole.DataType.FLOAT32, 4);
      assertThrows(IllegalArgumentException.class, () -> Nd4jArrays.toNd4j(wrapped));
      assertEquals(Nd4j.zeros(4), Nd4jArrays.toNd4j(wrapped.copy()));
    }
  }

  private static boolean freedBelow(long bytes, int collections) throws InterruptedException {
    for (int k = 0; k < collections && Tadpole.hostBytesInUse() >= bytes; k++) {
      System.gc();
      Thread.sleep(20);
    }
    return Tadpole.hostBytesInUse() < bytes;
  }
}
