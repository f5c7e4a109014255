#pragma once

#include <skep/hms/objects_types.h>

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/settings_query.h"
#include "query/engine/rows.h"
#include "query/files/files.h"
#include "query/value/calendar.h"

namespace skep::query {

class Format;

/// All that it takes to read or write the files of one table or partition.
struct Layout {
  const Format* format = nullptr;
  /// Without the partition keys. They are the SerDe's: all strings for OpenCSV, and for Avro those
  /// of its schema.
  std::vector<Field> columns;
  /// The table's parameters and the SerDe's together.
  std::map<std::string, std::string> properties;
  TimeZone zone;
  QuerySettings settings;
};

/// `storage` is the table's own or a partition's. Throws `kUnsupported`, naming what it is, for a
/// table whose rows are not simply those of its files, or whose format Skep lacks.
Layout layout_of(const hms::Table& table, const hms::StorageDescriptor& storage,
                 const QuerySettings& settings, const TimeZone& zone, const Files& files);

/// The same columns, but for any table: in a format that Skep lacks, they are the catalog's.
std::vector<Field> columns_of(const hms::Table& table, const hms::StorageDescriptor& storage,
                              const Files& files);

/// The classes that `STORED AS name` stands for, in any letter case.
struct StorageClasses {
  std::string serde;
  std::string input_format;
  std::string output_format;
};
std::optional<StorageClasses> find_storage(std::string_view name);

/// A part of a file. It holds the lines, blocks, stripes or row groups that start in it.
struct Split {
  DataFile file;
  std::int64_t begin = 0;
  std::int64_t end = 0;
};

class RowWriter {
 public:
  virtual ~RowWriter() = default;

  /// There is a column for each of the layout's, of its type.
  virtual void write(std::span<const Column> columns, size_t first, size_t count) = 0;
  /// About how long the file would be if it ended now.
  [[nodiscard]] virtual std::int64_t size() const = 0;
  /// Writes what is left. It does not close the file.
  virtual void finish() = 0;
};

/// Thread-safe. A layout and an output file must outlive what is made from them.
class Format {
 public:
  virtual ~Format() = default;

  [[nodiscard]] virtual std::string_view name() const = 0;

  /// If not, a split is the whole file.
  [[nodiscard]] virtual bool can_split(const Layout& layout, const DataFile& file) const = 0;
  /// Gives the `wanted` columns of the layout in its types, whatever the file's are.
  [[nodiscard]] virtual std::unique_ptr<RowReader> read(const Layout& layout, const Split& split,
                                                        std::shared_ptr<InputFile> input,
                                                        std::vector<size_t> wanted) const = 0;

  /// What a new file's name must end in, such as `.gz`.
  [[nodiscard]] virtual std::string extension(const Layout& layout) const = 0;
  [[nodiscard]] virtual std::unique_ptr<RowWriter> write(const Layout& layout,
                                                         OutputFile& output) const = 0;
};

/// For LOAD DATA: throws, naming the cause, if the file is plainly not of that layout.
void check_file(const Layout& layout, const DataFile& file, const Files& files);

}  // namespace skep::query
