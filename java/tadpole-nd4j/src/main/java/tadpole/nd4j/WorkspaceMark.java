package tadpole.nd4j;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.List;
import org.bytedeco.javacpp.Pointer;
import org.nd4j.linalg.api.memory.abstracts.Nd4jWorkspace;
import org.nd4j.linalg.api.memory.pointers.PointersPair;

/**
 * The memory that a workspace had handed out at one moment. A workspace has one block, and
 * allocates what does not fit there as spills.
 */
final class WorkspaceMark {
  // The public counters cannot tell a workspace that was freed and filled again from an intact one.
  private static final VarHandle BLOCK = field("workspace", PointersPair.class);
  private static final VarHandle SPILLS = field("externalAllocations", List.class);

  private final Nd4jWorkspace workspace;
  private final long offset;
  private final PointersPair blockHolder;
  private final Pointer block;
  private final List<?> spills;
  private final Object firstSpill;

  WorkspaceMark(Nd4jWorkspace workspace) {
    this.workspace = workspace;
    offset = workspace.getHostOffset();
    blockHolder = (PointersPair) BLOCK.get(workspace);
    block = blockHolder.getHostPointer();
    spills = (List<?>) SPILLS.get(workspace);
    firstSpill = firstOf(spills);
  }

  /** Whether the workspace had no memory at all, as after it is destroyed. */
  boolean isEmpty() {
    return block == null && firstSpill == null && workspace.getNumberOfPinnedAllocations() == 0;
  }

  /** Whether the workspace has not been reset, resized or destroyed since. */
  @SuppressWarnings("ReferenceEquality") // A new allocation may have the address of the old one.
  boolean isIntact() {
    return workspace.getHostOffset() >= offset
        && (block == null || blockHolder.getHostPointer() == block)
        && (firstSpill == null || firstOf(spills) == firstSpill);
  }

  private static VarHandle field(String name, Class<?> type) {
    try {
      return MethodHandles.privateLookupIn(Nd4jWorkspace.class, MethodHandles.lookup())
          .findVarHandle(Nd4jWorkspace.class, name, type);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("this version of ND4J has other workspaces", e);
    }
  }

  /** Spills are only ever freed together, so the first stands for all. */
  private static Object firstOf(List<?> spills) {
    return spills.isEmpty() ? null : spills.getFirst();
  }
}
