package tadpole;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static tadpole.DataType.INT32;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FileNamesTest {
  /** Two accents in UTF-8, a byte that is no UTF-8, and signs that mean something in a URI. */
  private static final List<String> ESCAPED_NAMES =
      List.of("%C3%A9.npy", "%C3%A8.npy", "%E9.npy", "a+b%20%2541%23%3F.npy");

  @ParameterizedTest
  @ValueSource(strings = {"C", "C.UTF-8"})
  void listedFilesKeepTheirNames(String locale, @TempDir Path folder) throws Exception {
    for (String name : ESCAPED_NAMES) {
      Files.createFile(Path.of(URI.create(folder.toUri() + name)));
    }
    ProcessBuilder command = OtherJvm.command(List.of(), FileNamesTest.class, folder.toString());
    command.environment().put("LC_ALL", locale);
    OtherJvm.assertSucceeds(command.directory(folder.toFile()));
  }

  /** The folder is also the working directory, so each file is read back by its name alone. */
  static void main(String[] args) throws IOException {
    Path folder = Path.of(args[0]);
    List<Path> files = filesIn(folder);
    for (int k = 0; k < files.size(); k++) {
      NDArray.full(INT32, k).save(files.get(k));
    }
    assertEquals(files, filesIn(folder));
    for (int k = 0; k < files.size(); k++) {
      assertEquals(k, NDArray.load(files.get(k).getFileName()).getLong());
    }
    // The root has a folder of this name, which must not matter to a relative path.
    NDArray.full(INT32, 9).save(Path.of("tmp"));
    assertEquals(9, NDArray.load(folder.resolve("tmp")).getLong());
    assertThrows(TadpoleException.class, () -> NDArray.load(Path.of("")));
  }

  private static List<Path> filesIn(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.sorted().toList();
    }
  }
}
