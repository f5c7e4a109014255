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
  last_layout_ = {descriptor.__isset.cols ? store_columns(descriptor.cols) : 0,
                  store_document(to_document(descriptor))};
  last_ = descriptor;
  return last_layout_;
}

std::int64_t LayoutWriter::store_columns(const std::vector<hms::FieldSchema>& columns) {
  return store_document(to_document(columns));
}

std::int64_t LayoutWriter::store_document(const std::string& document) {
  // The digest is only where the search starts, so a collision costs a step and nothing more.
  for (std::int64_t id = digest_number(absl::StrCat(table_id_, document));; ++id) {
    const auto row =
        transaction_.sql.query<"SELECT table_id, document FROM skep_descriptors WHERE id = ?">(id);
    if (!row->next()) {
      transaction_.sql.execute<"INSERT INTO skep_descriptors VALUES (?, ?, ?, NULL)">(id, table_id_,
                                                                                      document);
      return id;
    }
    if (row->integer(0) == table_id_ && row->text(1) == document) return id;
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
            transaction.counters.last_event_id, id);
  }
}

}  // namespace skep::store
