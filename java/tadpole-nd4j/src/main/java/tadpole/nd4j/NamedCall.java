package tadpole.nd4j;

import java.util.List;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.CustomOp;
import org.nd4j.linalg.api.ops.OpContext;

/** The arguments of a named op, whether they came in the op or, from SameDiff, in a context. */
record NamedCall(
    INDArray[] inputs, INDArray[] outputs, long[] integers, double[] reals, boolean[] flags) {
  static NamedCall of(CustomOp op) {
    return new NamedCall(
        arrayOf(op.inputArguments()),
        arrayOf(op.outputArguments()),
        op.iArgs(),
        op.tArgs(),
        op.bArgs());
  }

  static NamedCall of(OpContext context) {
    boolean[] flags = new boolean[context.numBArguments()];
    for (int k = 0; k < flags.length; k++) {
      flags[k] = context.getBArguments().get(k);
    }
    return new NamedCall(
        arrayOf(context.getInputArrays()),
        arrayOf(context.getOutputArrays()),
        context.getIArguments().stream().mapToLong(Long::longValue).toArray(),
        context.getTArguments().stream().mapToDouble(Double::doubleValue).toArray(),
        flags);
  }

  INDArray x() {
    return inputs[0];
  }

  INDArray y() {
    return inputs[1];
  }

  INDArray z() {
    return outputs[0];
  }

  boolean isUsable() {
    return allUsable(inputs) && allUsable(outputs);
  }

  boolean has(int inputCount, int outputCount) {
    return inputs.length == inputCount && outputs.length == outputCount;
  }

  /** Whether it has these counts of arrays, all of x's extents and float type. */
  boolean mapsFloats(int inputCount, int outputCount) {
    return has(inputCount, outputCount) && x().isR() && allLikeX(inputs) && allLikeX(outputs);
  }

  double real(int index, double fallback) {
    return index < reals.length ? reals[index] : fallback;
  }

  /** The axes in the integers, or else in a second input. Null if they are unclear. */
  int[] axes() {
    if (inputs.length == 2) {
      return integers.length == 0 && y().isZ() && y().rank() <= 1 ? y().toIntVector() : null;
    }
    int[] axes = new int[integers.length];
    for (int k = 0; k < axes.length; k++) {
      axes[k] = (int) integers[k];
    }
    return inputs.length == 1 ? axes : null;
  }

  /** The one axis of a softmax, which by default is the last. */
  int[] softmaxAxis() {
    return new int[] {integers.length > 0 ? (int) integers[0] : -1};
  }

  /** Along a vector's unit axis ND4J's softmax is 1 without a look at x, even for NaN. */
  boolean softmaxSpansElements() {
    return Shapes.lengthOver(x().shape(), Shapes.axisSet(softmaxAxis(), x().rank())) > 1;
  }

  private boolean allLikeX(INDArray[] arrays) {
    for (INDArray array : arrays) {
      if (array.dataType() != x().dataType() || !Shapes.match(x().shape(), array.shape())) {
        return false;
      }
    }
    return true;
  }

  private static boolean allUsable(INDArray[] arrays) {
    for (INDArray array : arrays) {
      if (!Operands.isUsable(array)) {
        return false;
      }
    }
    return true;
  }

  private static INDArray[] arrayOf(List<INDArray> list) {
    return list.toArray(new INDArray[list.size()]);
  }
}
