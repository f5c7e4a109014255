#include "catalog/policy.h"

#include <absl/strings/match.h>
#include <skep/partition_name.h>

#include <algorithm>

#include "base/text.h"
#include "catalog/definitions.h"
#include "catalog/grants.h"
#include "catalog/sharing.h"
#include "catalog/spark_path.h"
#include "model/location.h"
#include "store/catalogs.h"
#include "store/functions.h"
#include "store/locks.h"
#include "store/txns.h"

namespace skep::catalog {
namespace {

using namespace demand;
using store::TableOutline;

/// Engines alter a table whenever they write to it, for its statistics or Iceberg's current file.
bool only_reports_data(const hms::Table& before, const hms::Table& after) {
  const auto names_and_types = [](const std::vector<hms::FieldSchema>& columns) {
    std::vector<std::string> words;
    words.reserve(columns.size());
    for (const hms::FieldSchema& column : columns)
      words.push_back(lower_case(column.name + " " + column.type));
    return words;
  };
  const auto shape = [&](const hms::Table& table) {
    const Parameters& parameters = table.parameters;
    return std::tuple(table.tableType, names_and_types(table.sd.cols),
                      names_and_types(table.partitionKeys), table.sd.inputFormat,
                      table.sd.outputFormat, table.sd.serdeInfo.serializationLib,
                      table.sd.serdeInfo.parameters, table.viewOriginalText, table.viewExpandedText,
                      owns_files(parameters), follows_its_name(parameters), skips_trash(parameters),
                      is_transactional(parameters), is_iceberg(parameters));
  };
  return shape(before) == shape(after);
}

class Judge {
 public:
  Judge(const Context& context, Rights& rights)
      : context_(context), rights_(rights), snapshot_(rights.snapshot()) {}

  std::set<Place> take_places() { return std::move(places_); }

  void operator()(const Nothing& /*nothing*/) {}
  void operator()(const Admin& admin) {
    deny(rights_.caller(), "change " + admin.subject + ", which takes an admin");
  }
  void operator()(const OnTable& table) { require(table.right, find(table.name)); }
  void operator()(const OnTableById& table) {
    require(table.right, store::find_table(snapshot_, table.id));
  }

  void operator()(const DatabaseDefinition& demand) {
    hms::Database after = demand.definition;
    if (!demand.name) {
      const DatabaseName name(after.name, after.catalogName);
      const auto catalog = store::find_catalog(snapshot_, name.catalog);
      if (!catalog || store::find_database(snapshot_, name)) return;
      after.name = name.name;
      if (after.locationUri.empty()) place_by_default(context_, catalog->definition, after);
      add_place({after.locationUri});
      add_place({after.managedLocationUri});
    } else if (const auto before = store::find_database(snapshot_, *demand.name)) {
      if (!after.__isset.ownerType) after.__set_ownerType(before->definition.ownerType);
      rights_.require(owner_of(after) == owner_of(before->definition) ? Right::kAlter : Right::kOwn,
                      *before);
      add_place({after.locationUri, true, before->id}, before->definition.locationUri);
      add_place({after.managedLocationUri, true, before->id},
                before->definition.managedLocationUri);
    }
  }

  void operator()(const DatabaseDrop& drop) {
    require(Right::kDrop, store::find_database(snapshot_, drop.name));
  }

  void operator()(const TableDefinition& demand) {
    hms::Table after = demand.definition;
    settle_table_type(after.tableType, after.parameters);
    const TableName name = demand.new_name();
    const auto database = store::find_database(snapshot_, name.database);
    std::string location = after.tableType == table_type::kView ? "" : after.sd.location;
    const bool needs_location = after.tableType != table_type::kView && location.empty();
    if (needs_location && database)
      location = default_table_location(*database, name, after.parameters);
    if (!demand.name) {
      require(Right::kCreate, database);
      if (!database || find(name)) return;
      add_place({location, is_managed(after.parameters)});
      add_place({spark_path(context_.warehouse, after), /*is_managed=*/false}, location);
    } else if (const auto table = find(*demand.name)) {
      if (needs_location && !table->is_view()) location = table->location;
      if (name.database != table->name.database) require(Right::kCreate, database);
      judge_alter(*table, name, after, location);
    }
  }

