#include "query/formats/format.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/text.h"
#include "model/avro_schema.h"
#include "model/parameters.h"
#include "query/formats/avro/avro.h"
#include "query/formats/byte_stream.h"
#include "query/formats/orc/orc.h"
#include "query/formats/parquet/parquet.h"
#include "query/formats/rc/rc_file.h"
#include "query/formats/sequence_file.h"
#include "query/formats/table_words.h"
#include "query/formats/text/json.h"

namespace skep::query {
namespace {

constexpr std::string_view kCsvSerde = "org.apache.hadoop.hive.serde2.OpenCSVSerde";
constexpr std::string_view kJsonSerde = "org.apache.hadoop.hive.serde2.JsonSerDe";
constexpr std::string_view kCatalogJsonSerde = "org.apache.hive.hcatalog.data.JsonSerDe";
constexpr std::string_view kAvroSerde = "org.apache.hadoop.hive.serde2.avro.AvroSerDe";
constexpr std::string_view kOrcSerde = "org.apache.hadoop.hive.ql.io.orc.OrcSerde";
constexpr std::string_view kParquetSerde =
    "org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe";

constexpr std::string_view kTextInput = "org.apache.hadoop.mapred.TextInputFormat";
constexpr std::string_view kTextOutput =
    "org.apache.hadoop.hive.ql.io.HiveIgnoreKeyTextOutputFormat";
constexpr std::string_view kSequenceInput = "org.apache.hadoop.mapred.SequenceFileInputFormat";
constexpr std::string_view kRcInput = "org.apache.hadoop.hive.ql.io.RCFileInputFormat";
constexpr std::string_view kAvroInput =
    "org.apache.hadoop.hive.ql.io.avro.AvroContainerInputFormat";
constexpr std::string_view kOrcInput = "org.apache.hadoop.hive.ql.io.orc.OrcInputFormat";
constexpr std::string_view kParquetInput =
    "org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat";

struct NamedStorage {
  std::string_view name;  ///< It may also be followed by `file`.
  std::string_view serde;
  std::string_view input_format;
  std::string_view output_format;
};

constexpr auto kStorages = std::to_array<NamedStorage>({
    {"textfile", kTextSerde, kTextInput, kTextOutput},
    {"jsonfile", kJsonSerde, kTextInput, kTextOutput},
    {"sequencefile", kTextSerde, kSequenceInput,
     "org.apache.hadoop.hive.ql.io.HiveSequenceFileOutputFormat"},
    {"rcfile", kBinaryColumnarSerde, kRcInput, "org.apache.hadoop.hive.ql.io.RCFileOutputFormat"},
    {"avro", kAvroSerde, kAvroInput, "org.apache.hadoop.hive.ql.io.avro.AvroContainerOutputFormat"},
    {"orc", kOrcSerde, kOrcInput, "org.apache.hadoop.hive.ql.io.orc.OrcOutputFormat"},
    {"parquet", kParquetSerde, kParquetInput,
     "org.apache.hadoop.hive.ql.io.parquet.MapredParquetOutputFormat"},
});

const Format* find_format(std::string_view serde, std::string_view input) {
  if (input == kTextInput) {
    if (serde == kTextSerde) return &delimited_format();
    if (serde == kCsvSerde) return &csv_format();
    if (serde == kJsonSerde || serde == kCatalogJsonSerde || serde == kOpenxSerde)
      return &json_format();
  }
  if (serde == kTextSerde && input == kSequenceInput) return &sequence_format();
  if ((serde == kColumnarSerde || serde == kBinaryColumnarSerde) && input == kRcInput)
    return &rc_format();
  if (serde == kAvroSerde && input == kAvroInput) return &avro_format();
  if (serde == kOrcSerde && input == kOrcInput) return &orc_format();
  if (serde == kParquetSerde && input == kParquetInput) return &parquet_format();
  return nullptr;
}

/// What the table is, if its rows are not simply those of its files.
std::string special_kind(const hms::Table& table, const hms::StorageDescriptor& storage) {
  const Parameters& parameters = table.parameters;
  const std::string_view handler = parameter(parameters, kStorageHandler);
  const std::string provider =
      absl::AsciiStrToLower(parameter(parameters, "spark.sql.sources.provider"));
  const std::string signs = absl::AsciiStrToLower(absl::StrCat(
      provider, " ", handler, " ", parameter(parameters, "table_type"), " ", storage.inputFormat));
  if (is_iceberg(parameters) || absl::StrContains(signs, "iceberg")) return "an Iceberg table";
  if (absl::StrContains(signs, "delta")) return "a Delta Lake table";
  if (absl::StrContains(signs, "hudi") || absl::StrContains(signs, "hoodie")) return "a Hudi table";
  if (is_transactional(parameters)) return "a transactional (ACID) table";
  if (!handler.empty()) return absl::StrCat("a table of the storage handler ", handler);
  if (absl::StrContains(signs, "symlink")) return "a table of symlink files";
  const bool is_placeholder = storage.serdeInfo.serializationLib == kTextSerde ||
                              storage.inputFormat == kSequenceInput ||
                              (storage.cols.size() == 1 && storage.cols[0].name == "col" &&
                               storage.cols[0].type == "array<string>");
  if (!provider.empty() && provider != "hive" && is_placeholder)
    return absl::StrCat("a Spark data source table (USING ", provider, ") with no Hive storage");
  return "";
}

/// As in Hive, a partition takes what it does not set from its table, and the table's parameters
/// come before the SerDe's. An Avro table's schema is that of all its partitions.
Parameters properties_of(const hms::Table& table, const hms::StorageDescriptor& storage) {
  Parameters properties = table.parameters;
  const Parameters& shared = table.sd.serdeInfo.parameters;
  const Parameters& own = storage.serdeInfo.parameters;
  const bool is_avro = table.sd.serdeInfo.serializationLib == kAvroSerde &&
                       storage.serdeInfo.serializationLib == kAvroSerde;
  if (!is_avro) properties.insert(own.begin(), own.end());
  properties.insert(shared.begin(), shared.end());
  properties["serialization.lib"] = storage.serdeInfo.serializationLib;
  return properties;
}

/// Empty if the table has only columns.
std::string avro_schema_of(const Parameters& properties, const Files& files) {
  const std::string_view literal = parameter(properties, kAvroSchema);
  if (!literal.empty() && literal != "none") return std::string(literal);
  const std::string_view url = parameter(properties, "avro.schema.url");
  if (url.empty() || url == "none") return "";
  const std::vector<DataFile> found = files.data_files(files.admit(url));
  if (found.size() != 1 || found[0].size == 0)
    fail(ErrorKind::kFailed, "There is no schema at the avro.schema.url ", url);
  return std::string(ByteStream(files.open(found[0]), found[0].size).peek(kMaxAvroSchemaBytes + 1));
}

/// Avro has no narrower integers.
void widen_integers(Type& type) {
  if (type.kind == Kind::kTinyint || type.kind == Kind::kSmallint) type = Kind::kInt;
  for (Field& field : type.fields) widen_integers(field.type);
}

/// Of Hive's SerDes, only Parquet's keeps the case of a struct's fields.
void lower_field_names(Type& type) {
  for (Field& field : type.fields) {
    make_lower_case(field.name);
    lower_field_names(field.type);
  }
}

/// Leaves an Avro table's schema in `properties`.
std::vector<Field> resolve_columns(const hms::Table& table, const hms::StorageDescriptor& storage,
                                   Parameters& properties, const Files& files) {
  const std::string& serde = storage.serdeInfo.serializationLib;
  std::vector<hms::FieldSchema> stored = storage.cols.empty() ? table.sd.cols : storage.cols;
  if (serde == kAvroSerde) {
    if (table.sd.serdeInfo.serializationLib == kAvroSerde) stored = table.sd.cols;
    const std::string schema = avro_schema_of(properties, files);
    properties.erase(kAvroSchema);
    if (!schema.empty()) stored = avro_columns(properties[kAvroSchema] = schema);
  }
  std::vector<Field> columns;
  for (const hms::FieldSchema& column : stored) {
    columns.push_back({column.name, serde == kCsvSerde ? Kind::kString : stored_type(column.type)});
    if (serde == kAvroSerde) widen_integers(columns.back().type);
    if (serde != kParquetSerde) lower_field_names(columns.back().type);
  }
  return columns;
}

void refuse_other_line_ends(const Parameters& properties) {
  for (const char* key : {"line.delim", "textinputformat.record.delimiter"}) {
    const std::string_view end = parameter(properties, key);
    if (!end.empty() && end != "\n" && end != "10")
      fail(ErrorKind::kUnsupported, "Lines that end in other than a newline (", key,
           ") are not supported");
  }
}

}  // namespace

Layout layout_of(const hms::Table& table, const hms::StorageDescriptor& storage,
                 const QuerySettings& settings, const TimeZone& zone, const Files& files) {
  const std::string name = absl::StrCat(table.dbName, ".", table.tableName);
  if (const std::string kind = special_kind(table, storage); !kind.empty()) {
    fail(ErrorKind::kUnsupported, name, " is ", kind, ", which is not supported",
         table.parameters.contains(kStorageHandler) ? " in this statement" : "");
  }
  const std::string& serde = storage.serdeInfo.serializationLib;
  Layout layout{.format = find_format(serde, storage.inputFormat),
                .properties = properties_of(table, storage),
                .zone = zone,
                .settings = settings};
  if (layout.format == nullptr) {
    fail(ErrorKind::kUnsupported, "The format of ", name, " is not supported: the SerDe ", serde,
         " with the input format ", storage.inputFormat);
  }
  if (storage.inputFormat == kTextInput) refuse_other_line_ends(layout.properties);
  layout.columns = resolve_columns(table, storage, layout.properties, files);
  return layout;
}

std::vector<Field> columns_of(const hms::Table& table, const hms::StorageDescriptor& storage,
                              const Files& files) {
  Parameters properties = properties_of(table, storage);
  return resolve_columns(table, storage, properties, files);
}

std::optional<StorageClasses> find_storage(std::string_view name) {
  const std::string lower = absl::AsciiStrToLower(name);
  for (const NamedStorage& storage : kStorages) {
    if (lower != storage.name && lower != absl::StrCat(storage.name, "file")) continue;
    return StorageClasses{std::string(storage.serde), std::string(storage.input_format),
                          std::string(storage.output_format)};
  }
  return std::nullopt;
}

}  // namespace skep::query
