package tadpole.bench;

import java.util.Set;
import java.util.function.Consumer;
import tadpole.DataType;
import tadpole.NDArray;
import tadpole.Scope;

/** Plain loops over float[], for a few dense workloads. */
final class LoopSubject implements Subject {
  static final Set<String> WORKLOADS = Set.of("add_scalar", "add_pair", "exp", "sum_all");

  private final float[] output;
  private final Consumer<float[]> call;

  LoopSubject(Workload workload) {
    long[] shape = workload.inputs().get(0).shape();
    float[] x;
    try (Scope _ = Scope.open()) {
      NDArray values = NDArray.empty(DataType.FLOAT32, shape);
      x = Workload.fill(values, 0).toFloatArray();
    }
    float[] y = x.clone();
    output = new float[workload.id().equals("sum_all") ? 1 : x.length];
    call =
        switch (workload.id()) {
          case "add_scalar" ->
              z -> {
                for (int i = 0; i < z.length; i++) {
                  z[i] = x[i] + 1.5f;
                }
              };
          case "add_pair" ->
              z -> {
                for (int i = 0; i < z.length; i++) {
                  z[i] = x[i] + y[i];
                }
              };
          case "exp" ->
              z -> {
                for (int i = 0; i < z.length; i++) {
                  z[i] = (float) Math.exp(x[i]);
                }
              };
          default ->
              z -> {
                double sum = 0;
                for (float value : x) {
                  sum += value;
                }
                z[0] = (float) sum;
              };
        };
  }

  /** Keeps the new array from being optimised away. */
  private volatile float[] last;

  @Override
  public void intoGivenOutput() {
    call.accept(output);
  }

  @Override
  public void intoNewArray() {
    last = new float[output.length];
    call.accept(last);
  }

  @Override
  public void close() {
    last = null;
  }
}
