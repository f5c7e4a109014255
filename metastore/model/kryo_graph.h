#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/kryo_classes.h"

namespace skep::kryo {

/// The Java objects in one serialised expression. They may be shared, but form no cycle.
class Graph {
 public:
  class Object;

  /// Reads `bytes` as every generation would have written them. Refuses them unless at least one
  /// reading knows every class and ends at the last byte, and all such readings are the same.
  static Graph read(std::string_view bytes);

  [[nodiscard]] Object root() const;

  bool operator==(const Graph&) const = default;

 private:
  class Reader;

  using Id = std::uint32_t;
  static constexpr Id kNull = 0;

  struct Node {
    bool operator==(const Node&) const = default;

    const Class* type = nullptr;
    std::int64_t number = 0;
    /// A range of `texts_`, or of `parts_` for fields and elements.
    std::uint32_t start = 0;
    std::uint32_t size = 0;
  };

  std::vector<Node> nodes_ = {Node{}};
  std::vector<Id> parts_;
  std::string texts_;
};

/// An object or null, valid while its graph is. Asking for what it does not have is a refusal.
class Graph::Object {
 public:
  [[nodiscard]] bool is_null() const { return id_ == kNull; }
  /// The simple name of its class, or `null`.
  [[nodiscard]] std::string_view class_name() const;
  [[nodiscard]] bool is(std::string_view name) const { return class_name() == name; }
  [[nodiscard]] Form form() const;

  /// Of a boolean or an integer; the milliseconds of a `java.sql.Date`.
  [[nodiscard]] std::int64_t number() const;
  [[nodiscard]] std::string_view text() const;
  [[nodiscard]] Object field(std::string_view name) const;

  /// Of a list.
  [[nodiscard]] size_t size() const;
  [[nodiscard]] Object at(size_t index) const;

 private:
  friend class Graph;

  Object(const Graph& graph, Id id) : graph_(&graph), id_(id) {}

  [[nodiscard]] const Node& node() const { return graph_->nodes_[id_]; }
  [[nodiscard]] Object part(size_t index) const;
  [[noreturn]] void misplaced() const;

  const Graph* graph_;
  Id id_;
};

using Object = Graph::Object;

/// `yyyy-mm-dd`, and `hh:mm:ss[.f]` with no zeros at the end of the fraction: as Hive writes them.
std::string date_text(std::int64_t year, std::int64_t month, std::int64_t day);
std::string time_text(std::int64_t hour, std::int64_t minute, std::int64_t second,
                      std::int64_t nanosecond);

}  // namespace skep::kryo
