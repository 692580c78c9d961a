package tadpole.nd4j;

/** The modes of the ops that test a value v against a value c, from docs/calls.md. */
final class Condition {
  /** abs(v - c) <= eps. */
  static final int WITHIN_EPS = 0;

  static final int GREATER = 3;
  static final int MAGNITUDE_LESS = 6;
  static final int INFINITE = 8;
  static final int EQUAL = 10;
  static final int NOT_EQUAL = 11;
  static final int MAGNITUDE_AT_LEAST = 12;

  private Condition() {}
}
