package tadpole;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tadpole.DataType.FLOAT32;
import static tadpole.DataType.UINT8;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WrapTest extends ScopedTest {

  @Test
  void aBufferInTheOtherByteOrderIsRefusedUnlessItsElementsAreBytes() {
    ByteBuffer buffer = ByteBuffer.allocateDirect(8).putFloat(0, 1.5f).putFloat(4, -2f);
    String message =
        assertThrows(IllegalArgumentException.class, () -> NDArray.wrap(buffer, FLOAT32, 2))
            .getMessage();
    assertTrue(message.contains("BIG_ENDIAN") && message.contains("nativeOrder"), message);
    assertArrayEquals(new int[] {0x3f, 0xc0}, NDArray.wrap(buffer, UINT8, 2).toIntArray());
  }

  @Test
  void aSegmentIsShared() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment segment = arena.allocateFrom(ValueLayout.JAVA_FLOAT, 1, 2, 3);
      NDArray.wrap(segment.asSlice(4), FLOAT32, 2).muli(10);
      assertArrayEquals(new float[] {1, 20, 30}, segment.toArray(ValueLayout.JAVA_FLOAT));
      assertThrows(TadpoleException.class, () -> NDArray.wrap(segment, FLOAT32, 4));
      assertThrows(
          IllegalArgumentException.class, () -> NDArray.wrap(segment.asReadOnly(), FLOAT32));
      assertThrows(
          IllegalArgumentException.class,
          () -> NDArray.wrap(MemorySegment.ofArray(new float[1]), FLOAT32));
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theBufferOfAClosedArenaIsRefused(boolean isShared) {
    ByteBuffer buffer;
    NDArray x;
    NDArray view;
    NDArray copy;
    try (Arena arena = isShared ? Arena.ofShared() : Arena.ofConfined()) {
      buffer = arena.allocate(16, 4).asByteBuffer().order(ByteOrder.nativeOrder());
      x = NDArray.wrap(buffer, FLOAT32, 2, 2).fill(3);
      view = x.reshape(4);
      copy = x.transpose().reshape(4);
    }
    for (Executable use :
        List.<Executable>of(
            () -> NDArray.wrap(buffer, FLOAT32, 4),
            x::sum,
            view::toFloatArray,
            () -> copy.add(1, view),
            () -> NDArray.concat(0, copy, view),
            () -> SerialisationTest.written(x))) {
      assertTrue(assertThrows(IllegalStateException.class, use).getMessage().contains("arena"));
    }
    assertEquals(12, copy.sum().getDouble());
  }

  @Test
  void aConfinedArenaAdmitsNoOtherThread() {
    try (Arena arena = Arena.ofConfined()) {
      NDArray x = NDArray.wrap(arena.allocate(4).asByteBuffer(), UINT8, 4);
      CompletableFuture.runAsync(
              () -> assertThrows(WrongThreadException.class, x::sum),
              task -> new Thread(task).start())
          .join();
    }
  }
}