  void operator()(const TableParameters& change) {
    const auto table = find(change.table);
    if (!table) return;
    hms::Table after = store::read_definition(snapshot_, *table);
    for (const auto& [key, value] : change.to_set) after.parameters[key] = value;
    judge_alter(*table, table->name, after, data_location(*table));
  }

  void operator()(const PartitionDefinitions& demand) {
    const auto table = find(demand.table);
    require(Right::kWrite, table);
    if (!table || table->is_view()) return;
    std::vector<std::string> names;
    std::vector<std::string> locations;
    for (const auto& [values, sent] : demand.partitions) {
      if (sent.empty() || values.size() != table->keys.size()) continue;
      std::string location = context_.warehouse.qualify(anchored_location(*table, sent));
      if (is_within(table->location, location)) continue;
      names.push_back(partition_name(table->keys, values));
      locations.push_back(std::move(location));
    }
    const auto stored = store::find_partitions(snapshot_, table->id, names);
    for (size_t i = 0; i < names.size(); ++i) {
      const auto before = stored.find(names[i]);
      add_place({locations[i], is_managed(table->parameters), table->id},
                before == stored.end() ? "" : before->second.location(*table));
    }
  }

  void operator()(const PartitionMoves& moves) {
    const auto table = find(moves.table);
    if (table && !is_managed(table->parameters))
      add_place({data_location(*table), true, table->id});
  }

  void operator()(const OnFunction& demand) {
    const auto database = store::find_database(snapshot_, demand.database);
    if (!database) return;
    if (demand.is_new) {
      rights_.require(Right::kCreate, *database);
      return;
    }
    const auto function = store::find_function(snapshot_, *database, normalize_name(demand.name));
    if (function && !rights_.owns(owner_of(*function)) && !rights_.allow(Right::kDrop, *database))
      deny(rights_.caller(),
           "change function " + demand.name +
               ", which takes its owner, an admin, or the right to drop its database");
  }

  /// A lock that others must wait for takes the right to do what it is for.
  void operator()(const NewLock& lock) {
    if (lock.type == hms::LockType::SHARED_READ) return;
    if (const auto table = find(lock.object)) {
      if (!rights_.allow(Right::kDrop, *table)) rights_.require(Right::kWrite, *table);
    } else if (const auto database = store::find_database(snapshot_, lock.object.database)) {
      const bool bars_all = lock.object.name.empty() && lock.type != hms::LockType::SHARED_WRITE;
      if (!rights_.allow(Right::kDrop, *database))
        rights_.require(bars_all ? Right::kAlter : Right::kCreate, *database);
    }
  }

  void operator()(const OwnLock& demand) {
    const auto lock = store::find_lock(snapshot_, demand.id);
    if (lock) require_user(lock->holder.user, absl::StrCat("lock ", demand.id));
  }

  void operator()(const OwnTxn& demand) {
    const auto txn = store::find_txn(snapshot_, demand.id);
    if (txn) require_user(txn->owner.user, absl::StrCat("transaction ", demand.id));
  }

