package tadpole.comparison;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.dataset.DataSet;
import tadpole.nd4j.OpCounts;

class TrainingTest {
  private static final int EPOCH = 28;
  private static final int STEPS = 5 * EPOCH;

  /**
   * Five epochs, in two JVMs whose class paths differ only in the jar. Training amplifies rounding:
   * on ND4J alone, one ULP in the first FLOAT weights moves the loss by a relative 2e-5 within an
   * epoch, and by 2e-2 within five.
   */
  @ParameterizedTest
  @CsvSource({"DOUBLE,1e-10,1e-10", "FLOAT,1e-4,2e-2"})
  void theDigitsTrainToTheSameLossWithAndWithoutTheJar(
      DataType type, double inFirstEpoch, double later) throws Exception {
    Training.Run ours = Training.run(true, Network.DIGITS, type, STEPS);
    Training.Run stock = Training.run(false, Network.DIGITS, type, STEPS);
    assertEquals("TadpoleExecutioner", ours.executioner());
    assertEquals("NativeOpExecutioner", stock.executioner());
    assertTrue(ours.losses()[STEPS - 1] < ours.losses()[0] / 10, "it has learnt nothing");
    for (int step = 0; step < STEPS; step++) {
      double loss = stock.losses()[step];
      assertEquals(
          loss, ours.losses()[step], loss * (step < EPOCH ? inFirstEpoch : later), "step " + step);
    }
  }

  @ParameterizedTest
  @EnumSource(Network.class)
  void eachNetworkTakesTheSameStepsMostlyOnTadpole(Network kind) {
    Supplier<Double> thirdLoss =
        () -> {
          List<DataSet> batches = kind.batches(DataType.DOUBLE);
          MultiLayerNetwork network = kind.create(DataType.DOUBLE);
          OpCounts.reset();
          for (int step = 0; step < 3; step++) {
            network.fit(batches.get(0));
          }
          return network.score();
        };
    double stock = Engine.STOCK.run(thirdLoss);
    assertEquals(stock, Engine.TADPOLE.run(thirdLoss), 1e-9 * stock);
    Set<String> onNd4j =
        OpCounts.byOp().keySet().stream()
            .filter(name -> OpCounts.byOp().get(name).nd4j() > 0)
            .collect(Collectors.toSet());
    assertTrue(
        Set.of("matmul", "dropout_inverted", "col2im", "maxpool2d", "maxpool2d_bp")
            .containsAll(onNd4j),
        OpCounts.report());
  }
}
