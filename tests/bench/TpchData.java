import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;

/** TpchData SCALE DIRECTORY: writes each table as text, in a directory of its own. */
public class TpchData {
  public static void main(String[] arguments) {
    double scale = Double.parseDouble(arguments[0]);
    TpchTable.getTables().parallelStream()
        .forEach(table -> write(table, scale, Path.of(arguments[1], table.getTableName())));
  }

  private static void write(TpchTable<?> table, double scale, Path directory) {
    try (Writer out = Files.newBufferedWriter(Files.createDirectories(directory).resolve("data"))) {
      for (TpchEntity row : table.createGenerator(scale, 1, 1)) {
        String line = row.toLine(); // It ends with a separator.
        out.append(line, 0, line.length() - 1).append('\n');
      }
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }
}
