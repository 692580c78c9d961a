package tadpole;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.net.URLDecoder;
import java.nio.file.FileSystems;
import java.nio.file.Path;

/** Gives paths to native code. */
final class FileNames {
  private FileNames() {}

  /**
   * Gives the bytes by which the operating system knows a file. A path's text loses those that the
   * locale cannot decode, as under LC_ALL=C, but its URI escapes every one of them.
   */
  static byte[] bytesOf(Path file) {
    if (!file.getFileSystem().equals(FileSystems.getDefault())) {
      throw new IllegalArgumentException(file + " is not on the default file system");
    }
    // A relative path is put under the root and then taken out again, because the JVM knows the
    // working directory only by its text. The URI of a folder ends in a slash that the path lacks.
    String escaped = Path.of("/").resolve(file).toUri().getRawPath().replaceFirst("(?<=.)/$", "");
    String name = file.isAbsolute() ? escaped : escaped.substring(1);
    // URLDecoder would read a plus sign as a space.
    return URLDecoder.decode(name.replace("+", "%2B"), ISO_8859_1).getBytes(ISO_8859_1);
  }
}
