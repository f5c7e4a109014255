#include "transfer/walk.h"

#include "catalog/roles.h"
#include "model/pattern.h"
#include "transfer/table_walk.h"

namespace skep::transfer {
namespace {

using NameSet = std::set<std::string>;

/// Whether it is still as a new server or catalog makes it.
bool is_stock_default(const hms::Database& database) {
  return database.name == kDefaultDatabase && database.parameters.empty() &&
         database.description.starts_with("Default ") &&
         (database.ownerName.empty() || database.ownerName == catalog::kPublicRole);
}

class Walk {
 public:
  Walk(const Route& route, Target* target, Report& report)
      : route_(route),
        source_(route.source),
        destination_(route.destination),
        report_(report),
        pass_(route.direction, target, report),
        pattern_(Pattern::for_names(route.options.databases)) {}

  void run() {
    use_catalog(std::string(kDefaultCatalog));
    const Named<hms::Catalog> catalogs = source_.catalogs();
    const Named<hms::Catalog> present = destination_.catalogs();
    const Named<NameSet> chosen = choose_databases(catalogs);

    pass_.attempt(Kind::kRole, "*", [&] {
      pass_.settle_each(Kind::kRole, source_.roles(), destination_.roles());
      pass_.settle_each(Kind::kMembership, source_.memberships(), destination_.memberships());
    });
    pass_.attempt(Kind::kTxnCounter, "of transactions", [&] { visit_txns(); });
    for (const auto& [name, databases] : chosen) {
      if (!pass_.settle(Kind::kCatalog, name, catalogs.at(name), Pass::find(present, name)))
        continue;
      use_catalog(name);
      visit_catalog(name, databases);
      use_catalog(std::string(kDefaultCatalog));
    }
  }

 private:
  void use_catalog(const std::string& name) {
    source_.use_catalog(name);
    destination_.use_catalog(name);
    report_.set_catalog(name);
  }

  [[nodiscard]] NameSet matching_databases(Peer& peer) const {
    const Names names = pattern_.keep_matching(peer.client().database_names());
    return {names.begin(), names.end()};
  }

  /// By catalog. The default catalog is always there, for the global grants.
  Named<NameSet> choose_databases(const Named<hms::Catalog>& catalogs) {
    const std::string& pattern = route_.options.databases;
    Named<NameSet> chosen;
    bool has_match = false;
    for (const auto& [name, catalog] : catalogs) {
      source_.use_catalog(name);
      const NameSet databases = matching_databases(source_);
      has_match = has_match || !databases.empty();
      if (!databases.empty() || pattern == "*" || name == kDefaultCatalog) chosen[name] = databases;
    }
    source_.use_catalog(std::string(kDefaultCatalog));
    if (!has_match)
      fail(ErrorKind::kInvalidInput, "no database of the source matches '", pattern, "'");
    return chosen;
  }

  /// A compaction names its directories after its transaction, and readers pass over those of
  /// transactions that are yet to come. Only Hive 4 does that.
  void visit_txns() {
    if (source_.kind() == ServerKind::kHive2 ||
        (route_.direction == Direction::kExport && destination_.kind() < ServerKind::kHive4)) {
      return;
    }
    const std::int64_t wanted = source_.last_txn_id();
    const std::int64_t present = destination_.last_txn_id();
    if (pass_.copies()) {
      if (present >= wanted) return;
      pass_.target().advance_txns(wanted);
      report_.copied(Kind::kTxnCounter, 1);
      return;
    }
    std::vector<Difference> found;
    if (present < wanted) found.push_back({"last id", absl::StrCat(wanted), absl::StrCat(present)});
    report_.compared(Kind::kTxnCounter, "of transactions", found);
    for (const std::int64_t id : source_.unfinished_compactions()) {
      report_.not_copied("compaction", absl::StrCat("in transaction ", id),
                         "it is running or has failed, and readers would take its files for whole");
    }
  }

