package tadpole.comparison;

import static java.util.Map.entry;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Map;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.function.ThrowingConsumer;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.memory.MemoryWorkspace;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.DynamicCustomOp;
import org.nd4j.linalg.api.ops.impl.scalar.ScalarAdd;
import org.nd4j.linalg.exception.ND4JIllegalStateException;
import org.nd4j.linalg.exception.ND4JOpProfilerException;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.indexing.BooleanIndexing;
import org.nd4j.linalg.indexing.conditions.Conditions;
import org.nd4j.linalg.ops.transforms.Transforms;
import org.nd4j.linalg.profiler.OpProfiler;
import org.nd4j.linalg.profiler.ProfilerConfig;
import tadpole.nd4j.OpCounts;

/** What an ND4J program sees: results that ND4J allocates, declined calls, errors and checks. */
class EverydayCallsTest {
  private static final Map<String, BinaryOperator<INDArray>> SERVED =
      Map.ofEntries(
          entry("add a number", (x, y) -> x.add(1.5)),
          entry("rdivi a number", (x, y) -> x.rdivi(3)),
          entry("gt a number", (x, y) -> x.gt(0.5)),
          entry("assign a number", (x, y) -> x.assign(2)),
          entry("mul", INDArray::mul),
          entry("subi", INDArray::subi),
          entry("lt", INDArray::lt),
          entry("max", Transforms::max),
          entry("addiRowVector", (x, y) -> x.addiRowVector(y.sum(0))),
          entry("muliColumnVector", (x, y) -> x.muliColumnVector(y.sum(true, 1))),
          entry("assign", INDArray::assign),
          entry("dup", (x, y) -> x.dup('f')),
          entry("castTo", (x, y) -> x.castTo(DataType.INT16)),
          entry("neg", (x, y) -> x.neg()),
          entry("tanh", (x, y) -> Transforms.tanh(x)),
          entry("relu", (x, y) -> Transforms.relu(x)),
          entry("softmax", (x, y) -> Transforms.softmax(x)),
          entry("isNaN", (x, y) -> x.isNaN()),
          entry("replaceWhere", (x, y) -> x.replaceWhere(y, Conditions.lessThan(0))),
          entry(
              "firstIndex", (x, y) -> BooleanIndexing.firstIndex(x, Conditions.greaterThan(1), 1)),
          entry("sum", (x, y) -> x.sum()),
          entry("sum keeping axes", (x, y) -> x.sum(true, -1)),
          entry("mean", (x, y) -> x.mean(0)),
          entry("std", (x, y) -> x.std(1)),
          entry("norm2", (x, y) -> x.norm2()),
          entry("argMax", (x, y) -> x.argMax(1)),
          entry("isMax", (x, y) -> Transforms.isMax(x.dup(), DataType.BOOL)),
          entry("distance2", (x, y) -> Nd4j.scalar(x.distance2(y))),
          entry("allCosineSimilarities", (x, y) -> Transforms.allCosineSimilarities(x, y, 1)),
          entry("equals", (x, y) -> Nd4j.createFromArray(x.equals(y), x.equals(x.dup()))));

  /** ND4J has rules of its own for these. */
  private static final Map<String, Supplier<INDArray>> DECLINED =
      Map.of(
          "other shapes of one length", () -> Nd4j.zeros(3, 2).assign(matrix()),
          "other lengths", () -> Nd4j.zeros(8).assign(matrix()),
          "mixed types", () -> matrix().add(matrix().castTo(DataType.DOUBLE)),
          "a vector's unit axis", () -> matrix().reshape(1, 6).norm2(0),
          "eps", () -> matrix().eps(matrix()),
          "no elements", () -> Nd4j.create(DataType.FLOAT, 0, 3).sum(0),
          "a product", () -> matrix().mmul(matrix().transpose()),
          "seeded draws", () -> Nd4j.rand(7, new long[] {4, 4}));

  private static final Map<String, Supplier<INDArray>> BAD =
      Map.of(
          "shapes",
              () ->
                  Nd4j.exec(
                      new DynamicCustomOp("add", new INDArray[] {matrix(), Nd4j.ones(4)}, null))[0],
          "z's shape", () -> matrix().sum(Nd4j.zeros(4), 0),
          "z's type", () -> matrix().sum(Nd4j.zeros(DataType.INT32, 3), 0),
          "an axis", () -> matrix().sum(2),
          "a type", () -> Transforms.exp(matrix().castTo(DataType.INT32)),
          "a closed array", () -> closed().addi(1),
          "a closed y", () -> matrix().addi(closed()));

  @TestFactory
  Stream<DynamicTest> servedCallsAgree() {
    return tests(
        SERVED,
        call -> {
          for (DataType type : new DataType[] {DataType.FLOAT, DataType.DOUBLE}) {
            assertEquals(
                Optional.empty(),
                Trial.difference(
                    Values.PLAIN,
                    Trial.ulps(type),
                    Route.TADPOLE,
                    trial -> call.apply(trial.array(type, 5, 7), trial.array(type, 5, 7))));
          }
        });
  }

