package tadpole.nd4j;

import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.memory.MemoryWorkspace;
import org.nd4j.linalg.api.memory.abstracts.Nd4jWorkspace;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import tadpole.ForeignArray;
import tadpole.Lender;
import tadpole.NDArray;

/** Lends the memory of a usable INDArray, and notices when ND4J has freed or reused it. */
final class Nd4jLender implements Lender {
  private final INDArray array;
  private final DataBuffer data;
  private final long address;

  /** Both are null for an array outside workspaces. */
  private final Nd4jWorkspace workspace;

  private final WorkspaceMark mark;

  Nd4jLender(INDArray array) {
    this.array = array;
    data = array.data();
    address = Operands.addressOf(array);
    workspace = data.getParentWorkspace() instanceof Nd4jWorkspace parent ? parent : null;
    mark = workspace == null ? null : new WorkspaceMark(workspace);
  }

  NDArray lend() {
    return lend(ForeignArray.at(address, array.shapeInfoJava()));
  }

  /**
   * Whether the memory is in a circular workspace. Its arrays outlive their scope, until later ones
   * overwrite them. That is usually the work of another thread, so no check can come in time.
   */
  boolean isCircular() {
    return workspace != null && workspace.getWorkspaceType() == MemoryWorkspace.Type.CIRCULAR;
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // DataBuffer.equals compares the elements.
  public void requireAlive() {
    if (array.data() != data || array.wasClosed() || Operands.addressOf(array) != address) {
      throw new IllegalStateException("the INDArray behind this array is closed, or has moved");
    }
    if (workspace != null && (mark.isEmpty() || !(isCircular() || isInItsScope()))) {
      throw new IllegalStateException(
          "the INDArray behind this array is in workspace "
              + workspace.getId()
              + ", which has been left, reset or destroyed");
    }
  }

  /** A view of ND4J's own, so that its checks of scopes and of closed arrays still apply. */
  DataBuffer bufferAt(long start, long length) {
    return Nd4j.createBuffer(
        data, data.offset() + (start - address) / data.getElementSize(), length);
  }

  private boolean isInItsScope() {
    return workspace.isScopeActive()
        && workspace.getGenerationId() == data.getGenerationId()
        && mark.isIntact();
  }
}
