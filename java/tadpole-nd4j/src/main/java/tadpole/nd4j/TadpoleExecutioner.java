package tadpole.nd4j;

import java.lang.ref.Reference;
import java.util.List;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.BroadcastOp;
import org.nd4j.linalg.api.ops.CustomOp;
import org.nd4j.linalg.api.ops.IndexAccumulation;
import org.nd4j.linalg.api.ops.Op;
import org.nd4j.linalg.api.ops.OpContext;
import org.nd4j.linalg.api.ops.RandomOp;
import org.nd4j.linalg.api.ops.ReduceOp;
import org.nd4j.linalg.api.ops.ScalarOp;
import org.nd4j.linalg.api.ops.TransformOp;
import org.nd4j.linalg.api.rng.Random;
import org.nd4j.linalg.api.shape.LongShapeDescriptor;
import org.nd4j.linalg.cpu.nativecpu.ops.NativeOpExecutioner;
import org.nd4j.linalg.factory.Nd4j;

/**
 * Runs ops on tadpole, in ND4J's own buffers. Whatever it declines goes to ND4J's executioner with
 * the inputs unchanged, so bad calls raise ND4J's own errors. The shorter overloads of {@code exec}
 * all end up in these.
 */
public final class TadpoleExecutioner extends NativeOpExecutioner {
  private final ShapeInfoCache shapeInfos = new ShapeInfoCache();

  /** ND4J calls this while it starts, when no INDArray can be made yet. */
  public TadpoleExecutioner() {
    OpCounts.reportAtExitIfAsked();
  }

  @Override
  public INDArray exec(Op op, OpContext context) {
    if (op instanceof TransformOp transform && !(op instanceof ScalarOp)) {
      if (serve(
          op,
          context,
          LegacyMaps.transform(
              transform, context, getX(op, context), getY(op, context), getZ(op, context)),
          true)) {
        return op.z();
      }
    }
    return super.exec(op, context);
  }

  @Override
  public INDArray exec(ScalarOp op, OpContext context) {
    Job job = LegacyMaps.scalar(op, getX(op, context), getY(op, context), getZ(op, context));
    return serve(op, context, job, op.dimensions() == null)
        ? job.result()
        : super.exec(op, context);
  }

  @Override
  public INDArray exec(BroadcastOp op, OpContext context) {
    Job job = LegacyMaps.broadcast(op, getX(op, context), getY(op, context), getZ(op, context));
    return serve(op, context, job, false) ? job.result() : super.exec(op, context);
  }

  @Override
  public INDArray exec(ReduceOp op, OpContext context) {
    Job job =
        LegacyReductions.reduce(
            op, context, getX(op, context), getY(op, context), getZ(op, context));
    return serve(op, context, job, false) ? job.result() : super.exec(op, context);
  }

  @Override
  public INDArray exec(IndexAccumulation op, OpContext context) {
    Job job = LegacyReductions.index(op, getX(op, context), getZ(op, context));
    return serve(op, context, job, true) ? job.result() : super.exec(op, context);
  }

  @Override
  public INDArray exec(RandomOp op, OpContext context, Random random) {
    OpCounts.count(op.opName(), false);
    return super.exec(op, context, random);
  }

  /** Spares a served op the native context that ND4J builds here. */
  @Override
  public INDArray[] exec(CustomOp op) {
    NamedOps.Rule rule = NamedOps.ruleFor(op.opName());
    if (rule == null || (op.numOutputArguments() == 0 && !addOutputs(op))) {
      return super.exec(op);
    }
    NamedCall call = NamedCall.of(op);
    return serve(op, null, rule, call) ? call.outputs() : super.exec(op);
  }

  @Override
  public INDArray[] exec(CustomOp op, OpContext context) {
    NamedOps.Rule rule = NamedOps.ruleFor(op.opName());
    if (rule != null && context != null) {
      NamedCall call = NamedCall.of(context);
      if (serve(op, context, rule, call)) {
        return call.outputs();
      }
    }
    OpCounts.count(op.opName(), false);
    INDArray[] outputs = super.exec(op, context);
    Threads.noteStockOp(op.opName(), context);
    return outputs;
  }

  @Override
  public DataBuffer createShapeInfo(
      long[] shape, long[] stride, long ews, char order, DataType type, boolean empty) {
    return shapeInfos.get(
        new ShapeInfoCache.Key(shape, stride, ews, order, type, empty ? -1 : -2),
        () -> super.createShapeInfo(shape, stride, ews, order, type, empty));
  }

  @Override
  public DataBuffer createShapeInfo(
      long[] shape, long[] stride, long ews, char order, DataType type, long extras) {
    return shapeInfos.get(
        new ShapeInfoCache.Key(shape, stride, ews, order, type, extras),
        () -> super.createShapeInfo(shape, stride, ews, order, type, extras));
  }

  /**
   * @param job null if the op is declined
   * @param checksResult whether ND4J's profiler sees this kind of op's result, as for NaN
   */
  private boolean serve(Op op, OpContext context, Job job, boolean checksResult) {
    long start = job == null ? 0 : profilingConfigurableHookIn(op);
    boolean served = job != null && tryRun(job, op, context);
    OpCounts.count(op.opName(), served);
    if (!served) {
      Threads.noteStockOp(getX(op, context));
    }
    if (served && isNew(job.result(), op, context)) {
      setZ(job.result(), op, context);
    }
    if (served && checksResult) {
      profilingConfigurableHookOut(op, context, start);
    }
    return served;
  }

  private boolean serve(CustomOp op, OpContext context, NamedOps.Rule rule, NamedCall call) {
    Job job = new Job();
    if (!call.isUsable() || !rule.translate(call, job)) {
      return false;
    }
    long start = profilingConfigurableHookIn(op, context);
    boolean served = tryRun(job, op, context);
    if (served) {
      OpCounts.count(op.opName(), true);
      profilingConfigurableHookOut(op, context, start);
    }
    return served;
  }

  /** The job holds only addresses, so the op and the context keep its arrays alive. */
  private static boolean tryRun(Job job, Object op, OpContext context) {
    try {
      return job.tryRun();
    } finally {
      Reference.reachabilityFence(op);
      Reference.reachabilityFence(context);
    }
  }

  @SuppressWarnings("ReferenceEquality") // INDArray.equals compares the elements.
  private boolean isNew(INDArray z, Op op, OpContext context) {
    return z != getZ(op, context);
  }

  /** Gives the op the outputs that ND4J would. Where that fails, ND4J is left to say why. */
  private boolean addOutputs(CustomOp op) {
    if (op.isInplaceCall() || !op.inputArguments().stream().allMatch(Operands::isUsable)) {
      return false;
    }
    List<LongShapeDescriptor> shapes;
    try {
      shapes = calculateOutputShape(op);
    } catch (RuntimeException e) {
      return false;
    }
    shapes.forEach(shape -> op.addOutputArgument(Nd4j.create(shape, false)));
    return true;
  }
}