  @TestFactory
  Stream<DynamicTest> declinedCallsKeepTheirResults() {
    return tests(
        DECLINED,
        call -> {
          OpCounts.reset();
          INDArray ours = Engine.TADPOLE.run(call);
          assertTrue(OpCounts.total().nd4j() > 0, OpCounts.report());
          assertNull(Trial.difference(ours, Engine.STOCK.run(call), 0));
        });
  }

  @TestFactory
  Stream<DynamicTest> badCallsRaiseTheSameErrors() {
    return tests(
        BAD,
        call -> {
          Exception stock = assertThrows(RuntimeException.class, () -> Engine.STOCK.run(call));
          assertEquals(
              stock.toString(),
              assertThrows(RuntimeException.class, () -> Engine.TADPOLE.run(call)).toString());
        });
  }

  @Test
  void countsEachCallOnce() {
    INDArray x = matrix();
    OpCounts.reset();
    x.addi(x).addi(x).addi(x.castTo(DataType.DOUBLE)).sum();
    assertEquals(new OpCounts.Count(2, 1), OpCounts.byOp().get("add"));
    assertEquals(new OpCounts.Count(4, 1), OpCounts.total());
    assertTrue(
        OpCounts.report().matches("(?s)op +tadpole +ND4J\n.*add +2 +1\n.*all +4 +1\n"),
        OpCounts.report());
  }

  @Test
  void heedsTheStridesThatLibnd4jIgnores() {
    INDArray x = Nd4j.zeros(2, 3, 2);
    ScalarAdd perTad =
        new ScalarAdd(
            x, Nd4j.createFromArray(new float[][] {{1, 9}, {2, 9}, {3, 9}}).getColumn(0), x, 0);
    perTad.setDimension(0, 2);
    Nd4j.exec(perTad);
    assertArrayEquals(new float[] {1, 1, 2, 2, 3, 3, 1, 1, 2, 2, 3, 3}, x.ravel().toFloatVector());
  }

  @Test
  void keepsTheChecksOfScopesAndOfNaN() {
    INDArray leaked;
    try (MemoryWorkspace workspace = Nd4j.getWorkspaceManager().getAndActivateWorkspace("left")) {
      leaked = matrix().sum(0);
      assertTrue(leaked.isAttached());
    }
    ProfilerConfig before = OpProfiler.getInstance().getConfig();
    try {
      Nd4j.getExecutioner()
          .setProfilingConfig(
              ProfilerConfig.builder().checkWorkspaces(true).checkForNAN(true).build());
      assertThrows(ND4JIllegalStateException.class, () -> leaked.addi(1));
      assertThrows(ND4JIllegalStateException.class, () -> leaked.addi(leaked));
      assertThrows(ND4JOpProfilerException.class, () -> Transforms.log(matrix()));
      assertThrows(ND4JOpProfilerException.class, () -> Nd4j.zeros(2).div(Nd4j.zeros(2)));
    } finally {
      Nd4j.getExecutioner().setProfilingConfig(before);
    }
  }

  @Test
  void servesSameDiff() {
    Supplier<INDArray> gradient =
        () -> {
          SameDiff graph = SameDiff.create();
          SDVariable weights = graph.var("weights", matrix().div(8));
          SDVariable hidden = graph.math().tanh(weights.mul(weights).add(0.5));
          graph
              .nn()
              .softmax(hidden, 1)
              .mul(graph.nn().relu(weights, 0))
              .mean(0)
              .norm2()
              .markAsLoss();
          return graph.calculateGradients(Map.of(), "weights").get("weights");
        };
    OpCounts.reset();
    assertNull(
        Trial.difference(
            Engine.TADPOLE.run(gradient), Engine.STOCK.run(gradient), Trial.ulps(DataType.FLOAT)));
    for (String name : new String[] {"multiply", "tanh", "softmax", "softmax_bp", "reduce_mean"}) {
      assertEquals(0, OpCounts.byOp().get(name).nd4j(), name);
    }
  }

  @Test
  void servesManyThreadsAndMoreShapesThanItsCacheHolds() {
    IntStream.range(1, 20_000)
        .parallel()
        .forEach(n -> {
          INDArray x = Nd4j.ones(DataType.INT32, 1 + n % 150, 1 + n / 150);
          assertEquals(
              (1 + n % 150) * (1 + n / 150) * 3, x.transpose().muli(3).sumNumber().intValue());
        });
  }

  private static <T> Stream<DynamicTest> tests(Map<String, T> calls, ThrowingConsumer<T> check) {
    return DynamicTest.stream(
        calls.entrySet().stream(), Map.Entry::getKey, call -> check.accept(call.getValue()));
  }

  private static INDArray matrix() {
    return Nd4j.createFromArray(new float[][] {{1, -2, 3}, {4, 5, 6}});
  }

  private static INDArray closed() {
    INDArray array = Nd4j.ones(2, 3);
    array.close();
    return array;
  }
}
