import java.util.Objects;
import java.util.concurrent.Callable;

/** The tally of a program. Like the programs that every client runs, it keeps to Java 8. */
class Checks {
  interface Action {
    void run() throws Exception;
  }

  static int passed;
  static int failed;

  /** `expected` is what the call returns, or the class of what it throws. */
  static void check(String what, Object expected, Callable<Object> call) {
    Object actual;
    try {
      actual = call.call();
    } catch (Exception error) {
      actual = error.getClass() == expected ? expected : error;
    }
    if (Objects.equals(expected, actual)) {
      passed++;
    } else {
      failed++;
      System.out.println("FAIL " + what + "\n  expected: " + expected + "\n  actual: " + actual);
    }
  }

  /** If the action throws, that is one failure, and the program goes on. */
  static void step(String what, Action action) {
    check(what, "no exception", () -> {
      action.run();
      return "no exception";
    });
  }

  static void finish() {
    System.out.println(passed + " passed, " + failed + " failed");
    System.exit(failed == 0 ? 0 : 1);
  }
}
