package tadpole;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tadpole.DataType.DOUBLE;
import static tadpole.DataType.FLOAT32;
import static tadpole.TadpoleException.Kind.DEVICE;
import static tadpole.TadpoleException.Kind.INVALID_ARGUMENT;
import static tadpole.TadpoleException.Kind.IO;
import static tadpole.TadpoleException.Kind.OUT_OF_MEMORY;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class ErrorsTest {
  private static void assertRefused(TadpoleException.Kind kind, String cause, Executable call) {
    TadpoleException refusal = assertThrows(TadpoleException.class, call);
    assertEquals(kind, refusal.kind());
    assertTrue(refusal.getMessage().contains(cause), refusal.getMessage());
  }

  private static ByteBuffer directBuffer(int bytes) {
    return ByteBuffer.allocateDirect(bytes).order(ByteOrder.nativeOrder());
  }

  @Test
  void aWrongShapeThrowsTheNativeMessageAndWritesNothing() {
    try (Scope _ = Scope.open()) {
      NDArray x = NDArray.ones(FLOAT32, 2, 3, 8);
      NDArray z = NDArray.full(FLOAT32, -7, 2, 3, 8);
      int multiply = Ops.Broadcast.Multiply;
      assertRefused(
          INVALID_ARGUMENT,
          "broadcast Multiply: y [2,4] must have extents [2,8]",
          () -> NativeOps.execBroadcast(multiply, x, NDArray.ones(FLOAT32, 2, 4), z, 0, 2));
      assertRefused(
          INVALID_ARGUMENT,
          "dimension 3",
          () -> NativeOps.execBroadcast(multiply, x, NDArray.ones(FLOAT32, 8), z, 3));
      assertEquals(-7, z.max().getDouble());
      NativeOps.execBroadcast(multiply, x, NDArray.full(FLOAT32, 2, 2, 8), z, 0, 2);
      assertEquals(2, z.min().getDouble());
    }
  }

  @Test
  void badArgumentsThrow() {
    try (Scope _ = Scope.open()) {
      NDArray x = NDArray.ones(FLOAT32, 2, 3);
      assertRefused(INVALID_ARGUMENT, "no opNum 99", () -> NativeOps.execScalar(99, x, 1, x));
      assertRefused(INVALID_ARGUMENT, "negative", () -> NDArray.empty(FLOAT32, -1));
      assertRefused(INVALID_ARGUMENT, "rank 33", () -> NDArray.empty(FLOAT32, new long[33]));
      assertRefused(INVALID_ARGUMENT, "5 values", () -> x.copyFrom(new float[5]));
      assertRefused(INVALID_ARGUMENT, "index 3", () -> x.getDouble(0, 3));
      assertRefused(INVALID_ARGUMENT, "overlap itself", () -> x.broadcastTo(2, 2, 3).addi(1));
      assertRefused(
          INVALID_ARGUMENT, "does not continue", () -> NDArray.concat(0, x, x.transpose()));
      assertRefused(INVALID_ARGUMENT, "15 bytes", () -> NDArray.wrap(directBuffer(15), DOUBLE, 2));
      assertRefused(
          INVALID_ARGUMENT, "aligned", () -> NDArray.wrap(directBuffer(17).position(1), DOUBLE, 2));
      assertRefused(OUT_OF_MEMORY, "out of host memory", () -> NDArray.empty(DOUBLE, 1L << 55));
      assertRefused(IO, "No such file", () -> NDArray.load(Path.of("absent.npy")));
      assertRefused(DEVICE, "", () -> x.to(Device.cuda(99)));
      assertThrows(
          IllegalArgumentException.class,
          () -> NDArray.wrap(ByteBuffer.allocate(8).order(ByteOrder.nativeOrder()), DOUBLE));
      assertThrows(
          IllegalArgumentException.class,
          () ->
              NDArray.wrap(
                  directBuffer(8).asReadOnlyBuffer().order(ByteOrder.nativeOrder()), DOUBLE));
      assertThrows(NullPointerException.class, () -> x.add(x, null));
      assertThrows(NullPointerException.class, () -> x.add((NDArray) null));
    }
  }

  @Test
  void emptyArraysHaveTheirShapesChecked() {
    try (Scope _ = Scope.open()) {
      assertRefused(
          INVALID_ARGUMENT,
          "[0,300]",
          () -> NDArray.ones(FLOAT32, 200, 300).add(NDArray.empty(FLOAT32, 0, 300)));
      assertRefused(INVALID_ARGUMENT, "-1", () -> NDArray.zeros(FLOAT32, 0, 3, 4).reshape(0, -1));
    }
  }

  /** Views made with wild arguments, and then written, stay inside their array. */
  @Test
  void noViewReachesOutsideItsBuffer() {
    long[] wild = {
      Long.MIN_VALUE,
      -1L << 40,
      -7,
      -3,
      -2,
      -1,
      0,
      1,
      2,
      3,
      4,
      6,
      12,
      1L << 32,
      1L << 62,
      Long.MAX_VALUE
    };
    Random random = new Random(1);
    ByteBuffer memory = directBuffer(3 * 96);
    int written = 0;
    for (int round = 0; round < 20_000; round++) {
      try (Scope _ = Scope.open()) {
        NDArray view = NDArray.wrap(memory.position(96), FLOAT32, 2, 3, 4);
        for (int step = random.nextInt(3); step >= 0; step--) {
          long[] n = random.ints(3, 0, wild.length).mapToLong(k -> wild[k]).toArray();
          int axis = random.nextInt(7) - 3;
          view =
              switch (random.nextInt(6)) {
                case 0 -> view.select(axis, n[0]);
                case 1 -> view.reshape(n[0], n[1]);
                case 2 -> view.permute(n[0] % 3, n[1] % 3, n[2] % 3);
                case 3 -> view.broadcastTo(n[0], n[1], n[2]);
                default -> view.slice(axis, n[0], n[1], n[2]);
              };
        }
        view.fill(-1.1);
        written++;
      } catch (TadpoleException refused) {
        assertEquals(INVALID_ARGUMENT, refused.kind());
      }
    }
    assertTrue(written > 1000);
    for (int guard : new int[] {0, 2 * 96}) {
      byte[] bytes = new byte[96];
      memory.get(guard, bytes);
      assertArrayEquals(new byte[96], bytes);
    }
  }
}
