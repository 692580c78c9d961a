package tadpole.bench;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.bytedeco.javacpp.BytePointer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.impl.indexaccum.custom.ArgMax;
import org.nd4j.linalg.api.ops.impl.reduce.floating.Norm2;
import org.nd4j.linalg.api.ops.impl.reduce.same.Max;
import org.nd4j.linalg.api.ops.impl.reduce3.CosineSimilarity;
import org.nd4j.linalg.api.ops.impl.reduce3.Dot;
import org.nd4j.linalg.api.ops.impl.reduce3.EuclideanDistance;
import org.nd4j.linalg.api.ops.impl.reduce3.ManhattanDistance;
import org.nd4j.linalg.api.ops.impl.scalar.Pow;
import org.nd4j.linalg.api.ops.impl.scalar.comparison.ScalarGreaterThan;
import org.nd4j.linalg.api.ops.impl.summarystats.Variance;
import org.nd4j.linalg.api.ops.impl.transforms.any.IsMax;
import org.nd4j.linalg.api.ops.impl.transforms.pairwise.arithmetic.Axpy;
import org.nd4j.linalg.api.ops.impl.transforms.strict.Exp;
import org.nd4j.linalg.api.ops.impl.transforms.strict.Log;
import org.nd4j.linalg.api.ops.impl.transforms.strict.Mish;
import org.nd4j.linalg.api.ops.impl.transforms.strict.Sigmoid;
import org.nd4j.linalg.api.ops.impl.transforms.strict.SoftPlus;
import org.nd4j.linalg.api.ops.impl.transforms.strict.Tanh;
import org.nd4j.linalg.factory.Broadcast;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.indexing.INDArrayIndex;
import org.nd4j.linalg.indexing.NDArrayIndex;
import tadpole.NDArray;
import tadpole.Scope;

final class Nd4jSubject implements Subject {
  private final List<INDArray> owned = new ArrayList<>();
  private final DataType outputType;
  private final long[] outputShape;
  private final INDArray output;
  private final Consumer<INDArray> call;

  Nd4jSubject(Workload workload) {
    DataType type = typeOf(workload.inputType());
    List<INDArray> inputs = new ArrayList<>();
    for (Workload.Input input : workload.inputs()) {
      INDArray array = Nd4j.createUninitialized(type, input.shape());
      owned.add(array);
      try (Scope _ = Scope.open()) {
        NDArray memory = NDArray.wrap(memoryOf(array), workload.inputType(), input.shape());
        Workload.fill(memory, inputs.size());
      }
      INDArrayIndex[] slices =
          input.slices().stream()
              .map(slice -> NDArrayIndex.interval(slice.start(), slice.step(), slice.stop()))
              .toArray(INDArrayIndex[]::new);
      inputs.add((slices.length == 0 ? array : array.get(slices)).permute(ints(input.order())));
    }
    outputType = typeOf(workload.outputType());
    outputShape = workload.outputShape(inputs.get(0).shape());
    output = Nd4j.createUninitialized(outputType, outputShape);
    owned.add(output);
    call = callOf(workload, inputs.get(0), inputs.get(inputs.size() - 1));
  }

  /** A view of the output's memory. */
  NDArray output(tadpole.DataType type) {
    return NDArray.wrap(memoryOf(output), type, outputShape);
  }

  @Override
  public void intoGivenOutput() {
    call.accept(output);
  }

  @Override
  public void intoNewArray() {
    try (INDArray z = Nd4j.createUninitialized(outputType, outputShape)) {
      call.accept(z);
    }
  }

  @Override
  public void close() {
    owned.forEach(INDArray::close);
  }

  private static ByteBuffer memoryOf(INDArray array) {
    return new BytePointer(array.data().addressPointer())
        .capacity(array.length() * array.data().getElementSize())
        .asByteBuffer();
  }

  private static DataType typeOf(tadpole.DataType type) {
    return switch (type) {
      case FLOAT32 -> DataType.FLOAT;
      case HALF -> DataType.FLOAT16;
      case INT32 -> DataType.INT32;
      case INT64 -> DataType.INT64;
      case UINT8 -> DataType.UINT8;
      default -> DataType.valueOf(type.name());
    };
  }

  private static int[] ints(long[] values) {
    return Arrays.stream(values).mapToInt(Math::toIntExact).toArray();
  }

  private static Consumer<INDArray> callOf(Workload workload, INDArray x, INDArray y) {
    int[] axes = ints(workload.dimensions());
    Double number = workload.scalar();
    String kind =
        workload
            .family()
            .replaceAll("(transform|reduce)_.*|summary_stats", "")
            .replace("scalar_bool", "scalar");
    return switch ((kind + " " + workload.op()).strip()) {
      case "scalar Add" -> z -> x.add(number, z);
      case "scalar Multiply" -> z -> x.mul(number, z);
      case "scalar Divide" -> z -> x.div(number, z);
      case "scalar Pow" -> z -> Nd4j.exec(new Pow(x, z, number));
      case "scalar GreaterThan" -> z -> Nd4j.exec(new ScalarGreaterThan(x, z, number));
      case "pairwise Add" -> z -> x.add(y, z);
      case "pairwise Multiply" -> z -> x.mul(y, z);
      case "pairwise Axpy" -> z -> Nd4j.exec(new Axpy(x, y, z, workload.params()[0]));
      case "broadcast Add" -> z -> Broadcast.add(x, y, z, axes);
      case "broadcast Subtract" -> z -> Broadcast.sub(x, y, z, axes);
      case "broadcast Multiply" -> z -> Broadcast.mul(x, y, z, axes);
      case "Assign" -> z -> z.assign(x);
      case "Exp" -> z -> Nd4j.exec(new Exp(x, z));
      case "Log" -> z -> Nd4j.exec(new Log(x, z));
      case "Tanh" -> z -> Nd4j.exec(new Tanh(x, z));
      case "Sigmoid" -> z -> Nd4j.exec(new Sigmoid(x, z));
      case "SoftPlus" -> z -> Nd4j.exec(new SoftPlus(x, z));
      case "Mish" -> z -> Nd4j.exec(new Mish(x, z));
      case "Sum" -> z -> x.sum(z, axes);
      case "Mean" -> z -> x.mean(z, axes);
      case "Max" -> z -> Nd4j.exec(new Max(x, z, axes));
      case "Norm2" -> z -> Nd4j.exec(new Norm2(x, z, axes));
      case "SummaryStatsVariance" -> z -> Nd4j.exec(new Variance(x, z, true, axes));
      case "index_reduce IndexMax" ->
          z -> Nd4j.exec(new ArgMax(new INDArray[] {x}, new INDArray[] {z}, false, axes));
      case "is_max IndexMax" -> z -> Nd4j.exec(new IsMax(x, z, axes));
      case "reduce3 Dot" -> z -> Nd4j.exec(new Dot(x, y, z, axes));
      case "reduce3 EuclideanDistance" -> z -> Nd4j.exec(new EuclideanDistance(x, y, z, axes));
      case "reduce3 CosineSimilarity" -> z -> Nd4j.exec(new CosineSimilarity(x, y, z, axes));
      case "reduce3 ManhattanDistance" -> z -> Nd4j.exec(new ManhattanDistance(x, y, z, axes));
      default -> throw new IllegalArgumentException(workload.id());
    };
  }
}
