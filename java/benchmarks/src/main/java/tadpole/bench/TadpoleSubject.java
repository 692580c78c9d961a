package tadpole.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import tadpole.DataType;
import tadpole.NDArray;
import tadpole.NativeOps;
import tadpole.Scope;

final class TadpoleSubject implements Subject {
  private final List<NDArray> inputs = new ArrayList<>();
  private final DataType outputType;
  private final long[] outputShape;
  private final NDArray output;
  private final Consumer<NDArray> call;

  TadpoleSubject(Workload workload) {
    for (Workload.Input input : workload.inputs()) {
      try (Scope scope = Scope.open()) {
        NDArray array =
            Workload.fill(NDArray.empty(workload.inputType(), input.shape()), inputs.size());
        int axis = 0;
        for (Workload.Slice slice : input.slices()) {
          array = array.slice(axis++, slice.start(), slice.stop(), slice.step());
        }
        inputs.add(scope.keep(array.permute(input.order())));
      }
    }
    outputType = workload.outputType();
    outputShape = workload.outputShape(inputs.get(0).shape());
    output = NDArray.empty(outputType, outputShape);
    call = callOf(workload, inputs.get(0), inputs.get(inputs.size() - 1));
  }

  NDArray output() {
    return output;
  }

  @Override
  public void intoGivenOutput() {
    call.accept(output);
  }

  @Override
  public void intoNewArray() {
    try (Scope _ = Scope.open()) {
      NDArray z = NDArray.empty(outputType, outputShape);
      call.accept(z);
    }
  }

  @Override
  public void close() {
    inputs.forEach(NDArray::close);
    output.close();
  }

  private static Consumer<NDArray> callOf(Workload workload, NDArray x, NDArray y) {
    int op = NativeOps.findOp(workload.family(), workload.op());
    long[] dimensions = workload.dimensions().length == 0 ? null : workload.dimensions();
    double[] params = workload.params().length == 0 ? null : workload.params();
    double number = workload.scalar() == null ? 0 : workload.scalar();
    return switch (workload.family()) {
      case "scalar" -> z -> NativeOps.execScalar(op, x, number, z);
      case "scalar_bool" -> z -> NativeOps.execScalarBool(op, x, number, z);
      case "pairwise" -> z -> NativeOps.execPairwiseTransform(op, x, y, z, params);
      case "broadcast" -> z -> NativeOps.execBroadcast(op, x, y, z, dimensions);
      case "transform_any" -> z -> NativeOps.execTransformAny(op, x, z);
      case "transform_strict" -> z -> NativeOps.execTransformStrict(op, x, z);
      case "reduce_same" -> z -> NativeOps.execReduceSame(op, x, z, dimensions);
      case "reduce_float" -> z -> NativeOps.execReduceFloat(op, x, z, dimensions);
      case "summary_stats" -> z -> NativeOps.execSummaryStats(op, x, z, dimensions);
      case "index_reduce" -> z -> NativeOps.execIndexReduce(op, x, z, dimensions);
      case "is_max" -> z -> NativeOps.execIsMax(op, x, z, dimensions);
      case "reduce3" -> z -> NativeOps.execReduce3(op, x, y, z, dimensions);
      default -> throw new IllegalArgumentException(workload.family());
    };
  }
}
