import tadpole.NDArray;
import tadpole.Scope;

public class FirstCall {
  public static void main(String[] args) {
    try (Scope scope = Scope.open()) {
      NDArray x = NDArray.of(new float[] {1, 2, 8, 8, 0, 8}, 2, 3);
      System.out.println(x.mul(0.5).sum(1)); // [5.5, 8.0]
    }
  }
}
