package tadpole.bench;

import static tadpole.bench.Statistics.geometricMean;
import static tadpole.bench.Statistics.median;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.nd4j.linalg.api.buffer.DataType;
import tadpole.comparison.Network;
import tadpole.comparison.Training;

/** Times a DL4J training step in JVMs with and without the jar, which take turns. */
public final class UnderDl4j {
  private UnderDl4j() {}

  /** The arguments are a regular expression for the networks, and the JVMs per engine. */
  public static void main(String[] args) throws IOException, InterruptedException {
    int jvms = args.length > 1 ? Integer.parseInt(args[1]) : 3;
    List<Double> leads = new ArrayList<>();
    for (Network network : Network.values()) {
      if (args.length > 0 && !network.name().matches("(?i)" + args[0])) {
        continue;
      }
      double[] ours = new double[jvms];
      double[] stock = new double[jvms];
      for (int k = 0; k < jvms; k++) {
        stock[k] = stepMillis(false, network);
        ours[k] = stepMillis(true, network);
      }
      leads.add(median(stock) / median(ours));
      System.out.printf(
          "%-14s %5.2fx  ms with the jar %s, without %s%n",
          network, leads.get(leads.size() - 1), listed(ours), listed(stock));
    }
    System.out.printf("geometric mean %.2fx%n", geometricMean(leads, lead -> lead));
  }

  /** The mean over the second half of a run, when the JIT and the workspaces have settled. */
  private static double stepMillis(boolean withJar, Network network)
      throws IOException, InterruptedException {
    int steps =
        switch (network) {
          case DIGITS -> 400;
          case WIDE -> 40;
          case RECURRENT -> 120;
          case CONVOLUTIONAL -> 20;
        };
    double[] millis = Training.run(withJar, network, DataType.FLOAT, steps).millis();
    return Arrays.stream(millis).skip(steps / 2).average().orElseThrow();
  }

  private static List<String> listed(double[] millis) {
    return Arrays.stream(millis).mapToObj("%.2f"::formatted).toList();
  }
}
