#include "store/descriptors.h"

#include <set>

#include "base/digest.h"
#include "base/error.h"
#include "store/documents.h"

namespace skep::store {
namespace {

template <class Value>
void read_descriptor(const Snapshot& snapshot, std::int64_t id, Value& value) {
  const auto row = snapshot.sql.query<"SELECT document FROM skep_descriptors WHERE id = ?">(id);
  if (!row->next())
    fail(ErrorKind::kFailed, "the store is damaged: descriptor ", id, " is missing");
  from_document(row->text(0), value);
}

/// Its format, and then any columns.
std::vector<std::string> documents_of(const hms::StorageDescriptor& descriptor) {
  std::vector documents = {to_document(descriptor)};
  if (descriptor.__isset.cols) documents.push_back(to_document(descriptor.cols));
  return documents;
}

}  // namespace

hms::StorageDescriptor read_layout(const Snapshot& snapshot, const Layout& layout) {
  hms::StorageDescriptor descriptor;
  read_descriptor(snapshot, layout.format_id, descriptor);
  descriptor.cols = read_column_list(snapshot, layout.column_list_id);
  descriptor.__isset.cols = layout.column_list_id != 0;
  return descriptor;
}

std::vector<hms::FieldSchema> read_column_list(const Snapshot& snapshot, std::int64_t id) {
  std::vector<hms::FieldSchema> columns;
  if (id != 0) read_descriptor(snapshot, id, columns);
  return columns;
}

std::map<std::int64_t, size_t> descriptor_bytes(const Snapshot& snapshot,
                                                std::span<const std::int64_t> ids) {
  std::map<std::int64_t, size_t> bytes;
  snapshot.sql.query_each<"SELECT id, length(document) FROM skep_descriptors WHERE id">(
      ids,
      [&](const sql::Cursor& row) { bytes[row.integer(0)] = static_cast<size_t>(row.integer(1)); });
  return bytes;
}

bool LayoutWriter::changes_layout(const hms::StorageDescriptor& descriptor) {
  if (last_) {
    last_->location = descriptor.location;
    if (*last_ == descriptor && last_->__isset.cols == descriptor.__isset.cols) return false;
  }
  last_ = descriptor;
  return true;
}

Layout LayoutWriter::store(const hms::StorageDescriptor& descriptor) {
  if (!changes_layout(descriptor)) return last_layout_;
  const std::vector<std::string> documents = documents_of(descriptor);
  store_documents(documents);
  last_layout_ = {descriptor.__isset.cols ? ids_.at(documents.back()) : 0,
                  ids_.at(documents.front())};
  return last_layout_;
}

void LayoutWriter::store_ahead(std::span<const hms::StorageDescriptor* const> descriptors) {
  // If its ends and its middle are alike, all of a batch is likely to be.
  if (descriptors.size() < 3) return;
  changes_layout(*descriptors.front());
  std::vector<std::string> documents;
  if (changes_layout(*descriptors[descriptors.size() / 2]) || changes_layout(*descriptors.back())) {
    for (const hms::StorageDescriptor* descriptor : descriptors) {
      if (changes_layout(*descriptor))
        std::ranges::move(documents_of(*descriptor), std::back_inserter(documents));
    }
  }
  last_.reset();
  store_documents(std::move(documents));
}

std::int64_t LayoutWriter::store_columns(const std::vector<hms::FieldSchema>& columns) {
  const std::string document = to_document(columns);
  store_documents({document});
  return ids_.at(document);
}

void LayoutWriter::store_documents(std::vector<std::string> documents) {
  std::erase_if(documents,
                [&](const std::string& document) { return !ids_.try_emplace(document).second; });
  std::vector<std::int64_t> ids;
  ids.reserve(documents.size());
  for (const std::string& document : documents)
    ids.push_back(digest_number(absl::StrCat(table_id_, document)));
  std::map<std::int64_t, std::string> taken;  // With no document if it is another table's.
  const auto look_up = [&](std::span<const std::int64_t> wanted) {
    transaction_.sql.query_each<"SELECT id, table_id, document FROM skep_descriptors WHERE id">(
        wanted, [&](const sql::Cursor& row) {
          taken[row.integer(0)] = row.integer(1) == table_id_ ? row.text(2) : "";
        });
  };
  look_up(ids);
  for (size_t i = 0; i < ids.size(); ++i) {
    // The digest is only where the search starts, so a collision costs a step and nothing more.
    while (taken.contains(ids[i]) && taken[ids[i]] != documents[i]) look_up({&++ids[i], 1});
    if (taken.try_emplace(ids[i], documents[i]).second)
      transaction_.sql.execute<"INSERT INTO skep_descriptors VALUES (?, ?, ?, NULL)">(
          ids[i], table_id_, documents[i]);
    ids_[documents[i]] = ids[i];
  }
}

std::vector<std::int64_t> tables_with_many_descriptors(const Snapshot& snapshot) {
  const auto rows = snapshot.sql.query<
      "SELECT table_id FROM skep_descriptors WHERE table_id <> 0"
      " GROUP BY table_id HAVING count(*) > 2">();
  return sql::integers(rows);
}

std::vector<std::int64_t> unused_descriptors(const Snapshot& snapshot, std::int64_t table_id) {
  std::set<std::int64_t> unused;
  const auto all =
      snapshot.sql.query<"SELECT id FROM skep_descriptors WHERE table_id = ?">(table_id);
  while (all->next()) unused.insert(all->integer(0));
  std::vector<std::int64_t> holders =
      sql::integers(snapshot.sql.query<"SELECT id FROM skep_trash WHERE table_id = ?">(table_id));
  holders.push_back(table_id);
  snapshot.sql.query_each<
      "SELECT DISTINCT column_list_id, storage_format_id FROM skep_partitions WHERE table_id">(
      std::span<const std::int64_t>(holders), [&](const sql::Cursor& row) {
        unused.erase(row.integer(0));
        unused.erase(row.integer(1));
      });
  return {unused.begin(), unused.end()};
}

void retire_unused_descriptors(Transaction& transaction, std::int64_t table_id) {
  for (const std::int64_t id : unused_descriptors(transaction, table_id)) {
    transaction.sql
        .execute<"UPDATE skep_descriptors SET table_id = 0, last_event_id = ? WHERE id = ?">(
            transaction.counters().last_event_id, id);
  }
}

}  // namespace skep::store
