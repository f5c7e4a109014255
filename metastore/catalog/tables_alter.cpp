#include "catalog/announce.h"
#include "catalog/constraints.h"
#include "catalog/definitions.h"
#include "catalog/file_counts.h"
#include "catalog/left_behind.h"
#include "catalog/moves.h"
#include "catalog/sharing.h"
#include "catalog/spark_path.h"
#include "catalog/statistics.h"
#include "catalog/table_changes.h"
#include "catalog/tables.h"
#include "model/location.h"
#include "store/trash.h"
#include "store/write_ids.h"

namespace skep::catalog {
namespace {

using store::TableOutline;

/// Where `location` is after a move; nothing if it did not move.
std::optional<Directory> after_move(std::string_view location, const Directory& source,
                                    const Directory& target) {
  for (const std::string& identity : source.identities) {
    const auto relative = relative_location(identity, location);
    if (!relative) continue;
    Directory moved{child_location(target.location, *relative)};
    for (const std::string& top : target.identities)
      moved.identities.push_back(child_location(top, *relative));
    return moved;
  }
  return std::nullopt;
}

bool has_absolute_partitions_in(const Snapshot& snapshot, std::int64_t table_id,
                                const Directory& directory) {
  const auto of_its_partition = [&](const store::Claim& claim) {
    return claim.table_id == table_id && claim.owner_id != table_id;
  };
  return std::ranges::any_of(directory.identities, [&](const std::string& identity) {
    return find_claim_within(snapshot, store::ClaimKind::kData, store::claim_path(identity),
                             of_its_partition)
        .has_value();
  });
}

/// What the client asked for. It does not change between attempts.
struct Request {
  const Caller& caller;
  TableName name;
  TableName new_name;
  const hms::Table& definition;
  const Parameters& call_context;
  std::optional<AlterCondition> condition;
  bool counts_files;
};

/// One attempt at an alter: plan in a snapshot, look at storage, then write if the table is as it
/// was. A rename that moves the directory goes through `Moves`.
class Alteration {
 public:
  Alteration(const Context& context, const Request& request)
      : context_(context),
        request_(request),
        after_(request.definition),
        table_{.name = request.name},
        altered_{.name = request.new_name} {}

  void run() {
    if (!context_.store.read_before_write([&](const Snapshot& snapshot) { return plan(snapshot); }))
      return;
    if (request_.counts_files && !is_rename() && !altered_.is_view() && altered_.keys.empty())
      update_file_counts();
    if (moves_directory_) {
      move_and_apply();
      return;
    }
    if (changes_directories()) resolve_directories();
    context_.store.write([&](Transaction& transaction) {
      if (!recheck(transaction)) return;
      wait_for_moves(transaction, location_);
      apply(transaction);
    });
  }

 private:
  [[nodiscard]] bool is_rename() const { return request_.name != request_.new_name; }

  [[nodiscard]] bool changes_directories() const {
    return data_location(altered_) != data_location(table_) ||
           base_location(altered_) != base_location(table_) ||
           spark_path(context_.warehouse, after_) != spark_path(context_.warehouse, before_);
  }

  void foresee_rename(const Snapshot& snapshot) const {
    if (!is_rename()) return;
    snapshot.sql.foresee([&] {
      store::find_database(snapshot, request_.name.database);
      store::find_database(snapshot, request_.new_name.database);
      store::find_table(snapshot, request_.new_name);
    });
  }

  /// Returns the database that the table will be in.
  [[nodiscard]] store::DatabaseRecord check_destination(const Snapshot& snapshot) const {
    auto database = store::find_database(snapshot, request_.new_name.database);
    if (!database) {
      fail(ErrorKind::kInvalidOperation, "Unable to change partition or table. Database ",
           request_.new_name.database.name, " does not exist");
    }
    if (is_rename() && store::find_table(snapshot, request_.new_name)) {
      fail(ErrorKind::kInvalidOperation, "new table ", request_.new_name.text(), " already exists");
    }
    return std::move(*database);
  }

  /// False if the request was applied before.
  bool plan(const Snapshot& snapshot) {
    foresee_rename(snapshot);
    std::tie(table_, before_) =
        store::require_whole_table(snapshot, request_.name, store::LongParameters::kSkip);
    if (request_.condition && !request_.condition->check(snapshot, table_)) return false;
    after_.createTime = before_.createTime;
    inherit_owner_type(after_, before_);
    altered_.id = table_.id;
    altered_.type = after_.tableType;
    altered_.keys = after_.partitionKeys;
    altered_.database_id = table_.database_id;
    if (!altered_.is_view() && !after_.sd.__isset.location && !table_.is_view()) {
      after_.sd.__set_location(table_.location);
    }
    if (is_rename() || (!altered_.is_view() && !after_.sd.__isset.location))
      plan_destination(snapshot);
    altered_.location = after_.sd.location;
    check_schema_change(request_.caller, snapshot, before_, after_, request_.call_context);
    altered_.partition_base = next_partition_base(snapshot);
    return true;
  }

