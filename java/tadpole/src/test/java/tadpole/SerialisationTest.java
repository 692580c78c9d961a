package tadpole;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SerialisationTest extends ScopedTest {
  /** BFLOAT16 [[1.5, -2], [0.25, 8]], as version 0.1.0 wrote it. Users have stored such bytes. */
  static final String STORED_BY_0_1_0 =
      "rO0ABXNyABJ0YWRwb2xlLlNlcmlhbEZvcm0AAAAAAAAAAAIAAloADWhvbGRzQmZsb2F0MTZbAANucHl0AAJb"
          + "QnhwAXVyAAJbQqzzF/gGCFTgAgAAeHAAAACIk05VTVBZAQB2AHsnZGVzY3InOiAnPHUyJywgJ2ZvcnRyYW5f"
          + "b3JkZXInOiBGYWxzZSwgJ3NoYXBlJzogKDIsIDIpLCB9ICAgICAgICAgICAgICAgICAgICAgICAgICAgICAg"
          + "ICAgICAgICAgICAgICAgICAgICAgICAgICAgIArAPwDAgD4AQQ==";

  /** The same array as it is written today. */
  private static final String STORED =
      "rO0ABXNyABN0YWRwb2xlLlNlcmlhbEFycmF5AAAAAAAAAAEDAAB4cHciEQIAAAAAAAAAAgAAAAAAAAAC"
          + "g7//l8A/AMCAPgBBPrXKx3g=";

  @TempDir private Path folder;

  @ParameterizedTest
  @EnumSource(DataType.class)
  void everyTypeAndLayoutComesBack(DataType type) throws Exception {
    for (NDArray view : layoutsOf(type)) {
      assertSameArray(view, read(written(view)));
      assertSameArray(view, throughKryo(view));
      assertSameArray(view, throughKryo5(view));
    }
  }

  /** The two files hold {@link #layoutsOf} each type, as version 0.1.0 wrote them. */
  @Test
  void storedArraysOpen() throws Exception {
    try (var plain = new ObjectInputStream(getClass().getResourceAsStream("/arrays-0.1.0.ser"));
        var ofKryo = new Input(getClass().getResourceAsStream("/arrays-0.1.0.kryo"))) {
      for (DataType type : DataType.values()) {
        for (NDArray expected : layoutsOf(type)) {
          assertSameArray(expected, (NDArray) plain.readObject());
          assertSameArray(expected, (NDArray) new Kryo().readClassAndObject(ofKryo));
        }
      }
    }
  }

  @Test
  void anArrayOfManyChunksComesBack() throws Exception {
    NDArray x = NDArray.arange(DataType.INT32, 100_003);
    assertSameArray(x, read(written(x)));
    assertSameArray(x, throughKryo(x));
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
    assertSameArray(x, read(Base64.getDecoder().decode(STORED_BY_0_1_0)));
  }

  @Test
  void anArrayThatIsReadJoinsNoScope() throws Exception {
    byte[] bytes = written(NDArray.of(new int[] {4}));
    NDArray cached;
    try (Scope _ = Scope.open()) {
      cached = read(bytes);
    }
    assertSameArray(NDArray.of(new int[] {4}), cached);
  }

  @Test
  void damagedNpyBytesAreRefused() throws IOException {
    byte[] good = npyOf(NDArray.of(new int[] {1, 2, 3}));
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
    byte[] npy = replaced(npyOf(NDArray.of(new byte[] {0, 7})), "|i1", "|b1");
    assertSameArray(
        NDArray.of(new boolean[] {false, true}), read(written(new SerialForm(npy, false))));
    NDArray unchecked =
        NDArray.wrap(ByteBuffer.allocateDirect(2).put(1, (byte) 7), DataType.BOOL, 2);
    assertSameArray(NDArray.of(new boolean[] {false, true}), read(written(unchecked)));
  }

  @Test
  void aClosedArrayIsRefused() {
    NDArray x = NDArray.ones(DataType.INT16);
    x.close();
    assertThrows(IllegalStateException.class, () -> written(x));
  }

  /** The array that is written is mostly untouched pages, and the bytes are never all held. */
  @Test
  void anArrayAbove2GiBComesBack() throws Exception {
    NDArray huge = NDArray.empty(DataType.INT16, (1L << 30) + 1).setLong(7, -1);
    Pipe pipe = Pipe.open();
    Future<?> writer =
        ForkJoinPool.commonPool()
            .submit(() -> {
              try (var out =
                  new ObjectOutputStream(
                      new BufferedOutputStream(Channels.newOutputStream(pipe.sink()), 1 << 16))) {
                out.writeObject(huge);
              }
              return null;
            });
    try (var in =
        new ObjectInputStream(
            new BufferedInputStream(Channels.newInputStream(pipe.source()), 1 << 16))) {
      NDArray copy = (NDArray) in.readObject();
      assertEquals(7, copy.getLong(1L << 30));
      copy.close();
    }
    writer.get();
  }

  private static List<NDArray> layoutsOf(DataType type) {
    NDArray x = NDArray.arange(type, 24).reshape(2, 3, 4);
    return List.of(
        x,
        x.transpose(),
        x.slice(2, 3, 0, -2),
        x.slice(1, 0, 0),
        x.select(0, 1).broadcastTo(2, 3, 4),
        NDArray.ones(type));
  }

  private byte[] npyOf(NDArray x) throws IOException {
    x.save(folder.resolve("x.npy"));
    return Files.readAllBytes(folder.resolve("x.npy"));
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

  static byte[] written(Object object) throws IOException {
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

  /** Kryo 5 by default takes only the classes that are listed, but it needs no serialiser named. */
  private static NDArray throughKryo5(NDArray x) {
    var kryo = new com.esotericsoftware.kryo.kryo5.Kryo();
    kryo.register(NDArray.class);
    var out = new com.esotericsoftware.kryo.kryo5.io.Output(64, -1);
    kryo.writeClassAndObject(out, x);
    return (NDArray)
        kryo.readClassAndObject(new com.esotericsoftware.kryo.kryo5.io.Input(out.toBytes()));
  }
}