  void visit_catalog(const std::string& catalog, const NameSet& databases) {
    const NameSet present = matching_databases(destination_);
    TableWalk tables(route_, pass_, report_);
    NameSet on_both;
    for (const std::string& name : databases) {
      pass_.attempt(Kind::kDatabase, name, [&] {
        if (!visit_database(name, present.contains(name))) return;
        on_both.insert(name);
        tables.include(DatabaseName(name, catalog));
        visit_functions(name);
      });
    }
    pass_.list_extra(Kind::kDatabase, "", databases, present);
    tables.run();
    pass_.attempt(Kind::kGrant, "*", [&] { visit_grants(on_both, tables); });
    if (pass_.copies()) return;
    pass_.attempt(Kind::kCatalog, catalog, [&] {
      for (const Leftover& leftover : source_.leftovers({on_both.begin(), on_both.end()}))
        report_.not_copied(leftover.kind, leftover.name, "Skep keeps none");
    });
  }

  /// Returns whether the target has it now.
  bool visit_database(const std::string& name, bool is_on_target) {
    const hms::Database wanted = source_.database(name);
    if (wanted.type == hms::DatabaseType::REMOTE) {
      if (!pass_.copies()) report_.not_copied("remote database", name, "Skep keeps none");
      return false;
    }
    std::optional<hms::Database> present;
    if (is_on_target) present = destination_.database(name);
    if (pass_.copies() && present && is_placeholder(wanted, *present)) {
      pass_.target().replace(wanted);
      report_.copied(Kind::kDatabase, 1);
    }
    return pass_.settle(Kind::kDatabase, name, wanted, present ? &*present : nullptr);
  }

  /// Whether it differs and no user has made it so: it came with the server, or an export stopped
  /// before giving it its managed location.
  bool is_placeholder(const hms::Database& wanted, const hms::Database& present) {
    const auto found = differences(wanted, present, route_.direction);
    const bool is_unfinished =
        found.size() == 1 && found.front().field == "managedLocationUri" && !found.front().target;
    return !found.empty() && (is_unfinished || is_stock_default(present)) &&
           destination_.client().table_names(present.name).empty();
  }

  void visit_functions(const std::string& database) {
    const Named<hms::Function> wanted = source_.functions(database);
    const Named<hms::Function> present = destination_.functions(database);
    pass_.settle_each(Kind::kFunction, wanted, present);
    pass_.list_extra(Kind::kFunction, "", wanted, present);
  }

  void visit_grants(const NameSet& databases, const TableWalk& tables) {
    const auto is_global = [](const auto& entry) {
      return entry.second.hiveObject.objectType == hms::HiveObjectType::GLOBAL;
    };
    const auto is_left_out = [&](const auto& entry) {
      const hms::HiveObjectRef& object = entry.second.hiveObject;
      if (is_global(entry)) return false;
      if (object.objectType == hms::HiveObjectType::DATABASE)
        return !databases.contains(object.dbName);
      return !tables.has_copy({object.dbName, object.objectName});
    };
    Named<hms::HiveObjectPrivilege> wanted = source_.grants();
    Named<hms::HiveObjectPrivilege> present = destination_.grants();
    std::erase_if(wanted, is_left_out);
    std::erase_if(present, is_left_out);
    pass_.settle_batches(Kind::kGrant, "", wanted, present, kBatchSize,
                         [&](const auto& batch) { pass_.target().add(batch); });
    std::erase_if(present, is_global);  // The target may have its own, as it may have roles.
    pass_.list_extra(Kind::kGrant, "", wanted, present);
  }

  const Route& route_;
  Peer& source_;
  Peer& destination_;
  Report& report_;
  Pass pass_;
  Pattern pattern_;
};

}  // namespace

bool is_interruption(const Error& error) {
  return error.kind() == ErrorKind::kUnreachable || error.kind() == ErrorKind::kOutcomeUnknown;
}

void copy_missing(const Route& route, Target& target, Report& report) {
  Walk(route, &target, report).run();
}

void compare_sides(const Route& route, Report& report) {
  Walk(route, nullptr, report).run();
  if (route.source.kind() == ServerKind::kHive4)
    report.note("scheduled queries are not copied, and Hive has no call that lists them");
}

}  // namespace skep::transfer