  void plan_destination(const Snapshot& snapshot) {
    const store::DatabaseRecord database = check_destination(snapshot);
    altered_.database_id = database.id;
    if (altered_.is_view()) return;
    const Parameters& parameters = table_.parameters;
    const std::string new_default = default_table_location(database, request_.new_name, parameters);
    if (!after_.sd.__isset.location) {
      after_.sd.__set_location(new_default);
    } else if (!table_.is_view() && follows_its_name(parameters) && is_at(after_.sd.location)) {
      const auto old_database = store::require_database(snapshot, table_.name.database);
      if (is_at(default_table_location(old_database, table_.name, parameters)))
        after_.sd.location = new_default;
      // Spark reads a data source table from its `path`, and on a rename sets that to where it
      // expects the files to go, wherever they were.
      const std::string path = spark_path(context_.warehouse, after_);
      if (!path.empty() && is_at(spark_path(context_.warehouse, before_)) && !is_at(path))
        after_.sd.location = path;
      moves_directory_ = !is_at(after_.sd.location);
    }
  }

  /// Whether the table is there now, however either is spelled.
  [[nodiscard]] bool is_at(const std::string& location) const {
    return context_.warehouse.usual_name(location) ==
           context_.warehouse.usual_name(table_.location);
  }

  [[nodiscard]] std::string next_partition_base(const Snapshot& snapshot) const {
    if (moves_directory_) {
      const std::string base = context_.warehouse.usual_name(table_.partition_base);
      const auto relative = relative_location(context_.warehouse.usual_name(table_.location), base);
      return relative ? child_location(altered_.location, *relative) : table_.partition_base;
    }
    if (altered_.location == table_.location && altered_.is_view() == table_.is_view())
      return table_.partition_base;
    if (store::count_partitions(snapshot, table_.id, 1) == 0 &&
        !store::has_dropped_partitions(snapshot, table_.id)) {
      return store::partition_base_at(data_location(altered_));
    }
    if (altered_.is_view() != table_.is_view()) {
      fail(ErrorKind::kInvalidOperation,
           "A table that has partitions cannot become a view, nor such a view a table");
    }
    return table_.partition_base;
  }

  /// A change of comments touches no storage. Any other alter is how engines report new files.
  void update_file_counts() {
    require_field(request_.definition.sd.__isset.location || table_.is_view(),
                  "location of the table");  // As in Hive.
    if (altered_.location == table_.location && changes_comments(before_, after_)) {
      inherit_file_counts(after_.parameters, before_.parameters);
    } else {
      count_files(context_.warehouse, altered_.location, request_.call_context, after_.parameters);
    }
  }

  void resolve_directories() {
    DirectoryResolver resolver(context_.warehouse);
    location_ = resolver.resolve(data_location(altered_));
    base_ = resolver.resolve(base_location(altered_));
    read_by_spark_ = spark_directory(context_.warehouse, after_);
  }

  /// Repeats the checks of `plan` that a write since then could have changed.
  bool recheck(const Snapshot& snapshot) {
    foresee_rename(snapshot);
    const TableOutline current = require_same_table(snapshot, table_);
    if (current.revision != table_.revision) {
      if (request_.condition && !request_.condition->check(snapshot, current)) return false;
      if (is_rename() &&
          follows_its_name(current.parameters) != follows_its_name(table_.parameters))
        interfere();
      table_ = current;
      const hms::Table planned = std::exchange(
          before_, store::read_definition(snapshot, table_, store::LongParameters::kSkip));
      if (spark_path(context_.warehouse, planned) != spark_path(context_.warehouse, before_))
        interfere();
    }
    if (is_rename() && check_destination(snapshot).id != altered_.database_id) interfere();
    check_schema_change(request_.caller, snapshot, before_, after_, request_.call_context);
    if (next_partition_base(snapshot) != altered_.partition_base) interfere();
    return true;
  }

  [[noreturn]] void interfere() const { throw Interference("Table " + request_.name.text()); }

