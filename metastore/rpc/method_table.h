#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <unordered_map>

namespace skep::rpc {

class Call;

struct Method {
  enum class Effect : std::uint8_t {
    kReads,
    kWrites,
    kFindsNothing,  ///< It asks for things that Skep does not keep, and is told that there are
                    ///< none.
    kUnsupported,   ///< It is refused by name.
  };

  Effect effect;
  std::function<void(Call&)> serve;
  std::string_view subject;
  bool shows_hive_4 = false;
};

using MethodTable = std::unordered_map<std::string_view, Method>;

/// Every call of every Hive version, and what Skep does with it.
const MethodTable& method_table();

// Each subject adds its own.
void add_access_methods(MethodTable& table);
void add_catalog_methods(MethodTable& table);
void add_connection_methods(MethodTable& table);
void add_constraint_methods(MethodTable& table);
void add_database_methods(MethodTable& table);
void add_event_methods(MethodTable& table);
void add_function_methods(MethodTable& table);
void add_lock_methods(MethodTable& table);
void add_partition_read_methods(MethodTable& table);
void add_partition_write_methods(MethodTable& table);
void add_statistics_methods(MethodTable& table);
void add_status_methods(MethodTable& table);
void add_table_read_methods(MethodTable& table);
void add_table_write_methods(MethodTable& table);
void add_token_methods(MethodTable& table);
void add_txn_methods(MethodTable& table);
void add_unserved_methods(MethodTable& table);
void add_view_methods(MethodTable& table);

}  // namespace skep::rpc
