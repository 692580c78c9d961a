package tadpole.comparison;

import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.dataset.DataSet;
import org.nd4j.linalg.factory.Nd4j;

/** A plain DL4J program, and its runs in new JVMs with and without the jar. */
public final class Training {
  /** What a run printed: its executioner's simple name, and each step's loss and time. */
  public record Run(String executioner, double[] losses, double[] millis) {}

  private Training() {}

  /** The arguments are a {@link Network}, a data type and a number of steps. */
  public static void main(String[] args) {
    Network kind = Network.valueOf(args[0]);
    DataType type = DataType.valueOf(args[1]);
    List<DataSet> batches = kind.batches(type);
    MultiLayerNetwork network = kind.create(type);
    StringBuilder log = new StringBuilder(Nd4j.getExecutioner().getClass().getSimpleName());
    for (int step = 0; step < Integer.parseInt(args[2]); step++) {
      long start = System.nanoTime();
      network.fit(batches.get(step % batches.size()));
      log.append('\n')
          .append(network.score())
          .append(' ')
          .append((System.nanoTime() - start) / 1e6);
    }
    System.out.println(log);
  }

  /** {@return a run in a new JVM, which gets these options} */
  public static Run run(
      boolean withJar, Network network, DataType type, int steps, String... options)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("--enable-native-access=ALL-UNNAMED", "-cp", classPath(withJar)));
    command.addAll(List.of(options));
    command.addAll(List.of(Training.class.getName(), network.name(), type.name(), "" + steps));
    Process process = new ProcessBuilder(command).redirectError(Redirect.INHERIT).start();
    List<String> lines = process.inputReader().lines().toList();
    if (process.waitFor() != 0) {
      throw new IllegalStateException("training failed after printing " + lines);
    }
    return new Run(lines.get(0), column(lines, 0), column(lines, 1));
  }

  private static double[] column(List<String> lines, int index) {
    return lines.stream()
        .skip(1)
        .mapToDouble(line -> Double.parseDouble(line.split(" ", -1)[index]))
        .toArray();
  }

  private static String classPath(boolean withJar) {
    return Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
        .filter(entry -> withJar || !entry.matches(".*/tadpole-nd4j/(target/[^/]*|[\\d.]+/[^/]*)"))
        .collect(Collectors.joining(File.pathSeparator));
  }
}
