#include <arrow/io/interfaces.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/column_writer.h>
#include <parquet/file_writer.h>

#include <forward_list>
#include <utility>
#include <valarray>

#include "base/text.h"
#include "query/formats/parquet/file.h"
#include "query/formats/parquet/parquet.h"
#include "query/value/java_string.h"
#include "query/value/numbers.h"

namespace skep::query {
namespace {

using columnar::kNoRow;
using parquet::LogicalType;
using parquet::Repetition;
using parquet::schema::GroupNode;
using parquet::schema::NodePtr;
using parquet::schema::PrimitiveNode;

constexpr std::string_view kWriting = "Cannot write Parquet";
/// A row group is what one thread reads, so it is not left to grow to its size in bytes.
constexpr std::int64_t kMostRowsInGroup = 1 << 19;

class Output final : public arrow::io::OutputStream {
 public:
  explicit Output(OutputFile& file) : file_(file) {}

  arrow::Status Close() override { return arrow::Status::OK(); }
  bool closed() const override { return false; }
  arrow::Result<std::int64_t> Tell() const override { return file_.size(); }

  using arrow::io::OutputStream::Write;
  arrow::Status Write(const void* bytes, std::int64_t length) override {
    if (is_abandoned) return arrow::Status::OK();
    file_.write({static_cast<const char*>(bytes), static_cast<size_t>(length)});
    return arrow::Status::OK();
  }

  bool is_abandoned = false;

 private:
  OutputFile& file_;
};

int decimal_bytes(int precision) {
  int bytes = 1;
  while (power_of_ten(precision) >> (8 * bytes - 1) != 0) ++bytes;
  return bytes;
}

parquet::schema::NodeVector nodes_of(const std::vector<Field>& fields);

/// Decimals and timestamps are in the only forms that Hive 3 reads.
NodePtr node_of(const std::string& name, const Type& type,
                Repetition::type repetition = Repetition::OPTIONAL) {
  const auto primitive = [&](parquet::Type::type physical,
                             const std::shared_ptr<const LogicalType>& logical =
                                 LogicalType::None(),
                             int length = -1) {
    return PrimitiveNode::Make(name, repetition, logical, physical, length);
  };
  switch (type.kind) {
    case Kind::kBoolean:
      return primitive(parquet::Type::BOOLEAN);
    case Kind::kTinyint:
      return primitive(parquet::Type::INT32, LogicalType::Int(8, true));
    case Kind::kSmallint:
      return primitive(parquet::Type::INT32, LogicalType::Int(16, true));
    case Kind::kInt:
      return primitive(parquet::Type::INT32);
    case Kind::kBigint:
      return primitive(parquet::Type::INT64);
    case Kind::kFloat:
      return primitive(parquet::Type::FLOAT);
    case Kind::kDouble:
      return primitive(parquet::Type::DOUBLE);
    case Kind::kDecimal:
      return primitive(parquet::Type::FIXED_LEN_BYTE_ARRAY,
                       LogicalType::Decimal(type.precision, type.scale),
                       decimal_bytes(type.precision));
    case Kind::kString:
    case Kind::kChar:
    case Kind::kVarchar:
      return primitive(parquet::Type::BYTE_ARRAY, LogicalType::String());
    case Kind::kBinary:
      return primitive(parquet::Type::BYTE_ARRAY);
    case Kind::kDate:
      return primitive(parquet::Type::INT32, LogicalType::Date());
    case Kind::kTimestamp:
      return primitive(parquet::Type::INT96);
    case Kind::kArray:
      return GroupNode::Make(
          name, repetition,
          {GroupNode::Make("list", Repetition::REPEATED, {node_of("element", type.element())})},
          LogicalType::List());
    case Kind::kMap:
      return GroupNode::Make(name, repetition,
                             {GroupNode::Make("key_value", Repetition::REPEATED,
                                              {node_of("key", type.key(), Repetition::REQUIRED),
                                               node_of("value", type.value())})},
                             LogicalType::Map());
    case Kind::kStruct:
      return GroupNode::Make(name, repetition, nodes_of(type.fields));
    default:
      fail(ErrorKind::kUnsupported, "the type ", type.name(), " is not supported");
  }
}

parquet::schema::NodeVector nodes_of(const std::vector<Field>& fields) {
  parquet::schema::NodeVector nodes;
  nodes.reserve(fields.size());
  for (const Field& field : fields) nodes.push_back(node_of(field.name, field.type));
  return nodes;
}

arrow::Compression::type compression(const Layout& layout) {
  const std::string name = columnar::property(layout, "parquet.compression");
  if (name.empty() || name == "snappy") return arrow::Compression::SNAPPY;
  if (name == "uncompressed" || name == "none") return arrow::Compression::UNCOMPRESSED;
  if (name == "gzip") return arrow::Compression::GZIP;
  if (name == "zstd") return arrow::Compression::ZSTD;
  if (name == "lz4_raw") return arrow::Compression::LZ4;
  fail(ErrorKind::kUnsupported, "parquet.compression is ", name,
       ", not one of UNCOMPRESSED, SNAPPY, GZIP, ZSTD and LZ4_RAW");
}

std::shared_ptr<parquet::WriterProperties> properties_of(const Layout& layout) {
  parquet::WriterProperties::Builder builder;
  builder.version(parquet::ParquetVersion::PARQUET_1_0)->compression(compression(layout));
  if (columnar::property(layout, "parquet.enable.dictionary") == "false") {
    builder.disable_dictionary();
  }
  return builder.build();
}

/// What the leaves under a column will hold: a row of that column, or `kNoRow`, with its levels.
struct Entries {
  void add(size_t row, int definition, int repetition) {
    rows.push_back(row);
    definitions.push_back(static_cast<std::int16_t>(definition));
    repetitions.push_back(static_cast<std::int16_t>(repetition));
  }

