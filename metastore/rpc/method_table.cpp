#include "rpc/method_table.h"

namespace skep::rpc {

const MethodTable& method_table() {
  static const MethodTable kTable = [] {
    MethodTable table;
    const auto add = [&](std::string_view subject, void (*add_methods)(MethodTable&)) {
      add_methods(table);
      for (auto& [name, method] : table) {
        if (method.subject.empty()) method.subject = subject;
      }
    };
    add("catalogs", add_catalog_methods);
    add("connection", add_connection_methods);
    add("constraints", add_constraint_methods);
    add("databases", add_database_methods);
    add("delegation tokens", add_token_methods);
    add("events", add_event_methods);
    add("functions", add_function_methods);
    add("locks", add_lock_methods);
    add("materialized views", add_view_methods);
    add("partitions", add_partition_read_methods);
    add("partitions", add_partition_write_methods);
    add("roles and grants", add_access_methods);
    add("statistics", add_statistics_methods);
    add("status", add_status_methods);
    add("tables", add_table_read_methods);
    add("tables", add_table_write_methods);
    add("transactions", add_txn_methods);
    add_unserved_methods(table);
    return table;
  }();
  return kTable;
}

}  // namespace skep::rpc
