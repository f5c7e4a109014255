#pragma once

#include <cstdint>
#include <functional>
#include <string_view>
#include <unordered_map>

namespace skep::rpc {

class Call;

struct Method {
  enum class Effect : std::uint8_t { kReads, kWrites };

  Effect effect;
  std::function<void(Call&)> serve;
};

using MethodTable = std::unordered_map<std::string_view, Method>;

/// Every call that Skep serves.
const MethodTable& method_table();

// Each subject adds its own.
void add_access_methods(MethodTable& table);
void add_connection_methods(MethodTable& table);
void add_database_methods(MethodTable& table);
void add_function_methods(MethodTable& table);
void add_lock_methods(MethodTable& table);
void add_partition_read_methods(MethodTable& table);
void add_partition_write_methods(MethodTable& table);
void add_statistics_methods(MethodTable& table);
void add_table_methods(MethodTable& table);

}  // namespace skep::rpc
