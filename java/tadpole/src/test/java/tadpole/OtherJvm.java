package tadpole;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Runs a test's main method in a JVM of its own, with options of its own. */
final class OtherJvm {
  private OtherJvm() {}

  static ProcessBuilder command(List<String> options, Class<?> main, String... arguments) {
    ProcessBuilder builder =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "--enable-native-access=ALL-UNNAMED",
            "--class-path=" + System.getProperty("java.class.path"));
    builder.command().addAll(options);
    builder.command().add(main.getName());
    builder.command().addAll(List.of(arguments));
    return builder.redirectErrorStream(true);
  }

  static String outputOf(Process process) throws IOException {
    return new String(process.getInputStream().readAllBytes(), UTF_8);
  }

  /** Passes on what the JVM prints, which may hold a figure or a failed assertion. */
  static void assertSucceeds(ProcessBuilder command) throws IOException, InterruptedException {
    Process process = command.start();
    String output = outputOf(process);
    System.out.print(output);
    assertEquals(0, process.waitFor(), output);
  }
}
