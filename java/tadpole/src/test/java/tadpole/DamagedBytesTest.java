package tadpole;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Sets each byte of a serialised array to each other value, in a JVM with a small heap. */
class DamagedBytesTest {
  /** The array's own bytes: two codes, two extents, two checksums and six INT16 elements. */
  private static final int OWN_BYTES = 2 + 16 + 8 + 12;

  @Test
  void noDamageChangesAnArrayOrExhaustsTheHeap() throws Exception {
    OtherJvm.assertSucceeds(
        OtherJvm.command(
            List.of("-Xmx64m", "-XX:-OmitStackTraceInFastThrow"), DamagedBytesTest.class));
  }

  static void main() throws IOException {
    NDArray x = NDArray.of(new short[] {1, 2, 3, 4, 5, 6}, 2, 3);
    byte[] good = SerialisationTest.written(x);
    // One byte, which marks the end of the object, follows the array's own.
    int end = good.length - 1;
    for (int place = 0; place < good.length; place++) {
      boolean isOwn = place >= end - OWN_BYTES && place < end;
      for (int change = 1; change < 256; change++) {
        byte[] damaged = good.clone();
        damaged[place] ^= (byte) change;
        Object outcome = outcomeOf(damaged);
        if (outcome instanceof NDArray copy) {
          assertEquals(x.type() + " " + x, copy.type() + " " + copy, "byte " + place);
        }
        if (isOwn) {
          assertInstanceOf(InvalidObjectException.class, outcome, "byte " + place);
        }
      }
      Class<? extends IOException> refusal =
          isOwn ? InvalidObjectException.class : IOException.class;
      assertInstanceOf(refusal, outcomeOf(Arrays.copyOf(good, place)), "cut at " + place);
    }

    byte[] stored = Base64.getDecoder().decode(SerialisationTest.STORED_BY_0_1_0);
    // The length of the .npy bytes is the int before them. There are 128 of header and 8 of
    // elements.
    stored[stored.length - 136 - Integer.BYTES] = 0x40;
    assertInstanceOf(InvalidObjectException.class, outcomeOf(stored));
  }

  /**
   * Gives the object that is read, or the exception. An unchecked one from tadpole fails the test.
   */
  private static Object outcomeOf(byte[] bytes) {
    try (var in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
      return in.readObject();
    } catch (IOException | ClassNotFoundException e) {
      return e;
    } catch (NullPointerException e) {
      // The JDK throws this for some damage to the tags before the class's name.
      assertEquals(
          "tadpole.DamagedBytesTest",
          Arrays.stream(e.getStackTrace())
              .map(StackTraceElement::getClassName)
              .filter(name -> !name.startsWith("java."))
              .findFirst()
              .orElseThrow());
      return e;
    }
  }
}
