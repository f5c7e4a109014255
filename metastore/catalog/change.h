#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string_view>

#include "catalog/demands.h"
#include "catalog/placement.h"

namespace skep::catalog {

/// The gate that every change by a client passes: read-only mode, authorization and the audit log.
class Change {
 public:
  /// `action` names the call. Renewals of locks and transactions are not `is_news`: only their
  /// refusal is logged.
  Change(const Context& context, const Caller& caller, std::string_view action, bool is_news)
      : context_(context), caller_(caller), action_(action), is_news_(is_news) {}

  /// Runs `operation` if the caller meets the demands, and throws `kForbidden` if not. They are
  /// judged before it touches anything, and again in its transaction.
  void run(Demands demands, const std::function<void()>& operation);

 private:
  void authorize();
  void recheck(const Snapshot& snapshot) const;
  void audit(std::string_view outcome) const;

  const Context& context_;
  const Caller& caller_;
  std::string_view action_;
  bool is_news_;
  Demands demands_;
  std::map<Place, Directory> places_;
};

}  // namespace skep::catalog
