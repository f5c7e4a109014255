#pragma once

#include <skep/error.h>
#include <skep/hms/Metastore.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#include <functional>

#include "model/parameters.h"
#include "support/process.h"

namespace skep::test {

using Catch::Matchers::ContainsSubstring;
using Catch::Matchers::EndsWith;
using Catch::Matchers::StartsWith;

inline constexpr std::int16_t kAll = -1;

/// Thrift's generated client on a connection of its own, with shorter forms of the commonest calls.
class Api : public hms::MetastoreClient {
 public:
  explicit Api(int port);
  using MetastoreClient::MetastoreClient;

  /// Returns what the generated method gives back through its first parameter.
  template <class Result, class... Wanted>
  Result get(void (hms::MetastoreClient::*method)(Result&, Wanted...),
             std::type_identity_t<Wanted>... arguments) {
    Result result;
    (this->*method)(result, arguments...);
    return result;
  }

  hms::Table table(const std::string& database, const std::string& name);

  /// Returns it as stored.
  hms::Table create(const hms::Table& definition);
  void alter(const hms::Table& definition, const Parameters& context = {});
  void rename(const hms::Table& before, const std::string& database, const std::string& name);
  /// With its data.
  void drop(const hms::Table& table, const Parameters& context = {});

  hms::Partition add(const hms::Table& table, const Strings& values,
                     const std::string& location = "");
  hms::Partition partition(const hms::Table& table, const Strings& values);
  Strings partition_names(const hms::Table& table);
  /// The values of the partitions that pass, each joined by `/`.
  Strings filter(const hms::Table& table, const std::string& text);
  void drop_partition_of(const hms::Table& table, const Strings& values);
};

hms::EnvironmentContext context_of(const Parameters& properties);
Strings values_of(const std::vector<hms::Partition>& partitions);

/// `NoSuchObject: text`, `Meta: text`, `Application: text` and so on; `none` if it returns.
std::string failure_of(const std::function<void()>& call);
#define FAILURE(...) ::skep::test::failure_of([&] { __VA_ARGS__; })

/// A fresh server with the database `db`, whose directory is `db` in the sandbox.
struct Fixture {
  explicit Fixture(const Strings& settings = {});
  Fixture(const Fixture&) = delete;
  Fixture& operator=(const Fixture&) = delete;
  /// Whatever the test did must have left the store valid.
  ~Fixture();

  /// A command on the same store.
  [[nodiscard]] Outcome skep(Strings arguments) const;

  Sandbox sandbox;
  Server server;
  Api api{server.port()};
};

}  // namespace skep::test
