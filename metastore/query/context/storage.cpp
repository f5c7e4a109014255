#include "query/context/storage.h"

#include <algorithm>
#include <array>

#include "query/formats/format.h"
#include "query/formats/table_words.h"

namespace skep::query {
namespace {

constexpr const char* kSerializationFormat = "serialization.format";

/// A storage handler chooses its table's SerDe, and leaves it with no file format.
struct Handler {
  std::string_view name;
  std::string_view serde;
};

constexpr std::array kHandlers = {
    Handler{kHBaseHandler, "org.apache.hadoop.hive.hbase.HBaseSerDe"},
    Handler{kMongoHandler, "com.mongodb.hadoop.hive.BSONSerDe"},
};

std::string serde_of_handler(const ast::Storage& clauses) {
  const auto* const handler = std::ranges::find(kHandlers, clauses.handler, &Handler::name);
  if (handler == kHandlers.end()) {
    fail_at(clauses.place, ErrorKind::kUnsupported, "The storage handler ", clauses.handler,
            " is not supported");
  }
  return std::string(handler->serde);
}

void set_classes(hms::StorageDescriptor& storage, const std::string& format, const Place& place) {
  const std::optional<StorageClasses> classes = find_storage(format);
  if (!classes) fail_at(place, ErrorKind::kInvalidInput, "Unrecognized file format: ", format);
  storage.__set_inputFormat(classes->input_format);
  storage.__set_outputFormat(classes->output_format);
  storage.serdeInfo.__set_serializationLib(classes->serde);
}

}  // namespace

hms::FieldSchema stored_column(const Field& column) {
  hms::FieldSchema stored;
  stored.__set_name(column.name);
  stored.__set_type(column.type.name());
  return stored;
}

void set_format(hms::StorageDescriptor& storage, const ast::Storage& clauses) {
  if (clauses.format.empty()) {
    storage.__set_inputFormat(clauses.input_format);
    storage.__set_outputFormat(clauses.output_format);
  } else {
    set_classes(storage, clauses.format, clauses.place);
  }
  if (!clauses.serde.empty()) storage.serdeInfo.__set_serializationLib(clauses.serde);
}

hms::StorageDescriptor new_storage(const ast::Storage& clauses, const std::vector<Field>& columns,
                                   const QuerySettings& settings) {
  hms::StorageDescriptor storage;
  for (const Field& column : columns) storage.cols.push_back(stored_column(column));
  storage.numBuckets = -1;
  storage.__set_skewedInfo({});
  storage.__set_storedAsSubDirectories(false);
  storage.__set_serdeInfo({});
  hms::SerDeInfo& serde = storage.serdeInfo;
  serde.__set_serializationLib(kTextSerde);

  if (!clauses.handler.empty()) {
    serde.serializationLib = serde_of_handler(clauses);
  } else if (clauses.format.empty() && clauses.input_format.empty()) {
    set_classes(storage, settings.default_format, clauses.place);
  } else {
    set_format(storage, clauses);
  }
  if (!clauses.serde.empty()) serde.serializationLib = clauses.serde;

  serde.parameters = clauses.serde_properties;
  const auto separator = serde.parameters.find("field.delim");
  const bool has_separator = clauses.is_delimited && separator != serde.parameters.end();
  serde.parameters.try_emplace(kSerializationFormat, has_separator ? separator->second : "1");
  return storage;
}

}  // namespace skep::query
