package tadpole.spark;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.List;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.storage.BlockId;
import org.apache.spark.storage.BroadcastBlockId;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import tadpole.NDArray;

/** An array stays usable after Spark has dropped a block that holds it. */
class DroppedBlocksTest {
  @AutoClose
  private static final JavaSparkContext SPARK =
      new JavaSparkContext(
          new SparkConf()
              .setMaster("local[1]")
              .setAppName("test")
              .set("spark.driver.host", "127.0.0.1")
              .set("spark.driver.bindAddress", "127.0.0.1")
              .set("spark.ui.enabled", "false"));

  @Test
  void aCacheOutlivesTheCacheThatItWasFilteredFrom() {
    JavaRDD<NDArray> all =
        SPARK.parallelize(List.of(1, 2, 3), 1).map(k -> NDArray.of(new int[] {k})).cache();
    JavaRDD<NDArray> odd = all.filter(x -> x.getLong(0) % 2 == 1).cache();
    assertEquals(2, odd.count());
    all.unpersist(true);
    assertEquals(List.of(1L, 3L), odd.map(x -> x.getLong(0)).collect());
  }

  @Test
  @Timeout(120)
  void anArrayOutlivesItsCollectedBroadcast() throws InterruptedException {
    NDArray weights = NDArray.of(new int[] {4, 5});
    var broadcast = SPARK.broadcast(weights);
    BlockId block = new BroadcastBlockId(broadcast.id(), "");
    assertTrue(isStored(block));
    broadcast = null;
    while (isStored(block)) {
      System.gc();
      Thread.sleep(Duration.ofMillis(50));
    }
    assertArrayEquals(new int[] {4, 5}, weights.toIntArray());
  }

  /** Spark forgets a block's status only after it has disposed of the block's values. */
  private static boolean isStored(BlockId block) {
    return SparkEnv.get().blockManager().getStatus(block).isDefined();
  }
}
