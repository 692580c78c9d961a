package tadpole.bench;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;

/** Starts a JVM like this one. */
final class OtherJvm {
  private OtherJvm() {}

  static Process start(Class<?> main, String argument) throws IOException {
    return new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "--enable-native-access=ALL-UNNAMED",
            "--class-path",
            System.getProperty("java.class.path"),
            main.getName(),
            argument)
        .redirectError(Redirect.INHERIT)
        .start();
  }
}