  void operator()(const GrantChange& change) {
    const hms::HiveObjectPrivilege& entry = change.entry;
    const store::GrantTarget target = require_target(snapshot_, entry.hiveObject);
    const auto table = store::find_table(snapshot_, target.table_id);
    const auto database = store::find_database(snapshot_, target.database_id);
    if ((table && rights_.allow(Right::kOwn, *table)) ||
        (database && rights_.allow(Right::kOwn, *database)))
      return;
    const std::vector<store::GrantRecord> grants = store::grants_on(snapshot_, target);
    for (const std::string& privilege : privilege_names(entry.grantInfo)) {
      const auto is_it = [&](const store::GrantRecord& grant) {
        return absl::EqualsIgnoreCase(grant.info.privilege, privilege);
      };
      const auto lets_pass_on = [&](const store::GrantRecord& grant) {
        return grant.info.grantOption &&
               (is_it(grant) || absl::EqualsIgnoreCase(grant.info.privilege, "ALL")) &&
               rights_.includes(grant.principal);
      };
      const auto is_anothers = [&](const store::GrantRecord& grant) {
        return is_it(grant) &&
               grant.principal == store::Principal{entry.principalType, entry.principalName} &&
               !rights_.owns({grant.info.grantorType, grant.info.grantor});
      };
      if (std::ranges::none_of(grants, lets_pass_on))
        deny(rights_.caller(),
             describe({change}) + ", which takes the owner, an admin or the grant option");
      if (change.revokes && std::ranges::any_of(grants, is_anothers))
        deny(rights_.caller(), describe({change}) + ", which someone else granted");
    }
  }

 private:
  /// A batch names one table again and again.
  const std::optional<TableOutline>& find(const TableName& name) {
    if (name != found_name_) found_ = store::find_table(snapshot_, name);
    found_name_ = name;
    return found_;
  }

  void require(Right right, const auto& object) {
    if (object) rights_.require(right, *object);
  }

  void require_user(const std::string& user, const std::string& object) {
    if (user != rights_.caller().user)
      deny(rights_.caller(), absl::StrCat("use ", object, ", which is that of ", user));
  }

  /// Returns whether it is a new one.
  bool add_place(Place place, std::string_view registered = {}) {
    if (place.location.empty() || place.location == registered) return false;
    place.location = context_.warehouse.qualify(place.location);
    if (place.location == registered) return false;
    places_.insert(std::move(place));
    return true;
  }

  void judge_alter(const TableOutline& table, const TableName& name, hms::Table after,
                   const std::string& location) {
    const hms::Table before = store::read_definition(snapshot_, table);
    inherit_owner_type(after, before);
    const bool will_be_managed = is_managed(after.parameters);
    const bool is_relocated =
        add_place({location, will_be_managed, table.id}, data_location(table));
    // In a database of their own, the caller would be its master.
    if (owner_of(after) != owner_of(before) || name.database != table.name.database) {
      rights_.require(Right::kOwn, table);
    } else {
      const bool is_write = name == table.name && !is_relocated && only_reports_data(before, after);
      rights_.require(is_write ? Right::kWrite : Right::kAlter, table);
    }
    if (const std::string path = spark_path(context_.warehouse, after);
        path != spark_path(context_.warehouse, before)) {
      // A rename may take the files there. To the default place it may take them anyway.
      const bool may_move = name != table.name && follows_its_name(table.parameters);
      const auto database = store::find_database(snapshot_, name.database);
      add_place({path, may_move, table.id},
                may_move && database ? default_table_location(*database, name, table.parameters)
                                     : location);
    }
    if (!will_be_managed || is_managed(table.parameters)) return;
    add_place({location, true, table.id});
    add_place({base_location(table), true, table.id});
    for (const std::string& outside : store::locations_outside_base(snapshot_, table.id)) {
      if (!is_within(base_location(table), outside)) add_place({outside, true, table.id});
    }
  }

  const Context& context_;
  Rights& rights_;
  const Snapshot& snapshot_;
  std::set<Place> places_;
  std::optional<TableName> found_name_;
  std::optional<TableOutline> found_;
};

}  // namespace

std::set<Place> judge(const Context& context, Rights& rights, const Demands& demands) {
  if (rights.is_admin()) return {};
  Judge judge(context, rights);
  for (const Demand& demand : demands) std::visit(judge, demand);
  return judge.take_places();
}

}  // namespace skep::catalog
