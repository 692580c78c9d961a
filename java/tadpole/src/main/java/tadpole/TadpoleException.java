package tadpole;

import java.nio.charset.StandardCharsets;

/**
 * An error from the native engine, with its message. The call that threw it has written nothing.
 */
public final class TadpoleException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** What went wrong, in the order of the C interface's codes. */
  public enum Kind {
    /** A shape, type, param or op number does not fit, or a file is no array. */
    INVALID_ARGUMENT,
    /** The host or the GPU has too little memory. */
    OUT_OF_MEMORY,
    /** CUDA failed, or the jar or the machine has no such device. */
    DEVICE,
    /** A file could not be read or written. */
    IO,
    /** A fault of tadpole's own. */
    INTERNAL
  }

  /** What went wrong. */
  private final Kind kind;

  TadpoleException(int status, byte[] message) {
    this(Kind.values()[status - 1], new String(message, StandardCharsets.UTF_8));
  }

  private TadpoleException(Kind kind, String message) {
    super(message);
    this.kind = kind;
  }

  /** Adds to the cause what a program can do about it. */
  static TadpoleException outOfMemory(String cause) {
    return new TadpoleException(
        Kind.OUT_OF_MEMORY,
        cause + ". Close the arrays that are no longer needed, or make them in a Scope.");
  }

  /** {@return what went wrong} */
  public Kind kind() {
    return kind;
  }
}