  void move_and_apply() {
    DirectoryResolver resolver(context_.warehouse);
    source_ = resolver.resolve(table_.location);
    const Directory target = resolver.resolve(altered_.location);
    check_can_move(context_, request_.new_name, source_, target,
                   [&](const Snapshot& snapshot) { recheck(snapshot); });
    Moves moves(context_);
    context_.store.write([&](Transaction& transaction) {
      transaction.sql.foresee([&] {
        other_user(context_, transaction, source_, table_.id);
        user_within(transaction, target);
      });
      if (!recheck(transaction)) interfere();
      refuse_if_shared(source_, other_user(context_, transaction, source_, table_.id));
      refuse_if_shared(target, user_within(transaction, target));
      moves.add_tentative(transaction, source_, target);
    });
    moves.commit(
        [&](Transaction& transaction) {
          transaction.sql.foresee([&] {
            store::find_write_counter(transaction, table_.name);
            store::has_claims(transaction, store::ClaimKind::kLeftBehind);
          });
          if (!recheck(transaction)) interfere();
          apply(transaction);
          repoint_moved_partitions(transaction);
        },
        [&] { resolve_directories(); });
  }

  void apply(Transaction& transaction) {
    // Only a rebuild changes this, and clients before Hive 3 do not know of it.
    after_.creationMetadata = before_.creationMetadata;
    after_.__isset.creationMetadata = before_.__isset.creationMetadata;
    discard_statistics(transaction, table_.id, outdated_columns(before_.sd.cols, after_.sd.cols),
                       after_.parameters);
    store::update_table(transaction, table_,
                        {altered_.name, altered_.database_id, altered_.partition_base}, after_);
    altered_.revision = table_.revision + 1;
    Announcer(context_, transaction).table_altered(table_.name, altered_);
    if (after_.owner != before_.owner || after_.__isset.owner != before_.__isset.owner ||
        after_.ownerType != before_.ownerType) {
      transaction.touch(store::Scope::tables_of(altered_.name.database));
    }
    follow_columns(context_, transaction, table_.id, before_.sd.cols, after_.sd.cols);
    if (changes_directories()) {
      leave_files(transaction, table_);
      store::delete_claims_of(transaction, table_.id, table_.id);
      claim_directory(transaction, location_, {.owner_id = table_.id, .table_id = table_.id});
      claim_directory(transaction, read_by_spark_, {.owner_id = table_.id, .table_id = table_.id});
      claim_directory(transaction, base_,
                      {.owner_id = table_.id, .table_id = table_.id, .location = base_.location});
    }
    if (is_true(request_.call_context, "CASCADE") && !altered_.keys.empty() &&
        before_.sd.cols != after_.sd.cols) {
      cascade_columns(transaction, altered_, after_.sd.cols);
    }
    if (request_.condition) request_.condition->record(transaction, table_.id);
  }

  /// Partitions follow the base by themselves. Only after a SET LOCATION, or under another
  /// spelling, can some be in the moved directory by a path of their own.
  void repoint_moved_partitions(Transaction& transaction) const {
    if (table_.partition_base == table_.location &&
        !has_absolute_partitions_in(transaction, table_.id, source_))
      return;
    store::PartitionWriter writer(transaction, altered_);
    for (store::PartitionRecord& partition :
         store::partitions_with_own_path(transaction, table_.id)) {
      const auto moved =
          after_move(context_.warehouse.usual_name(partition.location(table_)), source_, location_);
      if (!moved || moved->location == partition.location(altered_)) continue;
      writer.remove(partition);
      partition.set_location(altered_, moved->location);
      writer.insert(partition);
      claim_partition(transaction, altered_, base_, partition, *moved);
    }
    writer.finish();
  }

  const Context& context_;
  const Request& request_;
  hms::Table before_;  ///< Without its long parameters.
  hms::Table after_;
  TableOutline table_;
  TableOutline altered_;
  bool moves_directory_ = false;
  Directory source_;
  Directory location_;  ///< This and the next two are resolved only if `changes_directories`.
  Directory base_;
  Directory read_by_spark_;
};

}  // namespace

void Tables::alter(const Caller& caller, const TableName& name, hms::Table definition,
                   const Parameters& call_context) const {
  if (!definition.__isset.catName) definition.catName = name.database.catalog;
  const TableName new_name = name_of(definition);
  if (new_name.database.catalog != name.database.catalog) {
    fail(ErrorKind::kInvalidOperation, "Tables cannot be moved between catalogs");
  }
  if (new_name.name != name.name)
    check_new_name(new_name.name, "object", context_.settings.special_characters_in_names);
  auto condition = AlterCondition::from(caller, definition, call_context);
  normalize_table(context_.warehouse, definition);
  const bool counts_files =
      wants_file_counts(context_.settings, call_context, definition.parameters);
  const Request request{caller,      name, new_name, definition, call_context, std::move(condition),
                        counts_files};
  retry([&] { Alteration(context_, request).run(); });
}

}  // namespace skep::catalog
