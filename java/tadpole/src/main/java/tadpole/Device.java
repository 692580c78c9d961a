package tadpole;

/**
 * Where an array lives: the host, or a GPU and one of its streams. Ops on a GPU are queued on that
 * stream and do not wait; reading values does. A GPU needs the jar with the classifier {@code
 * cuda}.
 *
 * @param number 0 for the host, and k + 1 for CUDA device k
 * @param stream -1 for the default stream, or 0 to 31
 */
public record Device(int number, int stream) {
  /** The host's memory and CPUs. */
  public static final Device HOST = new Device(0, -1);

  /** Refuses numbers that name no device or stream. */
  public Device {
    if (number < 0 || stream < -1 || (number == 0 && stream != -1)) {
      throw new IllegalArgumentException("there is no stream " + stream + " on device " + number);
    }
  }

  /** {@return CUDA device {@code ordinal}, with its default stream} */
  public static Device cuda(int ordinal) {
    if (ordinal < 0) {
      throw new IllegalArgumentException("there is no CUDA device " + ordinal);
    }
    return new Device(ordinal + 1, -1);
  }

  /** {@return the number of GPUs that this jar can use} */
  public static int cudaCount() {
    return Native.cudaDeviceCount();
  }

  /** {@return this GPU with one of its 32 other streams, which run side by side} */
  public Device withStream(int index) {
    return new Device(number, index);
  }

  /** Waits for the work queued on this stream. */
  public void synchronize() {
    Native.synchronize(number, stream);
  }
}
