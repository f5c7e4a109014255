#include "query/formats/parquet/assembler.h"

#include <functional>

#include "query/value/order.h"

namespace skep::query {
namespace {

using parquet::schema::GroupNode;
using parquet::schema::Node;

const GroupNode& as_group(const Node& node) { return dynamic_cast<const GroupNode&>(node); }

/// The repeated field of a group that is marked as a list or a map; else null.
const Node* repeated_field(const Node& node) {
  const auto mark = node.converted_type();
  const bool is_marked = mark == parquet::ConvertedType::LIST ||
                         mark == parquet::ConvertedType::MAP ||
                         mark == parquet::ConvertedType::MAP_KEY_VALUE;
  if (!is_marked || !node.is_group() || as_group(node).field_count() != 1) return nullptr;
  const Node* field = as_group(node).field(0).get();
  return field->is_repeated() ? field : nullptr;
}

/// Old writers repeat a list's element itself, not a group around it.
bool is_element(const Node& repeated) {
  return !repeated.is_group() || as_group(repeated).field_count() != 1 ||
         repeated.name() == "array" || repeated.name() == repeated.parent()->name() + "_tuple";
}

/// How many nodes on the path from the root to this one pass the test.
template <class Test>
int count_on_path(const Node& last, const Test& test) {
  int count = 0;
  for (const Node* node = &last; node->parent() != nullptr; node = node->parent()) {
    if (test(*node)) ++count;
  }
  return count;
}

int definition_of(const Node& last) {
  return count_on_path(last, [](const Node& node) { return !node.is_required(); });
}

}  // namespace

class ParquetAssembler::Builder {
 public:
  /// With what its repetition says: a repeated field is a list.
  Part field(const Node& node, const Field& wanted) {
    return node.is_repeated() ? list(node, true, wanted) : single(node, wanted);
  }

  const parquet::SchemaDescriptor& schema;
  const ParquetClock& clock;
  bool by_position;
  std::vector<std::unique_ptr<ParquetLeaf>>& leaves;

 private:
  static void add(Part& parent, Part member) {
    parent.leaves.insert(parent.leaves.end(), member.leaves.begin(), member.leaves.end());
    parent.members.push_back(std::move(member));
  }

  Part single(const Node& node, const Field& wanted) {
    if (node.is_primitive()) {
      leaves.push_back(ParquetLeaf::make(schema, schema.ColumnIndex(node), wanted, clock));
      return {.leaves = {leaves.back().get()}};
    }
    if (const Node* repeated = repeated_field(node)) {
      return list(*repeated, is_element(*repeated), wanted);
    }
    if (wanted.type.kind != Kind::kStruct) {
      columnar::refuse_mismatch(wanted.name, "a struct", wanted.type);
    }
    return structure(as_group(node), wanted, by_position);
  }

  Part list(const Node& repeated, bool repeats_element, const Field& wanted) {
    const bool is_map = wanted.type.kind == Kind::kMap;
    if (is_map ? !repeated.is_group() : wanted.type.kind != Kind::kArray) {
      columnar::refuse_mismatch(wanted.name, "a list or a map", wanted.type);
    }
    Part part{.shape = Part::Shape::kList,
              .definition = definition_of(repeated) - 1,
              .depth = count_on_path(repeated, std::mem_fn(&Node::is_repeated))};
    const Field element{wanted.name, wanted.type.element()};
    const Node& node = repeats_element ? repeated : *as_group(repeated).field(0);
    if (!is_map) {
      add(part, repeats_element ? single(node, element) : field(node, element));
    } else if (node.is_group() && as_group(node).field_count() >= 2) {
      part.key = wanted.type.key();
      add(part, structure(as_group(node), element, true));
    } else {
      columnar::refuse_mismatch(wanted.name, "a list", wanted.type);
    }
    return part;
  }

  Part structure(const GroupNode& group, const Field& wanted, bool is_positional) {
    Part part{.shape = Part::Shape::kStruct, .definition = definition_of(group)};
    const std::vector<std::string> names = field_names(group);
    for (size_t i = 0; i < wanted.type.fields.size(); ++i) {
      const Field& member = wanted.type.fields[i];
      const auto found = columnar::find_member(names, member.name, i, is_positional);
      add(part, found ? field(*group.field(static_cast<int>(*found)),
                              {absl::StrCat(wanted.name, ".", member.name), member.type})
                      : Part{});
    }
    return part;
  }
};

Value ParquetAssembler::Part::take() const {
  if (leaves.empty()) return {};
  ParquetLeaf& first = *leaves.front();
  if (shape == Shape::kPrimitive) return first.take();

  const int level = first.definition();
  if (level < definition || (shape == Shape::kList && level == definition)) {
    for (ParquetLeaf* leaf : leaves) leaf->take();
    return level < definition ? Value{} : Value{Value::List{}};
  }
  Value::List values;
  values.reserve(members.size());
  for (const Part& member : members) values.push_back(member.take());
  while (shape == Shape::kList && first.repeats(depth)) values.push_back(members.front().take());
  if (key && values.size() > 1) return {with_distinct_keys(std::move(values), *key)};
  return {std::move(values)};
}

ParquetAssembler::ParquetAssembler(const parquet::SchemaDescriptor& schema, const Node* stored,
                                   const Field& wanted, const ParquetClock& clock,
                                   bool by_position) {
  if (stored == nullptr) return;
  root_ = Builder{schema, clock, by_position, leaves_}.field(*stored, wanted);
}

void ParquetAssembler::start(parquet::RowGroupReader& group) {
  for (const auto& leaf : leaves_) leaf->start(group);
}

void ParquetAssembler::read(Column& column, size_t rows) {
  if (leaves_.empty()) {
    columnar::set_nulls(column, 0, rows);
    return;
  }
  if (root_.shape == Part::Shape::kPrimitive) {
    leaves_.front()->read(column, rows);
    return;
  }
  for (size_t row = 0; row < rows; ++row) column.set_value(row, root_.take());
}

}  // namespace skep::query
