package tadpole.bench;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Starts a JVM like this one. */
final class OtherJvm {
  private OtherJvm() {}

  static Process start(Class<?> main, String argument, String... options) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("--enable-native-access=ALL-UNNAMED");
    command.add("--sun-misc-unsafe-memory-access=allow"); // JavaCPP, under ND4J, uses it
    command.addAll(List.of(options));
    command.addAll(
        List.of("--class-path", System.getProperty("java.class.path"), main.getName(), argument));
    return new ProcessBuilder(command).redirectError(Redirect.INHERIT).start();
  }
}
