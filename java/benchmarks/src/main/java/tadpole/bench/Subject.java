package tadpole.bench;

/** One library, set up for one workload. */
interface Subject extends AutoCloseable {
  void intoGivenOutput();

  /** Makes the output, fills it and frees it. */
  void intoNewArray();

  @Override
  void close();
}
