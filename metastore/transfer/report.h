#pragma once

#include <array>

#include "transfer/comparison.h"
#include "transfer/progress.h"

namespace skep::transfer {

/// In the order of the summary.
enum class Kind : std::uint8_t {
  kCatalog,
  kDatabase,
  kTable,
  kPartition,
  kStatistic,
  kConstraint,
  kFunction,
  kRole,
  kMembership,
  kGrant,
  kTxnCounter,
};

/// The singular, for a line about one object.
std::string_view word_for(Kind kind);

/// Prints each finding on standard output as it is made, and keeps only counts.
class Report {
 public:
  Progress& progress() { return progress_; }
  /// Lines name it, unless it is the default.
  void set_catalog(const std::string& name) { catalog_ = name; }

  void copied(Kind kind, size_t count) { row(kind).copied += count; }
  void not_copied(std::string_view kind, std::string_view object, std::string_view reason);
  /// For what a user should know, and is no failure.
  void note(std::string_view text);

  void compared(Kind kind, std::string_view object, const std::vector<Difference>& found);
  void missing(Kind kind, std::string_view object);
  void extra(Kind kind, std::string_view object);
  void not_compared(Kind kind, std::string_view object, std::string_view reason);

  /// Prints the summary, and returns whether all is well.
  bool finish();

 private:
  struct Row {
    size_t copied = 0;
    size_t equal = 0;
    size_t different = 0;
    size_t missing = 0;
    size_t extra = 0;
  };

  Row& row(Kind kind) { return rows_.at(static_cast<size_t>(kind)); }
  void finding(std::string_view verdict, std::string_view kind, std::string_view object,
               std::string_view detail = {});

  Progress progress_;
  std::string catalog_{kDefaultCatalog};
  std::array<Row, static_cast<size_t>(Kind::kTxnCounter) + 1> rows_;
  size_t findings_ = 0;
};

}  // namespace skep::transfer