  std::vector<size_t> rows;
  std::vector<std::int16_t> definitions;
  std::vector<std::int16_t> repetitions;
  int depth = 0;  ///< How many lists the column is in.
};

/// Takes columns apart into the leaves of a row group, in order.
class Shredder {
 public:
  Shredder(parquet::RowGroupWriter& group, const TimeZone& zone) : group_(group), zone_(zone) {}

  void write(const Column& column, Entries entries, bool is_key = false) {
    for (size_t i = 0; i < entries.rows.size(); ++i) {
      if (entries.rows[i] == kNoRow) continue;
      if (column.is_null(entries.rows[i])) {
        if (is_key) fail(ErrorKind::kInvalidInput, "the key of a map cannot be NULL");
        entries.rows[i] = kNoRow;
      } else if (!is_key) {
        ++entries.definitions[i];
      }
    }
    switch (column.type().kind) {
      case Kind::kArray:
        write(column.elements(), elements_of(column, entries));
        break;
      case Kind::kMap:
        entries = elements_of(column, entries);
        write(column.elements().field(0), entries, true);
        write(column.elements().field(1), std::move(entries));
        break;
      case Kind::kStruct:
        for (size_t i = 0; i < column.type().fields.size(); ++i) write(column.field(i), entries);
        break;
      default:
        write_primitives(column, entries);
        break;
    }
  }

 private:
  static Entries elements_of(const Column& column, const Entries& lists) {
    Entries elements{.depth = lists.depth + 1};
    for (size_t i = 0; i < lists.rows.size(); ++i) {
      const auto range = lists.rows[i] == kNoRow ? Column::Range{} : column.range(lists.rows[i]);
      if (range.count == 0) elements.add(kNoRow, lists.definitions[i], lists.repetitions[i]);
      for (size_t k = 0; k < range.count; ++k) {
        elements.add(range.first + k, lists.definitions[i] + 1,
                     k == 0 ? lists.repetitions[i] : elements.depth);
      }
    }
    return elements;
  }

  template <class Physical, class Get>
  void write_leaf(const Entries& entries, const Get& get) {
    std::valarray<typename Physical::c_type> values(entries.rows.size());  // No vector of bool.
    size_t count = 0;
    for (const size_t row : entries.rows) {
      if (row != kNoRow) values[count++] = get(row);
    }
    static_cast<parquet::TypedColumnWriter<Physical>*>(group_.column(next_leaf_++))
        ->WriteBatch(std::ssize(entries.rows), entries.definitions.data(),
                     entries.repetitions.data(), &values[0]);
  }

  template <class Physical>
  void write_as_held(const Column& column, const Entries& entries) {
    write_leaf<Physical>(entries,
                         [&](size_t row) { return column.get<typename Physical::c_type>(row); });
  }

  void write_primitives(const Column& column, const Entries& entries) {
    switch (column.type().kind) {
      case Kind::kBoolean:
        write_as_held<parquet::BooleanType>(column, entries);
        break;
      case Kind::kBigint:
        write_as_held<parquet::Int64Type>(column, entries);
        break;
      case Kind::kFloat:
        write_as_held<parquet::FloatType>(column, entries);
        break;
      case Kind::kDouble:
        write_as_held<parquet::DoubleType>(column, entries);
        break;
      case Kind::kDecimal:
        write_decimals(column, entries);
        break;
      case Kind::kTimestamp:
        write_leaf<parquet::Int96Type>(
            entries, [&](size_t row) { return int96(zone_.to_utc(column.get<Int128>(row))); });
        break;
      case Kind::kString:
      case Kind::kChar:
      case Kind::kVarchar:
      case Kind::kBinary:
        write_bytes(column, entries);
        break;
      default:
        write_leaf<parquet::Int32Type>(entries, [&](size_t row) {
          return static_cast<std::int32_t>(columnar::integer_at(column, row));
        });
        break;
    }
  }

