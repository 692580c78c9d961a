package tadpole.nd4j;

import java.lang.ref.Reference;
import java.util.function.BooleanSupplier;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import tadpole.ForeignArray;
import tadpole.ForeignChain;
import tadpole.Ops;

/**
 * The calls that one ND4J op becomes. Wherever a method takes a z, null asks for a temporary. The
 * op keeps its own arrays alive.
 */
final class Job {
  static final int[] NO_AXES = {};
  static final double[] NO_PARAMS = {};

  private final ForeignChain chain = new ForeignChain();
  private long mostElements;
  private INDArray result;
  private INDArray scratch;
  private BooleanSupplier declines = () -> false;
  private BooleanSupplier discards = () -> false;

  /** The job of a legacy op, or null if it is declined. */
  static Job of(Call call) {
    Job job = new Job();
    job.result = call.z();
    return Parity.add(call, job) ? job : null;
  }

  /** The z of a legacy op, which may be new. */
  INDArray result() {
    return result;
  }

  ForeignArray array(INDArray array) {
    mostElements = Math.max(mostElements, array.length());
    return ForeignArray.at(Operands.addressOf(array), array.shapeInfoJava());
  }

  /** Other extents and strides over an array's memory, which the caller keeps within it. */
  ForeignArray view(INDArray array, long offset, long[] shape, long[] strides) {
    int rank = shape.length;
    long[] own = array.shapeInfoJava();
    long[] shapeInfo = new long[2 * rank + 4];
    shapeInfo[0] = rank;
    System.arraycopy(shape, 0, shapeInfo, 1, rank);
    System.arraycopy(strides, 0, shapeInfo, 1 + rank, rank);
    shapeInfo[2 * rank + 1] = own[own.length - 3];
    shapeInfo[2 * rank + 3] = 'c';
    return ForeignArray.at(
        Operands.addressOf(array) + offset * array.dataType().width(), shapeInfo);
  }

  /** This job's one array of its own, in c order, which is freed once the job has run. */
  INDArray scratch(DataType type, long[] shape) {
    scratch = Nd4j.createUninitializedDetached(type, 'c', shape);
    return scratch;
  }

  /**
   * Sets the test of the inputs that leaves the op to ND4J. It waits for {@link #tryRun}, because
   * ND4J has not yet checked that their workspaces are open.
   */
  void declineIf(BooleanSupplier test) {
    declines = test;
  }

  /** Sets the test of the outputs that has ND4J compute them again. */
  void discardIf(BooleanSupplier test) {
    discards = test;
  }

  /** Adds a call as tadpole defines it. {@link Parity#add} adds it as ND4J does. */
  void add(Call call) {
    ForeignArray y = call.y() == null ? null : array(call.y());
    add(
        call.family(),
        call.opNum(),
        array(call.x()),
        y,
        array(call.z()),
        call.axes(),
        call.params());
  }

  ForeignArray add(
      int family,
      int opNum,
      ForeignArray x,
      ForeignArray y,
      ForeignArray z,
      int[] axes,
      double... params) {
    return chain.add(family, opNum, x, y, z, axes, params);
  }

  ForeignArray transform(int family, int opNum, ForeignArray x, ForeignArray z, double... params) {
    return add(family, opNum, x, null, z, NO_AXES, params);
  }

  ForeignArray assign(ForeignArray x, ForeignArray z) {
    return transform(Ops.TransformAny.FAMILY, Ops.TransformAny.Assign, x, z, NO_PARAMS);
  }

  ForeignArray scalar(int opNum, ForeignArray x, double y, ForeignArray z) {
    return add(Ops.Scalar.FAMILY, opNum, x, ForeignArray.number(y), z, NO_AXES, NO_PARAMS);
  }

  ForeignArray pairwise(
      int opNum, ForeignArray x, ForeignArray y, ForeignArray z, double... params) {
    return add(Ops.Pairwise.FAMILY, opNum, x, y, z, NO_AXES, params);
  }

  /** False, with the inputs unchanged, if the engine refuses the calls or a test holds. */
  boolean tryRun() {
    try {
      return !declines.getAsBoolean()
          && chain.tryRun(Threads.teamFor(mostElements))
          && !discards.getAsBoolean();
    } finally {
      if (scratch != null) {
        scratch.close();
      }
      Reference.reachabilityFence(this);
    }
  }
}
