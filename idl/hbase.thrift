// What Skep calls of the gateway that `hbase thrift` starts. The names of methods and the numbers
// of fields are HBase's. A column is "family:qualifier", or a family's name for all its cells.
namespace cpp skep.hbase_wire

struct Cell {
  1: binary value
  2: i64 time
}

struct Row {
  1: binary key
  2: map<binary, Cell> cells
}

struct Family {
  1: binary name
  2: i32 versions = 1
  5: string bloom_filter = "ROW"
  8: bool caches_blocks = true
}

struct Region {
  1: binary first_key
}

struct Scan {
  1: binary first_key
  2: binary end_key
  4: list<binary> columns
  5: i32 rows_per_fetch
  6: optional binary filter
}

struct CellPut {
  2: binary column
  3: binary value
}

struct RowPut {
  1: binary key
  2: list<CellPut> cells
}

// Not HBase's: how Skep keeps puts until it sends them.
struct PutsByTime {
  1: map<i64, list<RowPut>> puts
}

exception Refusal {
  1: string message
}

exception BadArgument {
  1: string message
}

exception TableExists {}

service Hbase {
  list<Region> getTableRegions(1: binary table) throws (1: Refusal failed)
  map<binary, Family> getColumnDescriptors(1: binary table) throws (1: Refusal failed)
  void createTable(1: binary table, 2: list<Family> families)
      throws (1: Refusal failed, 2: BadArgument invalid, 3: TableExists exists)
  bool isTableEnabled(1: binary table) throws (1: Refusal failed)
  void disableTable(1: binary table) throws (1: Refusal failed)
  void deleteTable(1: binary table) throws (1: Refusal failed)

  list<Row> getRowsWithColumns(1: binary table, 2: list<binary> keys, 3: list<binary> columns)
      throws (1: Refusal failed)
  i32 scannerOpenWithScan(1: binary table, 2: Scan scan) throws (1: Refusal failed)
  list<Row> scannerGetList(1: i32 scanner, 2: i32 most)
      throws (1: Refusal failed, 2: BadArgument invalid)
  void scannerClose(1: i32 scanner) throws (1: Refusal failed, 2: BadArgument invalid)

  void mutateRowsTs(1: binary table, 2: list<RowPut> rows, 3: i64 time)
      throws (1: Refusal failed, 2: BadArgument invalid)
}
