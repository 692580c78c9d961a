package tadpole.bench;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** The JMH benchmark of one workload in one library. {@link Main} chooses the params. */
@State(Scope.Benchmark)
public class SingleOps {
  @Param("add_scalar")
  public String workload;

  @Param("32")
  public long size;

  @Param({"tadpole", "nd4j", "loop"})
  public String library;

  private Subject subject;

  public SingleOps() {}

  @Setup
  public void setUp() {
    Workload chosen = Workload.named(workload, size);
    subject =
        switch (library) {
          case "tadpole" -> new TadpoleSubject(chosen);
          case "nd4j" -> new Nd4jSubject(chosen);
          default -> new LoopSubject(chosen);
        };
  }

  @TearDown
  public void tearDown() {
    subject.close();
  }

  @Benchmark
  public void intoGivenOutput() {
    subject.intoGivenOutput();
  }

  @Benchmark
  public void intoNewArray() {
    subject.intoNewArray();
  }
}
