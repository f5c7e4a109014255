#pragma once

#include <skep/client.h>

#include <functional>

#include "src/connection.h"
#include "transfer/custom_call.h"
#include "transfer/objects.h"

namespace skep::transfer {

using detail::Service;

/// One side of a transfer, read over Thrift: a Hive Metastore of any generation, or Skep. Objects
/// come back as they are stored, with the fields that older servers lack filled in. None of its
/// own methods writes.
class Peer {
 public:
  using Connect = std::function<Client(const std::string& catalog)>;

  explicit Peer(Connect connect, std::string catalog = std::string(kDefaultCatalog));

  /// The same side and catalog, on a connection of its own.
  [[nodiscard]] Peer another() const { return Peer(connect_, catalog_); }

  /// Which catalog the calls on databases and their contents are about.
  void use_catalog(const std::string& name);

  [[nodiscard]] ServerKind kind() const { return kind_; }
  Client& client() { return client_; }

  Named<hms::Catalog> catalogs();
  hms::Database database(const std::string& name);
  Named<hms::Function> functions(const std::string& database);
  /// Those in these databases, and with the default catalog those that are in none.
  std::vector<Leftover> leftovers(const Names& databases);

  TableState table(const std::string& database, const std::string& name);
  /// Of a name, whether or not it has a table. `open` gets the ids of open transactions.
  catalog::WriteHistory writes(const TableName& table, std::vector<std::int64_t>& open);
  /// Sorted.
  Names partition_names(const TableName& table);
  /// By their own names.
  Named<hms::Partition> partitions(const hms::Table& table, Names names);
  /// Of these partitions, or with none of the table. Servers before Hive 4 have only `hive`'s.
  Named<Statistic> statistics(const TableName& table, const Names& partitions, const Names& columns,
                              const std::string& engine);
  Named<ConstraintColumns> constraints(const TableName& table);

  std::int64_t last_txn_id();
  /// The transactions of compactions that are running or have failed.
  std::vector<std::int64_t> unfinished_compactions();

  Named<hms::RolePrincipalGrant> memberships();
  /// No call gives the owner and the time of a role that has no member.
  Named<hms::Role> roles();
  /// Those on the objects of this catalog. The global ones count as the default catalog's.
  Named<hms::HiveObjectPrivilege> grants();

  /// As `detail::Link`'s methods of these names.
  template <class Method, class... Arguments>
  auto call(Method method, const Arguments&... arguments) {
    return run([&](detail::Link& link) { return link.call(method, arguments...); });
  }
  template <class Method, class... Arguments>
  auto call_once(Method method, const Arguments&... arguments) {
    return run([&](detail::Link& link) { return link.call_once(method, arguments...); });
  }
  std::string qualified(const std::string& database);

 private:
  template <class Attempt>
  std::invoke_result_t<Attempt, detail::Link&> run(const Attempt& attempt) {
    return detail::connection_of(client_).run(attempt);
  }

  /// A read by `send_call`.
  template <class Result>
  Result ask(const std::string& method, void (Service::*receive)(Result&),
             const FieldWriter::Body& argument, std::int16_t id = 1) {
    Result result;
    call([&](Service& service) {
      send_call(service, method, id, argument);
      (service.*receive)(result);
    });
    return result;
  }

  Connect connect_;
  std::string catalog_;
  Client client_;
  ServerKind kind_;
};

}  // namespace skep::transfer
