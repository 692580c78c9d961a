package tadpole.comparison;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.factory.Nd4j;

/** Where tadpole cannot serve, ND4J must start as if the jar were not there. */
class LoadingTest {
  @TempDir Path folder;

  @Test
  void dl4jStillSeesTheCpuBackend() {
    assertEquals("TadpoleBackend", Nd4j.getBackend().getClass().getSimpleName());
    assertEquals("CPU", Nd4j.getExecutioner().getEnvironmentInformation().get("backend"));
  }

  @Test
  void standsAsideWhenTurnedOff() throws Exception {
    assertStandsAside("-Dtadpole.nd4j.enabled=false");
  }

  @Test
  void standsAsideWhenItsLibraryCannotBeUnpacked() throws Exception {
    assertStandsAside("-Dtadpole.tmpdir=" + folder.resolve("missing"));
  }

  @Test
  void standsAsideOnAnotherVersion() throws Exception {
    Path version = folder.resolve("META-INF/maven/org.nd4j/nd4j-native/pom.properties");
    Files.createDirectories(version.getParent());
    Files.writeString(version, "version=1.0.0-M2");
    assertStandsAside("-cp", folder + File.pathSeparator + System.getProperty("java.class.path"));
  }

  private static void assertStandsAside(String... options) throws Exception {
    assertEquals(
        "NativeOpExecutioner",
        Training.run(true, Network.DIGITS, DataType.FLOAT, 1, options).executioner());
  }
}
