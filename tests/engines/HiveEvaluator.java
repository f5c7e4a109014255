import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import org.apache.hadoop.hive.common.type.HiveChar;
import org.apache.hadoop.hive.common.type.HiveDecimal;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.*;
import org.apache.hadoop.hive.ql.parse.*;
import org.apache.hadoop.hive.ql.plan.ExprNodeDesc;
import org.apache.hadoop.hive.ql.session.SessionState;
import org.apache.hadoop.hive.serde2.SerDeUtils;
import org.apache.hadoop.hive.serde2.objectinspector.*;
import org.apache.hadoop.hive.serde2.typeinfo.*;

/**
 * Hive's parser, type checker and functions, without its optimizer.
 *
 * <p>Each line of the first file is a column: its name and type, then a constant for each row. For each line of the second, an
 * expression, it writes to the third the type and each row's value in base 64. Tabs separate all of these. A "!" starts
 * an error.
 */
public class HiveEvaluator {
  static final RowResolver COLUMNS = new RowResolver();
  static final List<List<Object>> ROWS = new ArrayList<>();
  static ObjectInspector rowInspector;

  static ExprNodeDesc typed(String text) throws Exception {
    ASTNode tree = new ParseDriver().parseSelect("SELECT " + text, null);
    ASTNode expression = (ASTNode) tree.getChild(0).getChild(0);
    TypeCheckCtx context = new TypeCheckCtx(COLUMNS);
    ExprNodeDesc typed = TypeCheckProcFactory.genExprNode(expression, context).get(expression);
    if (typed == null) throw new SemanticException(context.getError());
    return typed;
  }

  static void readTable(List<String> lines) throws Exception {
    List<String> names = new ArrayList<>();
    List<ObjectInspector> inspectors = new ArrayList<>();
    for (String line : lines) {
      String[] cells = line.split("\t");
      TypeInfo type = TypeInfoUtils.getTypeInfoFromTypeString(cells[1]);
      ObjectInspector stored = TypeInfoUtils.getStandardWritableObjectInspectorFromTypeInfo(type);
      for (int row = 0; row + 2 < cells.length; row++) {
        if (row == ROWS.size()) ROWS.add(new ArrayList<>());
        ExprNodeEvaluator<?> cell = ExprNodeEvaluatorFactory.get(typed(cells[row + 2]));
        ObjectInspector given = cell.initialize(null);
        ROWS.get(row).add(ObjectInspectorUtils.copyToStandardObject(
            cell.evaluate(null), given, ObjectInspectorUtils.ObjectInspectorCopyOption.WRITABLE));
      }
      names.add(cells[0]);
      inspectors.add(stored);
      COLUMNS.put("t", cells[0], new ColumnInfo(cells[0], type, "t", false));
    }
    rowInspector = ObjectInspectorFactory.getStandardStructObjectInspector(names, inspectors);
  }

  /** As the command line prints a stored column: padded to its type. */
  static byte[] printed(Object value, ObjectInspector inspector, TypeInfo type) {
    if (!(inspector instanceof PrimitiveObjectInspector)) {
      return utf8(value == null ? "NULL" : SerDeUtils.getJSONString(value, inspector));
    }
    Object plain = ((PrimitiveObjectInspector) inspector).getPrimitiveJavaObject(value);
    if (plain instanceof byte[]) return (byte[]) plain;
    if (plain instanceof HiveDecimal) return utf8(((HiveDecimal) plain).toFormatString(((DecimalTypeInfo) type).scale()));
    if (plain instanceof HiveChar) plain = new HiveChar(plain.toString(), ((CharTypeInfo) type).getLength());
    return utf8(plain == null ? "NULL" : plain.toString());
  }

  static byte[] utf8(String text) {
    return text.getBytes(StandardCharsets.UTF_8);
  }

  static String error(Throwable cause) {
    return "!" + cause.toString().replaceAll("[^ -~]", " ");
  }

  /** With a new evaluator and a copy of the row, since some functions keep state or change their arguments. */
  static String evaluated(String text, List<Object> row) {
    try {
      ExprNodeDesc expression = typed(text);
      ExprNodeEvaluator<?> evaluator = ExprNodeEvaluatorFactory.get(expression);
      ObjectInspector inspector = evaluator.initialize(rowInspector);
      Object value = evaluator.evaluate(ObjectInspectorUtils.copyToStandardObject(row, rowInspector));
      return Base64.getEncoder().encodeToString(printed(value, inspector, expression.getTypeInfo()));
    } catch (Exception | AssertionError | OutOfMemoryError cause) {
      return error(cause);
    }
  }

  static String answer(String text) {
    StringJoiner cells = new StringJoiner("\t");
    try {
      cells.add(typed(text).getTypeString());
    } catch (Exception | AssertionError | OutOfMemoryError cause) {
      return error(cause);
    }
    for (List<Object> row : ROWS) cells.add(evaluated(text, row));
    return cells.toString();
  }

  public static void main(String[] arguments) throws Exception {
    TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
    Locale.setDefault(Locale.US);
    SessionState.setCurrentSessionState(new SessionState(new HiveConf()));
    readTable(Files.readAllLines(Paths.get(arguments[0])));
    List<String> answers = new ArrayList<>();
    for (String text : Files.readAllLines(Paths.get(arguments[1]))) answers.add(answer(text));
    Files.write(Paths.get(arguments[2]), answers);
  }
}
