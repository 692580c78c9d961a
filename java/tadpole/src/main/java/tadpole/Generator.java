package tadpole;

/**
 * A seeded stream of random draws. One seed gives the same values on any device, layout and thread
 * count.
 */
public final class Generator {
  private final long seed;
  private long position;

  /** Starts at position 0. */
  public Generator(long seed) {
    this(seed, 0);
  }

  /** Goes on from where {@link #position} was read. */
  public Generator(long seed, long position) {
    this.seed = seed;
    this.position = position;
  }

  /** {@return how many elements have been drawn} */
  public synchronized long position() {
    return position;
  }

  /** {@return a new array, uniform in [0, 1)} */
  public NDArray uniform(DataType type, long... shape) {
    return NDArray.empty(type, shape).filledBy(z -> fillUniform(z, 0, 1));
  }

  /** {@return a new array, standard normal} */
  public NDArray normal(DataType type, long... shape) {
    return NDArray.empty(type, shape).filledBy(z -> fillNormal(z, 0, 1));
  }

  /** {@return z, filled uniformly in [low, high)} */
  public NDArray fillUniform(NDArray z, double low, double high) {
    return NativeOps.execRandom(Ops.Random.UniformDistribution, this, null, null, z, low, high);
  }

  /** {@return z, filled from a normal distribution} */
  public NDArray fillNormal(NDArray z, double mean, double deviation) {
    return NativeOps.execRandom(
        Ops.Random.GaussianDistribution, this, null, null, z, mean, deviation);
  }

  synchronized void draw(int op, long x, long y, long z, double[] params) {
    position = Native.execRandom(op, seed, position, x, y, z, params);
  }
}