  /// Parquet's strings must be UTF-8. Hive mends those that are not.
  void write_bytes(const Column& column, const Entries& entries) {
    std::forward_list<std::string> mended;
    write_leaf<parquet::ByteArrayType>(entries, [&](size_t row) {
      auto bytes = column.get<std::string_view>(row);
      if (column.type().is_text() && !is_utf8(bytes)) {
        bytes = mended.emplace_front(repaired_utf8(bytes));
      }
      return parquet::ByteArray(bytes);
    });
  }

  void write_decimals(const Column& column, const Entries& entries) {
    const auto length = static_cast<size_t>(decimal_bytes(column.type().precision));
    std::vector<std::uint8_t> bytes(length * entries.rows.size());
    std::uint8_t* next = bytes.data();
    write_leaf<parquet::FLBAType>(entries, [&](size_t row) {
      auto number = column.get<Int128>(row);
      for (size_t i = length; i > 0; --i, number >>= 8U) {
        next[i - 1] = static_cast<std::uint8_t>(number);
      }
      return parquet::FixedLenByteArray(std::exchange(next, next + length));
    });
  }

  static parquet::Int96 int96(Int128 utc) {
    const std::int32_t days = date_of(utc);
    const auto nanos = static_cast<std::uint64_t>(utc - Int128{days} * kNanosPerDay);
    return {{static_cast<std::uint32_t>(nanos), static_cast<std::uint32_t>(nanos >> 32U),
             static_cast<std::uint32_t>(days + kJulianDayOf1970)}};
  }

  parquet::RowGroupWriter& group_;
  const TimeZone& zone_;
  int next_leaf_ = 0;
};

class ParquetWriter final : public RowWriter {
 public:
  ParquetWriter(const Layout& layout, OutputFile& file)
      : zone_(layout.zone),
        group_bytes_(columnar::size_property(layout, "parquet.block.size", 128 << 20)),
        file_(file),
        output_(std::make_shared<Output>(file)),
        writer_(parquet::ParquetFileWriter::Open(
            output_,
            std::static_pointer_cast<GroupNode>(
                GroupNode::Make("hive_schema", Repetition::REQUIRED, nodes_of(layout.columns))),
            properties_of(layout),
            arrow::key_value_metadata(
                {"writer.time.zone", "writer.date.proleptic", "writer.zone.conversion.legacy"},
                {zone_.name(), "true", "false"}))) {}

  /// The library's destructor would give a file that failed a footer, and make it look whole.
  ~ParquetWriter() override { output_->is_abandoned = true; }

  void write(std::span<const Column> columns, size_t first, size_t count) override {
    if (count == 0) return;
    Entries entries;
    for (size_t row = first; row < first + count; ++row) entries.add(row, 0, 0);
    columnar::explained(kWriting, [&] {
      if (group_ == nullptr) group_ = writer_->AppendBufferedRowGroup();
      Shredder shredder(*group_, zone_);
      for (const Column& column : columns) shredder.write(column, entries);
      if (group_->num_rows() >= kMostRowsInGroup || buffered() >= group_bytes_) {
        std::exchange(group_, nullptr)->Close();
      }
    });
  }

  std::int64_t size() const override { return file_.size() + buffered(); }

  void finish() override {
    group_ = nullptr;
    columnar::explained(kWriting, [&] { writer_->Close(); });
  }

 private:
  [[nodiscard]] std::int64_t buffered() const {
    if (group_ == nullptr) return 0;
    const auto pending = group_->estimated_buffered_stats();
    return group_->total_compressed_bytes() + group_->total_compressed_bytes_written() +
           pending.value_bytes + pending.dict_bytes;
  }

  const TimeZone& zone_;
  std::int64_t group_bytes_;
  OutputFile& file_;
  std::shared_ptr<Output> output_;
  std::unique_ptr<parquet::ParquetFileWriter> writer_;
  parquet::RowGroupWriter* group_ = nullptr;
};

}  // namespace

std::unique_ptr<RowWriter> write_parquet(const Layout& layout, OutputFile& output) {
  return columnar::explained(kWriting,
                             [&] { return std::make_unique<ParquetWriter>(layout, output); });
}

}  // namespace skep::query
