package tadpole;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SerialisationTest {
  /** BFLOAT16 [[1.5, -2], [0.25, 8]], as version 0.1.0 wrote it. Users have stored such bytes. */
  private static final String STORED =
      "rO0ABXNyABJ0YWRwb2xlLlNlcmlhbEZvcm0AAAAAAAAAAAIAAloADWhvbGRzQmZsb2F0MTZbAANucHl0AAJb"
          + "QnhwAXVyAAJbQqzzF/gGCFTgAgAAeHAAAACIk05VTVBZAQB2AHsnZGVzY3InOiAnPHUyJywgJ2ZvcnRyYW5f"
          + "b3JkZXInOiBGYWxzZSwgJ3NoYXBlJzogKDIsIDIpLCB9ICAgICAgICAgICAgICAgICAgICAgICAgICAgICAg"
          + "ICAgICAgICAgICAgICAgICAgICAgICAgICAgIArAPwDAgD4AQQ==";

  private final Scope scope = Scope.open();

  @AfterEach
  void closeScope() {
    scope.close();
  }

  @ParameterizedTest
  @EnumSource(DataType.class)
  void everyTypeAndLayoutComesBack(DataType type) throws Exception {
    NDArray x = NDArray.arange(type, 24).reshape(2, 3, 4);
    for (NDArray view :
        List.of(
            x,
            x.transpose(),
            x.slice(2, 3, 0, -2),
            x.slice(1, 0, 0),
            x.select(0, 1).broadcastTo(2, 3, 4),
            NDArray.ones(type))) {
      assertSameArray(view, read(written(view)));
      assertSameArray(view, throughKryo(view));
    }
  }

  @ParameterizedTest
  @EnumSource(Devices.class)
  void anArrayComesBackOnTheHost(Devices devices) throws Exception {
    NDArray x = NDArray.arange(DataType.INT32, 6).reshape(2, 3).to(devices.get()).transpose();
    assertSameArray(x, read(written(x)));
  }

  @Test
  void theStoredFormStays() throws Exception {
    NDArray x = NDArray.of(new double[] {1.5, -2, 0.25, 8}, 2, 2).astype(DataType.BFLOAT16);
    assertEquals(STORED, Base64.getEncoder().encodeToString(written(x)));
    assertSameArray(x, read(Base64.getDecoder().decode(STORED)));
  }

  @Test
  void theBytesAreThoseOfANpyFile(@TempDir Path folder) throws IOException {
    NDArray x = NDArray.linspace(DataType.FLOAT32, 0, 1, 6).reshape(2, 3).transpose();
    x.save(folder.resolve("x.npy"));
    assertArrayEquals(Files.readAllBytes(folder.resolve("x.npy")), SerialForm.of(x).npy());
  }

  @Test
  void anArrayThatIsReadJoinsNoScope() throws Exception {
    byte[] bytes = written(NDArray.of(new int[] {4}));
    NDArray cached;
    try (Scope task = Scope.open()) {
      cached = read(bytes);
    }
    assertSameArray(NDArray.of(new int[] {4}), cached);
  }

  @Test
  void damagedBytesAreRefused() {
    byte[] good = SerialForm.of(NDArray.of(new int[] {1, 2, 3})).npy();
    long before = Tadpole.hostBytesInUse();
    for (SerialForm form :
        List.of(
            new SerialForm(null, false),
            new SerialForm(new byte[0], false),
            new SerialForm(Arrays.copyOf(good, 40), false),
            new SerialForm(Arrays.copyOf(good, good.length - 1), false),
            new SerialForm(Arrays.copyOf(good, good.length + 4), false),
            new SerialForm(replaced(good, "(3,), }          ", "(99999999999,), }"), false),
            new SerialForm(replaced(good, "<i4", ">i4"), false),
            new SerialForm(good, true))) {
      assertThrows(InvalidObjectException.class, () -> read(written(form)));
    }
    assertTrue(Tadpole.hostBytesInUse() <= before);
  }

  @Test
  void aBoolIsReadAsZeroOrOne() throws Exception {
    byte[] npy = replaced(SerialForm.of(NDArray.of(new byte[] {0, 7})).npy(), "|i1", "|b1");
    assertSameArray(
        NDArray.of(new boolean[] {false, true}), read(written(new SerialForm(npy, false))));
  }

  @Test
  void closedAndHugeArraysAreRefused() {
    NDArray x = NDArray.ones(DataType.INT16);
    NDArray huge = x.broadcastTo(1L << 30);
    assertTrue(
        assertThrows(TadpoleException.class, () -> written(huge)).getMessage().contains("2 GiB"));
    x.close();
    assertThrows(IllegalStateException.class, () -> written(x));
  }

  /** Closes the copy. */
  private static void assertSameArray(NDArray expected, NDArray copy) {
    try {
      assertEquals(expected.type(), copy.type());
      assertEquals(Device.HOST, copy.device());
      assertArrayEquals(expected.shape(), copy.shape());
      assertArrayEquals(expected.toDoubleArray(), copy.toDoubleArray());
    } finally {
      copy.close();
    }
  }

  private static byte[] replaced(byte[] bytes, String text, String other) {
    return new String(bytes, StandardCharsets.ISO_8859_1)
        .replace(text, other)
        .getBytes(StandardCharsets.ISO_8859_1);
  }

  private static byte[] written(Object object) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(object);
    }
    return bytes.toByteArray();
  }

  private static NDArray read(byte[] bytes) throws IOException, ClassNotFoundException {
    return (NDArray) new ObjectInputStream(new ByteArrayInputStream(bytes)).readObject();
  }

  /** With nothing registered. */
  private static NDArray throughKryo(NDArray x) {
    Output out = new Output(64, -1);
    new Kryo().writeClassAndObject(out, x);
    return (NDArray) new Kryo().readClassAndObject(new Input(out.toBytes()));
  }
}
