package tadpole.nd4j;

import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;

/** One numbered op on ND4J's arrays. y is null for an op that has none. */
record Call(
    int family, int opNum, INDArray x, INDArray y, INDArray z, int[] axes, double[] params) {
  /** An op of x alone, with no axes. */
  static Call transform(int family, int opNum, INDArray x, INDArray z, double... params) {
    return new Call(family, opNum, x, null, z, Job.NO_AXES, params);
  }

  DataType type() {
    return x.dataType();
  }

  Call withOp(int otherOpNum) {
    return new Call(family, otherOpNum, x, y, z, axes, params);
  }
}
