#pragma once

#include <memory>
#include <optional>
#include <string>

#include "query/handlers/mongo/address.h"
#include "query/handlers/mongo/document.h"

namespace skep::query::mongo {

/// One connection, made at its first use. Every wait ends when the statement is cancelled, after
/// which the object may only be destroyed. Errors name the server.
class Collection {
 public:
  Collection(const Address& address, const Execution& execution);

  /// Nothing if it does not exist. A view's is empty.
  std::optional<std::string> uuid();
  /// Unlike `uuid`, it needs no right but that to read the collection.
  bool is_missing();
  void create();
  void drop();

  /// Starts a query, whose documents `next` gives. It ends with an empty run.
  void find(const Document& filter, const Document& options);
  DocumentRun next();

  /// In order, up to the first that fails. If any document has gone in, or may yet, the error is
  /// `kOutcomeUnknown` and counts them.
  void insert(DocumentRun documents);

 private:
  class Link;

  template <class Work>
  auto wait_for(Work work);

  std::shared_ptr<Link> link_;
  const Execution& execution_;
};

}  // namespace skep::query::mongo
