package tadpole;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

/** For tests that run on the host and, where there is one, on a GPU. */
enum Devices {
  HOST,
  CUDA;

  /** Skips the test if the machine lacks the device. */
  Device get() {
    assumeTrue(this == HOST || Device.cudaCount() > 0, "no GPU");
    return this == HOST ? Device.HOST : Device.cuda(0).withStream(1);
  }
}
