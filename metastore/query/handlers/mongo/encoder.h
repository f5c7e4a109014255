#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "query/engine/column.h"
#include "query/handlers/mongo/document.h"
#include "query/handlers/mongo/mapping.h"
#include "query/value/calendar.h"

namespace skep::query::mongo {

/// Makes the document that reads back as a row.
class Encoder {
 public:
  /// Throws if two columns would write to the same field.
  Encoder(Mapping mapping, TimeZone zone);

  /// It lasts until the next call. Throws for a value that MongoDB cannot hold.
  const bson_t& encode(std::span<const Column> columns, size_t row);

 private:
  /// A column's field, or a document that holds others.
  struct Node {
    std::string key;
    std::optional<size_t> column;
    std::vector<Node> inner;
  };

  void add_nodes(bson_t& out, const std::vector<Node>& nodes, std::span<const Column> columns,
                 size_t row) const;

  Mapping mapping_;
  TimeZone zone_;
  Node root_;
  Document document_;
};

}  // namespace skep::query::mongo
