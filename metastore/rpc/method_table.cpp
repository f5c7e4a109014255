#include "rpc/method_table.h"

namespace skep::rpc {

const MethodTable& method_table() {
  static const MethodTable kTable = [] {
    MethodTable table;
    add_access_methods(table);
    add_connection_methods(table);
    add_database_methods(table);
    add_function_methods(table);
    add_lock_methods(table);
    add_partition_read_methods(table);
    add_partition_write_methods(table);
    add_statistics_methods(table);
    add_table_methods(table);
    return table;
  }();
  return kTable;
}

}  // namespace skep::rpc
