package tadpole.nd4j;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.charset.StandardCharsets;
import java.util.Properties;
import org.nd4j.common.io.AbstractResource;
import org.nd4j.common.io.Resource;
import org.nd4j.linalg.cpu.nativecpu.CpuBackend;
import org.nd4j.linalg.factory.Environment;
import org.nd4j.linalg.factory.Nd4jBackend;
import tadpole.Tadpole;

/**
 * ND4J's CPU backend with {@link TadpoleExecutioner} in place of its own. ND4J finds it as a
 * service, and ranks it just above that backend.
 */
public final class TadpoleBackend extends Nd4jBackend {
  private static final String ENABLED_PROPERTY = "tadpole.nd4j.enabled";
  private static final String VERSION = "1.0.0-M2.1";
  private static final String VERSION_FILE = "META-INF/maven/org.nd4j/nd4j-native/pom.properties";

  /** Touches nothing of nd4j-native, which may be missing: a failure here would abort ND4J. */
  public TadpoleBackend() {}

  /** ND4J logs the message of an exception from here, and goes on to its own backend. */
  @Override
  public boolean isAvailable() {
    if (System.getProperty(ENABLED_PROPERTY, "true").equalsIgnoreCase("false")) {
      throw new IllegalStateException("-D" + ENABLED_PROPERTY + " is false");
    }
    // ND4J would choose this backend, and then not start.
    if (!System.getProperty("backends", getClass().getName()).contains(getClass().getName())) {
      throw new IllegalStateException("-Dbackends does not name " + getClass().getName());
    }
    try {
      String version = versionOfNd4j();
      if (!version.equals(VERSION)) {
        throw new IllegalStateException(
            "tadpole serves nd4j-native " + VERSION + ", but found " + version);
      }
      Tadpole.isa();
      return Stock.BACKEND.isAvailable();
    } catch (IOException | LinkageError e) {
      throw new IllegalStateException(e.toString(), e);
    }
  }

  @Override
  public boolean canRun() {
    return Stock.BACKEND.canRun();
  }

  @Override
  public int getPriority() {
    return BACKEND_PRIORITY_CPU + 1;
  }

  @Override
  public Resource getConfigurationResource() {
    return new Configuration();
  }

  @Override
  public boolean allowsOrder() {
    return Stock.BACKEND.allowsOrder();
  }

  @Override
  public Class<?> getNDArrayClass() {
    return Stock.BACKEND.getNDArrayClass();
  }

  @Override
  public Environment getEnvironment() {
    return Stock.BACKEND.getEnvironment();
  }

  @Override
  public String buildInfo() {
    return Stock.BACKEND.buildInfo();
  }

  @Override
  public void logBackendInit() {
    Stock.BACKEND.logBackendInit();
  }

  private static String versionOfNd4j() throws IOException {
    Properties properties = new Properties();
    try (InputStream in = Nd4jBackend.class.getClassLoader().getResourceAsStream(VERSION_FILE)) {
      if (in != null) {
        properties.load(in);
      }
    }
    return properties.getProperty("version", "no " + VERSION_FILE);
  }

  private static final class Stock {
    static final Nd4jBackend BACKEND = new CpuBackend();
  }

  /** The stock properties and one more line, since the last value of a key wins. */
  private static final class Configuration extends AbstractResource {
    @Override
    public String getDescription() {
      return "nd4j-native.properties with tadpole's executioner";
    }

    @Override
    public InputStream getInputStream() throws IOException {
      String line = "\nopexec=" + TadpoleExecutioner.class.getName() + "\n";
      return new SequenceInputStream(
          Stock.BACKEND.getConfigurationResource().getInputStream(),
          new ByteArrayInputStream(line.getBytes(StandardCharsets.ISO_8859_1)));
    }
  }
}
