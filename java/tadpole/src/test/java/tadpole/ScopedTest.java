package tadpole;

import org.junit.jupiter.api.AfterEach;

/** Closes the arrays that each test has made, those of its fields included. */
abstract class ScopedTest {
  private final Scope scope = Scope.open();

  @AfterEach
  void closeScope() {
    scope.close();
  }
}
