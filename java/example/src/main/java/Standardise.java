import tadpole.DataType;
import tadpole.NDArray;
import tadpole.NativeOps;
import tadpole.Ops;
import tadpole.Scope;

/** Ops by number, and a method that leaves only its result behind. */
public class Standardise {
  static NDArray standardised(NDArray x) {
    try (Scope scope = Scope.open()) {
      return scope.keep(x.sub(x.mean(0)).div(x.std(0)));
    }
  }

  public static void main(String[] args) {
    try (Scope scope = Scope.open()) {
      NDArray x = NDArray.of(new float[] {2, 9, 4, 1, 6, 5}, 3, 2);
      NDArray z = x.copy();
      NDArray marks = NDArray.empty(DataType.BOOL, 3, 2);
      NativeOps.execScalar(Ops.Scalar.Multiply, x, 0.5, z);
      NativeOps.execIsMax(Ops.IsMax.IndexMax, x, marks, 1);
      System.out.println(marks);
      System.out.println(standardised(z).select(1, 0)); // [-1.0,  0.0,  1.0]
    }
  }
}
