package tadpole;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tadpole.OtherJvm.outputOf;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoadingTest {
  /** What the other JVMs run. */
  public static void main(String[] args) {
    System.out.print(NDArray.ones(DataType.INT32, 1 << 20).sum());
  }

  private static Process start(Path folder) throws IOException {
    return OtherJvm.command(List.of("-Dtadpole.tmpdir=" + folder), LoadingTest.class).start();
  }

  @Test
  void severalClassLoadersEachGetTheLibrary() throws Exception {
    URL[] classes = {NDArray.class.getProtectionDomain().getCodeSource().getLocation()};
    for (int k = 0; k < 3; k++) {
      try (URLClassLoader loader = new URLClassLoader(classes, null)) {
        Class<?> arrays = loader.loadClass(NDArray.class.getName());
        Object x =
            arrays
                .getMethod("of", int[].class, long[].class)
                .invoke(null, new int[] {k, 2}, new long[0]);
        assertEquals(
            "[" + (k + 1) + ", 3]", arrays.getMethod("add", long.class).invoke(x, 1).toString());
      }
    }
  }

  @Test
  void severalJvmsShareAFolderAndLeaveItEmpty(@TempDir Path folder) throws Exception {
    List<Process> processes = new ArrayList<>();
    for (int k = 0; k < 4; k++) {
      processes.add(start(folder));
    }
    for (Process process : processes) {
      assertEquals("1048576", outputOf(process));
    }
    try (Stream<Path> left = Files.list(folder)) {
      assertEquals(0, left.count());
    }
  }

  @Test
  void anUnusableFolderIsNamedWithTheWayOut(@TempDir Path folder) throws Exception {
    String output = outputOf(start(folder.resolve("absent")));
    assertTrue(output.contains("absent") && output.contains("-Dtadpole.tmpdir=FOLDER"), output);
  }
}
