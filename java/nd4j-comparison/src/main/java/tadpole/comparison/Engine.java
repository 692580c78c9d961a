package tadpole.comparison;

import java.lang.reflect.Field;
import java.util.function.Supplier;
import org.nd4j.linalg.api.ops.executioner.OpExecutioner;
import org.nd4j.linalg.cpu.nativecpu.ops.NativeOpExecutioner;
import org.nd4j.linalg.factory.Nd4j;
import tadpole.nd4j.TadpoleExecutioner;

/**
 * Switches ND4J between its own executioner and tadpole's, so that one JVM can compare them. The
 * executioner is all that the jar replaces.
 */
public enum Engine {
  TADPOLE((TadpoleExecutioner) Nd4j.getExecutioner()),
  STOCK(new NativeOpExecutioner());

  @SuppressWarnings("ImmutableEnumChecker") // ND4J keeps its caches there.
  private final OpExecutioner executioner;

  Engine(OpExecutioner executioner) {
    this.executioner = executioner;
  }

  /** {@return the result of some ND4J code on this engine} No other thread may be using ND4J. */
  public <T> T run(Supplier<T> code) {
    install(executioner);
    try {
      return code.get();
    } finally {
      install(TADPOLE.executioner);
    }
  }

  private static void install(OpExecutioner executioner) {
    try {
      Field current = Nd4j.class.getDeclaredField("OP_EXECUTIONER_INSTANCE");
      current.setAccessible(true);
      current.set(null, executioner);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
