#pragma once

// What a client says that it can do, and what follows for the tables that it asks for.

#include <skep/hms/objects_types.h>

#include <string>
#include <string_view>
#include <vector>

namespace skep {

/// Throws, with Hive's text, if the table is insert-only. For clients that do not claim to read
/// such tables: they would take the files of open and aborted transactions for data.
void refuse_insert_only(const hms::Table& table);

/// Hive 4's processor capabilities, such as `EXTREAD`. A client that names none is not judged.
class ProcessorCapabilities {
 public:
  ProcessorCapabilities() = default;
  explicit ProcessorCapabilities(std::vector<std::string> names) : names_(std::move(names)) {}

  [[nodiscard]] bool empty() const { return names_.empty(); }
  [[nodiscard]] bool has(std::string_view name) const;

  /// Gives the table its access type, and lists the capabilities that would give more.
  void judge(hms::Table& table) const;

  /// Whether the client would misread the bucketing of files that Hive's transactions did not
  /// write.
  [[nodiscard]] bool misreads_buckets() const;

  /// Throws unless the client can write the transactional table that it is creating.
  void check_can_create(const hms::Table& table) const;

 private:
  [[nodiscard]] bool is_judged() const;

  std::vector<std::string> names_;
};

}  // namespace skep
