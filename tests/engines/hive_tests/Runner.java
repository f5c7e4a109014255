package org.apache.hadoop.hive.metastore.client;

import java.io.*;
import java.util.*;
import org.junit.runner.*;
import org.junit.runner.notification.*;

/**
 * Runs the test classes that its arguments name, and talks to run_hive_tests.py in lines of
 * tab-separated fields: `start KEY=VALUE...`, which is answered with the client's settings;
 * `passed TEST`; `skipped TEST`; `failed TEST REASON`.
 */
public class Runner extends RunListener {
  static final String PACKAGE = Runner.class.getPackageName() + ".";
  static final PrintStream REPORTS = System.out;
  static final BufferedReader ANSWERS = new BufferedReader(new InputStreamReader(System.in));
  final Set<Description> reported = new HashSet<>();

  static Map<String, String> startServer(Map<String, String> settings) throws IOException {
    REPORTS.println("start\t" + String.join("\t", settings.entrySet().stream().map(Object::toString).toList()));
    Map<String, String> answer = new HashMap<>();
    for (String setting : ANSWERS.readLine().split("\t")) {
      String[] pair = setting.split("=", 2);
      answer.put(pair[0], pair[1]);
    }
    return answer;
  }

  /** Only the first outcome counts: a test that failed also finishes, and may fail again in tearDown. */
  void report(String outcome, Description test, String reason) {
    if (reported.add(test)) {
      String method = Objects.toString(test.getMethodName(), "<class>").replace("[Remote]", "");
      REPORTS.println(outcome + "\t" + test.getClassName().replace(PACKAGE, "") + "." + method + "\t" + reason);
    }
  }

  @Override
  public void testFailure(Failure failure) {
    System.err.println(failure.getTestHeader() + "\n" + failure.getTrace());
    String place = Arrays.stream(failure.getException().getStackTrace())
        .filter(frame -> frame.getClassName().startsWith(PACKAGE + "Test"))
        .findFirst().map(frame -> " (in " + frame.getMethodName() + ")").orElse("");
    Throwable error = failure.getException();
    String reason = error.getClass().getSimpleName() + ": " + Objects.toString(error.getMessage(), "");
    report("failed", failure.getDescription(), reason.replaceAll("\\s+", " ") + place);
  }

  @Override
  public void testAssumptionFailure(Failure failure) {
    report("skipped", failure.getDescription(), "");
  }

  @Override
  public void testFinished(Description test) {
    report("passed", test, "");
  }

  /** Such a test goes last in its class: the file that Skep spares would fail those after it. */
  static boolean litters(Description test) {
    return test.getDisplayName().startsWith("testDropDatabaseDeleteData[");
  }

  public static void main(String[] names) throws Exception {
    System.setOut(System.err);
    JUnitCore junit = new JUnitCore();
    junit.addListener(new Runner());
    for (String name : names) {
      junit.run(Request.aClass(Class.forName(PACKAGE + name)).sortWith(Comparator.comparing(Runner::litters)));
    }
    System.exit(0);
  }
}
