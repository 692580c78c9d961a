import tadpole.Chain;
import tadpole.ChainBuilder;
import tadpole.DataType;
import tadpole.Expression;
import tadpole.NDArray;
import tadpole.Scope;

/** Finds the point nearest to a target with Adam, whose update is one pass and one native call. */
public class Adam {
  static Chain update() {
    ChainBuilder builder = new ChainBuilder();
    Expression rate = builder.number();
    Expression w = builder.array(), g = builder.array(), m = builder.array(), v = builder.array();
    m.assign(m.mul(0.9).add(g.mul(0.1)));
    v.assign(v.mul(0.999).add(g.square().mul(0.001)));
    w.assign(w.sub(m.mul(rate).div(v.sqrt().add(1e-8))));
    return builder.build();
  }

  public static void main(String[] args) {
    Chain update = update();
    try (Scope scope = Scope.open()) {
      NDArray target = NDArray.of(new float[] {3, -1, 2});
      NDArray w = NDArray.zeros(DataType.FLOAT32, 3), g = w.copy(), m = w.copy(), v = w.copy();
      for (int step = 1; step <= 500; step++) {
        double rate = 0.1 * Math.sqrt(1 - Math.pow(0.999, step)) / (1 - Math.pow(0.9, step));
        update.run(new double[] {rate}, w, w.sub(target, g), m, v);
      }
      System.out.println(w.mul(100).round()); // [ 300.0, -100.0,  200.0]
    }
  }
}
