package tadpole.comparison;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.impl.transforms.custom.CumSum;
import org.nd4j.linalg.factory.Nd4j;
import tadpole.Tadpole;

/** Which threads help with calls. tadpole's workers exist only while they get calls. */
@Timeout(60)
class TeamsTest {
  private static final int LARGE = 1 << 20;

  private final INDArray counts = Nd4j.zeros(LARGE);
  private final INDArray square = Nd4j.ones(4, 4);
  private final INDArray ones = Nd4j.ones(1 << 14);
  private final INDArray sums = ones.ulike();
  private int added;

  @BeforeEach
  void allowTwoThreads() {
    Tadpole.setThreads(2);
  }

  @AfterEach
  void restoreThreads() {
    Tadpole.setThreads(0);
  }

  @Test
  void callsLeaveTheWorkersBetweenStockOpsAndReturnBesideProducts() throws Exception {
    Runnable product = () -> square.mmul(square);
    Runnable stockOp = () -> Nd4j.exec(new CumSum(ones, sums, false, false, 0));
    addUntilWorkersExist(true, product);
    addUntilWorkersExist(false, stockOp);
    addUntilWorkersExist(true, product);
    assertEquals(Nd4j.valueArrayOf(counts.shape(), (float) added), counts);
  }

  private void addUntilWorkersExist(boolean wanted, Runnable neighbour)
      throws IOException, InterruptedException {
    do {
      neighbour.run();
      counts.addi(1);
      added++;
      Thread.sleep(1);
    } while (workersExist() != wanted);
  }

  private static boolean workersExist() throws IOException {
    try (Stream<Path> threads = Files.list(Path.of("/proc/self/task"))) {
      return threads.anyMatch(TeamsTest::isWorker);
    }
  }

  private static boolean isWorker(Path thread) {
    try {
      return Files.readString(thread.resolve("comm")).equals("tadpole\n");
    } catch (IOException ended) {
      return false;
    }
  }
}
