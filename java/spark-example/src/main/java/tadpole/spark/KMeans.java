package tadpole.spark;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.api.java.function.Function;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.storage.StorageLevel;
import tadpole.DataType;
import tadpole.NDArray;
import tadpole.NativeOps;
import tadpole.Ops;
import tadpole.Scope;
import tadpole.Tadpole;

/**
 * Standardises a data set and clusters it. The data set is an RDD of blocks of [rows, features].
 */
public final class KMeans {
  /** The centres, and the sum of the squared distances to the centres of the step before. */
  public record Clusters(NDArray centres, double inertia) {}

  private KMeans() {}

  /** The arguments are a .npy matrix and the number of clusters. */
  public static void main(String[] args) {
    if (args.length != 2) {
      throw new IllegalArgumentException("usage: KMeans FILE.npy CLUSTERS");
    }
    SparkConf settings =
        new SparkConf().setAppName("k-means").setIfMissing("spark.master", "local[*]");
    try (JavaSparkContext spark = new JavaSparkContext(settings)) {
      NDArray data = NDArray.load(Path.of(args[0]));
      Clusters clusters =
          fit(standardised(distribute(spark, data, 8)), Integer.parseInt(args[1]), 10);
      System.out.println(clusters.centres() + "\ninertia " + clusters.inertia());
    }
  }

  /** {@return a matrix cut into blocks of rows, one per partition} */
  public static JavaRDD<NDArray> distribute(JavaSparkContext spark, NDArray data, int partitions) {
    long rows = data.shape()[0];
    List<NDArray> blocks = new ArrayList<>();
    for (int k = 0; k < partitions; k++) {
      blocks.add(data.slice(0, rows * k / partitions, rows * (k + 1) / partitions));
    }
    return spark.parallelize(blocks, partitions);
  }

  /** {@return the data in DOUBLE, with mean 0 and deviation 1 in each feature that varies} */
  public static JavaRDD<NDArray> standardised(JavaRDD<NDArray> blocks) {
    NDArray[] totals =
        total(
            blocks,
            x ->
                new NDArray[] {
                  NDArray.full(DataType.DOUBLE, (double) x.shape()[0]),
                  x.astype(DataType.DOUBLE).sum(0)
                });
    NDArray mean = totals[1].div(totals[0]);
    NDArray deviation =
        total(blocks, x -> new NDArray[] {x.sub(mean).square().sum(0)})[0].div(totals[0]).sqrt();
    // Spark cannot see native memory, so the blocks are cached as bytes.
    return blocks
        .map(x -> inTask(x, block -> new NDArray[] {safelyDivided(block.sub(mean), deviation)})[0])
        .persist(StorageLevel.MEMORY_AND_DISK_SER());
  }

  /**
   * {@return the clusters after some steps of Lloyd's algorithm, from the first rows as centres}
   */
  public static Clusters fit(JavaRDD<NDArray> blocks, int clusters, int steps) {
    JavaSparkContext spark = JavaSparkContext.fromSparkContext(blocks.context());
    NDArray centres = blocks.first().slice(0, 0, clusters);
    if (clusters < 1 || centres.shape()[0] != clusters) {
      throw new IllegalArgumentException("the first block cannot start " + clusters + " clusters");
    }
    double inertia = Double.NaN;
    for (int step = 0; step < steps; step++) {
      Broadcast<NDArray> shared = spark.broadcast(centres);
      NDArray[] totals = total(blocks, x -> assign(x, shared.value()));
      shared.destroy();
      try (Scope scope = Scope.open()) {
        NDArray counts = totals[1].reshape(-1, 1);
        // A centre without rows stays where it is.
        centres = scope.keep(safelyDivided(totals[0], counts).addi(centres.mul(counts.eq(0))));
      }
      inertia = totals[2].getDouble();
    }
    return new Clusters(centres, inertia);
  }

  /** The sum and the count of the rows nearest to each centre, and their inertia. */
  private static NDArray[] assign(NDArray x, NDArray centres) {
    long[] pairs = {x.shape()[0], centres.shape()[0]};
    NDArray distances =
        NativeOps.execReduce3(
            Ops.Reduce3.EuclideanDistance, x, centres, NDArray.empty(x.type(), pairs), 1);
    NDArray nearest =
        NativeOps.execIsMax(Ops.IsMax.IndexMin, distances, NDArray.empty(x.type(), pairs), 1);
    NDArray sums =
        NativeOps.execReduce3(
            Ops.Reduce3.Dot, nearest, x, NDArray.empty(x.type(), centres.shape()), 0);
    return new NDArray[] {sums, nearest.sum(0), distances.min(1).square().sum()};
  }

  /** Adds up, over all blocks, the arrays that a function gives for each. */
  private static NDArray[] total(JavaRDD<NDArray> blocks, Function<NDArray, NDArray[]> terms) {
    return blocks.treeAggregate(
        new NDArray[0], (sums, x) -> add(sums, inTask(x, terms)), KMeans::add);
  }

  /** Adds in place, and frees the terms. No sums yet count as zeros. */
  private static NDArray[] add(NDArray[] sums, NDArray[] terms) {
    if (sums.length == 0) {
      return terms;
    }
    for (int k = 0; k < terms.length; k++) {
      sums[k].addi(terms[k]);
      terms[k].close();
    }
    return sums;
  }

  /** Runs on the cores that Spark gave this task, and frees all arrays but the results. */
  private static NDArray[] inTask(NDArray x, Function<NDArray, NDArray[]> work) throws Exception {
    Tadpole.setThreads((int) Math.ceil(TaskContext.get().cpuAmount().toDouble()));
    try (Scope scope = Scope.open()) {
      return Arrays.stream(work.call(x)).map(scope::keep).toArray(NDArray[]::new);
    }
  }

  /** 0 where y is. */
  private static NDArray safelyDivided(NDArray x, NDArray y) {
    return NativeOps.execPairwiseTransform(
        Ops.Pairwise.SafeDivide, x, y, NDArray.empty(x.type(), x.shape()));
  }
}
