import java.nio.file.Path;
import java.util.Arrays;
import tadpole.DataType;
import tadpole.Device;
import tadpole.Generator;
import tadpole.NDArray;
import tadpole.NativeOps;
import tadpole.Ops;
import tadpole.Scope;
import tadpole.Tadpole;
import tadpole.TadpoleException;

/**
 * Loads an array, calls execScalar and execIsMax by op number on each device, and times both on a
 * large array.
 */
public class Demo {
  private static final int REPEATS = 20;

  public static void main(String[] args) {
    Path file = Path.of(args.length > 0 ? args[0] : "data/digits.npy");
    try (Scope scope = Scope.open()) {
      NDArray input = NDArray.load(file);
      System.out.printf("%s: %s %s%n", file, input.type(), Arrays.toString(input.shape()));
      System.out.printf("CPU, %s, %d thread(s)%n", Tadpole.isa(), Tadpole.threads());
      show(input, 1 << 15);
      if (Device.cudaCount() > 0) {
        System.out.println("GPU 0");
        show(input.to(Device.cuda(0)), 1 << 17);
      }
    } catch (TadpoleException e) {
      System.err.println(e.getMessage());
      System.exit(1);
    }
  }

  private static void show(NDArray input, long timedRows) {
    Device device = input.device();
    NDArray x = input.rank() == 0 ? input.reshape(1) : input;
    NDArray halved =
        NativeOps.execScalar(
            Ops.Scalar.Multiply, x, 0.5, NDArray.empty(device, DataType.DOUBLE, x.shape()));
    NDArray marks =
        NativeOps.execIsMax(
            Ops.IsMax.IndexMax, x, NDArray.empty(device, DataType.UINT8, x.shape()), -1);
    System.out.println("  execScalar, x / 2:              " + start(halved));
    System.out.println("  execIsMax, along the last axis: " + start(marks));
    if (x.length() > 0) {
      NDArray rows = marks.reshape(-1, x.shape()[x.rank() - 1]);
      System.out.println("  first maxima in each column:    " + start(rows.sum(0)));
    }

    NDArray large =
        new Generator(1)
            .fillUniform(NDArray.empty(device, DataType.FLOAT32, timedRows, 1024), 0, 1);
    NDArray z = large.copy();
    time("execScalar", z, () -> NativeOps.execScalar(Ops.Scalar.Multiply, large, 1.5, z));
    time("execIsMax ", z, () -> NativeOps.execIsMax(Ops.IsMax.IndexMax, large, z, 1));
  }

  private static NDArray start(NDArray array) {
    return array.reshape(-1).slice(0, 0, 12);
  }

  private static void time(String name, NDArray z, Runnable call) {
    call.run();
    z.device().synchronize();
    long start = System.nanoTime();
    for (int k = 0; k < REPEATS; k++) {
      call.run();
    }
    z.device().synchronize();
    long bytes = 2L * Float.BYTES * z.length() * REPEATS;
    System.out.printf(
        "  %s on FLOAT32 %s: %d GB/s%n",
        name, Arrays.toString(z.shape()), bytes / (System.nanoTime() - start));
  }
}
