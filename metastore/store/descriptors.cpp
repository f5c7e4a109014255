#include "store/descriptors.h"

#include <set>

#include <map>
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

size_t layout_bytes(const Snapshot& snapshot, const Layout& layout) {
  const auto row =
      snapshot.sql.query<"SELECT sum(length(document)) FROM skep_descriptors WHERE id IN (?, ?)">(
          layout.column_list_id, layout.format_id);
  row->next();
  return static_cast<size_t>(row->integer(0));
}

Layout LayoutWriter::store(const hms::StorageDescriptor& descriptor) {
  if (last_) {
    last_->location = descriptor.location;
    if (*last_ == descriptor && last_->__isset.cols == descriptor.__isset.cols) return last_layout_;
  }
  std::vector documents = {to_document(descriptor)};
  if (descriptor.__isset.cols) documents.push_back(to_document(descriptor.cols));
  const std::vector<std::int64_t> ids = store_documents(documents);
  last_layout_ = {descriptor.__isset.cols ? ids.back() : 0, ids.front()};
  last_ = descriptor;
  return last_layout_;
}

std::int64_t LayoutWriter::store_columns(const std::vector<hms::FieldSchema>& columns) {
  return store_documents({to_document(columns)}).front();
}

std::vector<std::int64_t> LayoutWriter::store_documents(const std::vector<std::string>& documents) {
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
  }
  return ids;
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
            transaction.counters.last_event_id, id);
  }
}

}  // namespace skep::store
