package tadpole;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Loads the native library from the jar. Each class loader unpacks a copy of its own into a new
 * private folder, so neither other loaders nor other JVMs can get in its way, and removes it once
 * it is loaded.
 */
final class NativeLoader {
  private static final String FOLDER_PROPERTY = "tadpole.tmpdir";
  private static final String LIBRARY = "libtadpole_jni.so";
  private static final List<String> FILES = List.of(LIBRARY, "libgomp.so.1");

  private NativeLoader() {}

  @SuppressWarnings("restricted") // docs/java.md names the option that permits native code.
  static void load() {
    String os = System.getProperty("os.name");
    String arch = System.getProperty("os.arch").replace("amd64", "x86_64");
    Path parent =
        Path.of(System.getProperty(FOLDER_PROPERTY, System.getProperty("java.io.tmpdir")));
    Path folder = null;
    try {
      folder = Files.createTempDirectory(parent, "tadpole").toAbsolutePath();
      for (String name : FILES) {
        try (InputStream in =
            NativeLoader.class.getResourceAsStream(String.join("/", "native", arch, name))) {
          if (in == null || !os.equals("Linux")) {
            throw new UnsupportedOperationException(
                "this jar has no library for " + os + " on " + arch);
          }
          Files.copy(in, folder.resolve(name));
        }
      }
      System.load(folder.resolve(LIBRARY).toString());
    } catch (IOException | UnsatisfiedLinkError cause) {
      UnsatisfiedLinkError error =
          new UnsatisfiedLinkError(
              "tadpole cannot load its library from %s: %s. If that folder is read-only or mounted noexec, name another with -D%s=FOLDER."
                  .formatted(parent, cause, FOLDER_PROPERTY));
      error.initCause(cause);
      throw error;
    } finally {
      if (folder != null) {
        for (String name : FILES) {
          folder.resolve(name).toFile().delete();
        }
        folder.toFile().delete();
      }
    }
  }
}
