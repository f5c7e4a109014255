#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/temporary_file.h"
#include "query/formats/format.h"
#include "query/handlers/definition.h"
#include "query/handlers/handler.h"
#include "query/handlers/mongo/collection.h"
#include "query/handlers/mongo/decoder.h"
#include "query/handlers/mongo/encoder.h"
#include "query/handlers/mongo/filter.h"

namespace skep::query {
namespace mongo {
namespace {

/// The UUID of the collection that CREATE TABLE made. No other is ever dropped.
constexpr const char* kCreatedKey = "skep.mongo.created";
constexpr const char* kQueryKey = "mongo.input.query";
/// Asking would make EXPLAIN need the server. It keeps a small table on a join's build side.
constexpr std::int64_t kGuessedRows = 1'000'000;

struct Search {
  Address address;
  Mapping columns;
  TimeZone zone;
  Document filter;
  Document options;
};

class CollectionReader final : public RowReader {
 public:
  CollectionReader(Search search, const std::vector<size_t>& wanted, const Execution& execution)
      : search_(std::move(search)), collection_(search_.address, execution) {
    for (const size_t index : wanted) fields_.push_back(search_.columns[index]);
    collection_.find(search_.filter, search_.options.add("projection", projection_for(fields_)));
  }

  size_t read(std::span<Column> columns) override {
    const DocumentRun documents = collection_.next();
    for (size_t row = 0; row < documents.size(); ++row)
      decode_row(documents.at(row), fields_, search_.zone, columns, row);
    // As in Hive. A misspelt name would otherwise look like an empty table.
    if (std::exchange(is_first_, false) && documents.size() == 0 && collection_.is_missing()) {
      fail(ErrorKind::kFailed, search_.address.server, " has no collection ",
           search_.address.database, ".", search_.address.collection);
    }
    return documents.size();
  }

 private:
  Search search_;
  Collection collection_;
  Mapping fields_;
  bool is_first_ = true;
};

/// The documents wait in a file, so a query that fails, or a row that cannot be stored, adds none.
class CollectionSink final : public RowSink {
 public:
  CollectionSink(Encoder encoder, Collection collection)
      : encoder_(std::move(encoder)), collection_(std::move(collection)) {}

  void write(std::span<const Column> columns, size_t rows) override {
    for (size_t row = 0; row < rows; ++row) {
      if (latest_.is_full()) {
        file_.append(latest_.bytes());
        run_sizes_.push_back(std::exchange(latest_, {}).bytes().size());
      }
      latest_.add(encoder_.encode(columns, row));
    }
  }

  void finish() override {
    size_t offset = 0;
    for (const size_t size : run_sizes_) {
      std::string bytes(size, '\0');
      file_.read(std::exchange(offset, offset + size), bytes);
      collection_.insert(DocumentRun(std::move(bytes)));
    }
    if (latest_.size() > 0) collection_.insert(std::move(latest_));
  }

 private:
  Encoder encoder_;
  Collection collection_;
  TemporaryFile file_;
  std::vector<size_t> run_sizes_;
  DocumentRun latest_;
};

class MongoHandler final : public Handler {
 public:
  MongoHandler(Context& context, const hms::Table& table, const Parameters& properties)
      : context_(context),
        fields_(columns_of(table, table.sd, context.files)),
        columns_(map_columns(fields_, parameter(properties, kMappingKey))),
        address_(address_of(context, properties)),
        is_external_(has_external_rows(table)),
        created_(parameter(table.parameters, kCreatedKey)) {
    if (const std::string_view query = parameter(properties, kQueryKey); !query.empty())
      query_ = Document::parse(std::string(query), kQueryKey);
    for (const char* key : {"mongo.input.fields", "mongo.input.limit", "mongo.input.skip"}) {
      if (properties.contains(key)) fail(ErrorKind::kUnsupported, key, " is not supported");
    }
  }

  void create() override {
    created_.clear();
    if (is_external_) return;
    Collection collection = connect();
    if (collection.uuid()) return;
    collection.create();
    created_ = collection.uuid().value_or("");
  }

  void record(Parameters& parameters) const override {
    parameters.erase(kCreatedKey);
    if (!created_.empty()) parameters[kCreatedKey] = created_;
  }

  void drop() override {
    if (is_external_) return;
    Collection collection = connect();
    if (!created_.empty() && collection.uuid() == created_) {
      collection.drop();
    } else {
      context_.notify(absl::StrCat("The collection ", address_.database, ".", address_.collection,
                                   " was not made by this table, and is left as it is"));
    }
  }

  [[nodiscard]] bool uses(const Predicate& predicate) const override {
    return filter_of(predicate).has_value();
  }

  Source scan(const std::vector<Predicate>& predicates) override {
    Search search{.address = address_, .columns = columns_, .zone = context_.environment.zone};
    std::vector<Document> filters;
    if (!query_.is_empty()) filters.push_back(query_);
    for (const Predicate& predicate : predicates) {
      if (std::optional<Document> filter = filter_of(predicate))
        filters.push_back(std::move(*filter));
    }
    if (query_.is_empty() && std::ranges::any_of(predicates, [&](const Predicate& predicate) {
          return orders_text(predicate);
        }))
      search.options.add("collation", Document("locale", text_value("simple")));
    if (!filters.empty()) search.filter.add("$and", filters);
    return {.fields = fields_,
            .splits = 1,
            .estimated_rows = kGuessedRows,
            .open = [search, &execution = context_.environment.execution](
                        size_t /*split*/, const std::vector<size_t>& wanted) {
              return std::make_unique<CollectionReader>(search, wanted, execution);
            }};
  }

  std::unique_ptr<RowSink> write(bool overwrites) override {
    if (overwrites)
      context_.notify("As in Hive, INSERT OVERWRITE keeps the documents that a collection has");
    return std::make_unique<CollectionSink>(Encoder(columns_, context_.environment.zone),
                                            connect());
  }

 private:
  [[nodiscard]] Collection connect() const { return {address_, context_.environment.execution}; }

  /// A collection may have an order of its own for text, which the search must then set aside.
  [[nodiscard]] bool orders_text(const Predicate& predicate) const {
    return predicate.test != Predicate::Test::kOneOf && columns_[predicate.column].type.is_text();
  }

  [[nodiscard]] std::optional<Document> filter_of(const Predicate& predicate) const {
    // Setting it aside would change what the table's own query means.
    if (orders_text(predicate) && !query_.is_empty()) return std::nullopt;
    return filter_for(predicate, columns_[predicate.column], context_.environment.zone);
  }

  Context& context_;
  std::vector<Field> fields_;
  Mapping columns_;
  Address address_;
  bool is_external_;
  std::string created_;
  Document query_;
};

}  // namespace
}  // namespace mongo

std::unique_ptr<Handler> mongo_handler(Context& context, const hms::Table& table) {
  return std::make_unique<mongo::MongoHandler>(context, table,
                                               mongo::properties_of(context, table));
}

}  // namespace skep::query
