#include "model/kryo_graph.h"

#include <algorithm>
#include <format>
#include <optional>

#include "model/kryo_input.h"

namespace skep::kryo {
namespace {

bool is_primitive(Form form) { return form <= Form::kDouble; }
bool has_parts(Form form) { return form >= Form::kFields; }

std::string read_local_date(Input& input) {
  const auto year = static_cast<std::int64_t>(input.varint());
  const int month = input.byte();
  return date_text(year, month, input.byte());
}

/// It stops at the last part that is not zero, and complements that part to say so.
std::string read_local_time(Input& input) {
  std::array<int, 3> parts{};
  for (int& part : parts) {
    part = input.byte();
    if (part < 0x80) continue;
    part = 0xFF - part;
    return time_text(parts[0], parts[1], parts[2], 0);
  }
  return time_text(parts[0], parts[1], parts[2], static_cast<std::int64_t>(input.varint()));
}

}  // namespace

/// One generation's reading. Every object takes at least a byte, no length is allocated before its
/// bytes are seen, and nesting uses no call frames.
class Graph::Reader {
 public:
  Reader(std::string_view bytes, Generation generation)
      : input_(bytes),
        generation_(generation),
        // Without its class the root starts with 1 for "new" and the class of its list, never 0.
        root_has_class_(has_kryo5(generation) && bytes.starts_with(std::string_view("\1\0", 2))) {}

  Graph read() {
    root_has_class_ ? class_and_object(nullptr) : object(known(kFunctionNode), nullptr);
    while (!open_.empty()) {
      open_.back().size == finished_.size() - open_.back().start ? close() : next_part();
    }
    if (input_.remaining() != 0 || finished_.back() == kNull) refuse_malformed();
    return std::move(graph_);
  }

  /// Orders failed readings: the greatest has the most to tell.
  [[nodiscard]] std::pair<bool, std::int64_t> progress() const {
    return {met_unknown_class_, -static_cast<std::int64_t>(input_.remaining())};
  }

 private:
  /// An object whose parts are being read. Those read so far are in `finished_` from `start` on.
  struct Open {
    Id id;
    std::uint32_t start;
    std::uint64_t size;
    const Class* element = nullptr;  ///< If the elements come without their class.
    bool has_nulls = true;
  };

  /// A class that the bytes name. Some are named and never instantiated, so need no layout.
  struct Named {
    std::string name;
    const Class* type;
  };

  const Class& known(std::string_view name) { return known(name, find_class(generation_, name)); }

  const Class& known(std::string_view name, const Class* type) {
    if (type != nullptr) return *type;
    met_unknown_class_ = true;
    refuse("it uses ", excerpt(name));
  }

  /// Each name is spelt out once, and then goes by its number.
  const Named& named_class() {
    const std::uint64_t index = input_.varint();
    if (index > names_.size()) refuse_malformed();
    if (index == names_.size()) {
      std::string name = input_.string();
      const Class* type = find_class(generation_, name);
      names_.push_back({std::move(name), type});
    }
    return names_[index];
  }

  /// Null for a null object.
  const Class* read_class() {
    const std::uint64_t tag = input_.varint();
    if (tag == 0) return nullptr;
    if (tag == 1) {
      const Named& named = named_class();
      return &known(named.name, named.type);
    }
    const std::string_view name = registered_class(generation_, tag - 2);
    if (name.empty()) refuse_malformed();
    return &known(name);
  }

  void class_and_object(const Field* field) {
    const Class* type = read_class();
    type != nullptr ? object(*type, field) : finished_.push_back(kNull);
  }

  void object(const Class& type, const Field* field) {
    is_primitive(type.form) ? body(type, field) : object_or_null(type, field);
  }

  /// A marker comes first: 0 for null, 1 for a new object, or 2 plus the number of an earlier one.
  void object_or_null(const Class& type, const Field* field) {
    const std::uint64_t marker = input_.varint();
    if (marker == 0) {
      finished_.push_back(kNull);
    } else if (marker == 1) {
      if (!is_primitive(type.form) && (type.form != Form::kEnum || !has_kryo5(generation_))) {
        referable_.push_back(static_cast<Id>(graph_.nodes_.size()));
      }
      body(type, field);
    } else {
      if (marker - 2 >= referable_.size()) refuse_malformed();
      const Id id = referable_[marker - 2];
      const Node& node = graph_.nodes_[id];
      if (node.type != &type || node.start == kOpen) refuse_malformed();
      finished_.push_back(id);
    }
  }

  void body(const Class& type, const Field* field) {
    const auto id = static_cast<Id>(graph_.nodes_.size());
    Node node{.type = &type};
    if (has_parts(type.form)) {
      node.start = kOpen;
      Open open{.id = id, .start = static_cast<std::uint32_t>(finished_.size())};
      read_header(type, field, open);
      open_.push_back(open);
    } else {
      read_scalar(node);
      finished_.push_back(id);
    }
    graph_.nodes_.push_back(node);
  }

  /// A length that is written plus one, to leave 0 for a null that the marker has ruled out.
  static std::uint64_t length(std::uint64_t written) {
    if (written == 0) refuse_malformed();
    return written - 1;
  }

  void read_header(const Class& type, const Field* field, Open& open) {
    if (type.form == Form::kFields) {
      open.size = type.fields.size();
    } else if (type.form == Form::kArray) {
      open.size = length(input_.varint());
    } else if (type.form == Form::kArraysAsList) {
      open.size = input_.varint();
      if (input_.varint() == 1) named_class();  // Of the array; each element still has its own.
    } else {
      if (field != nullptr && !field->element_type.empty()) {
        open.element = &known(field->element_type);
      }
      read_list_header(open);
    }
  }

  void read_list_header(Open& open) {
    if (!has_kryo5(generation_)) {
      open.size = input_.varint();
      return;
    }
    const auto [flag, number] = input_.flagged_varint();
    open.size = length(number);
    if (open.element != nullptr) {
      open.has_nulls = flag;
    } else if (flag) {  // All the elements have one class.
      open.element = read_class();
      if (open.element == nullptr) refuse_malformed();
      open.has_nulls = input_.boolean();
    }
  }

  void read_scalar(Node& node) {
    switch (node.type->form) {
      case Form::kBoolean:
        node.number = input_.boolean() ? 1 : 0;
        break;
      case Form::kByte:
        node.number = (input_.byte() ^ 0x80) - 0x80;
        break;
      case Form::kShort: {
        const std::uint64_t bits = input_.big_endian(2);
        node.number =
            static_cast<std::int16_t>(has_kryo5(generation_) ? bits << 8 | bits >> 8 : bits);
        break;
      }
      case Form::kInt:
        node.number = input_.zigzag(32);
        break;
      case Form::kLong:
        node.number = input_.zigzag(64);
        break;
      case Form::kSqlDate:
        node.number = static_cast<std::int64_t>(input_.big_endian(8));
        break;
      case Form::kString:
        keep_text(node, input_.string());
        break;
      case Form::kLocalDate:
        keep_text(node, read_local_date(input_));
        break;
      case Form::kLocalDateTime: {
        const std::string date = read_local_date(input_);
        keep_text(node, date + " " + read_local_time(input_));
        break;
      }
      default:
        skip(node.type->form);
    }
  }

  /// Values that no filter is made from.
  void skip(Form form) {
    if (form == Form::kEnum) input_.varint();
    if (form == Form::kDouble) input_.bytes(8);
    if (form == Form::kSqlTimestamp) input_.bytes(12);
    if (form == Form::kByteArray) input_.bytes(length(input_.varint()));
    if (form == Form::kLongArray) {
      for (std::uint64_t left = length(input_.varint()); left > 0; --left) input_.varint(64);
    }
  }

  void keep_text(Node& node, std::string_view text) {
    node.start = static_cast<std::uint32_t>(graph_.texts_.size());
    node.size = static_cast<std::uint32_t>(text.size());
    graph_.texts_ += text;
  }

  void next_part() {
    const Open open = open_.back();
    const Class& type = *graph_.nodes_[open.id].type;
    if (type.form == Form::kFields) {
      const Field& field = type.fields[finished_.size() - open.start];
      field.type.empty() ? class_and_object(&field) : object(known(field.type), &field);
    } else if (open.element == nullptr) {
      class_and_object(nullptr);
    } else {
      open.has_nulls ? object_or_null(*open.element, nullptr) : object(*open.element, nullptr);
    }
  }

  void close() {
    const Open open = open_.back();
    open_.pop_back();
    Node& node = graph_.nodes_[open.id];
    node.start = static_cast<std::uint32_t>(graph_.parts_.size());
    node.size = static_cast<std::uint32_t>(open.size);
    graph_.parts_.insert(graph_.parts_.end(), finished_.begin() + open.start, finished_.end());
    finished_.resize(open.start);
    finished_.push_back(open.id);
  }

  /// The `start` of an open object. A reference to one would make a cycle.
  static constexpr std::uint32_t kOpen = UINT32_MAX;

  Input input_;
  Generation generation_;
  bool root_has_class_;
  bool met_unknown_class_ = false;
  Graph graph_;
  std::vector<Named> names_;
  std::vector<Id> referable_;
  std::vector<Open> open_;
  std::vector<Id> finished_;
};

Graph Graph::read(std::string_view bytes) {
  std::optional<Graph> found;
  std::vector<std::pair<std::pair<bool, std::int64_t>, std::string>> failures;
  for (const Generation generation : kGenerations) {
    Reader reader(bytes, generation);
    std::optional<Graph> graph;
    try {
      graph = reader.read();
    } catch (const Error& error) {
      failures.emplace_back(reader.progress(), error.what());
      continue;
    }
    if (found && *found != *graph) refuse("versions of Hive would read it differently");
    found = std::move(graph);
  }
  if (!found) throw Error(ErrorKind::kUnsupported, std::ranges::max(failures).second);
  return std::move(*found);
}

Object Graph::root() const { return {*this, kNull + 1}; }

std::string_view Object::class_name() const {
  return is_null() ? "null" : node().type->simple_name();
}

Form Object::form() const {
  if (is_null()) misplaced();
  return node().type->form;
}

std::int64_t Object::number() const {
  if (form() > Form::kLong && form() != Form::kSqlDate) misplaced();
  return node().number;
}

std::string_view Object::text() const {
  if (form() != Form::kString && form() != Form::kLocalDate && form() != Form::kLocalDateTime) {
    misplaced();
  }
  return std::string_view(graph_->texts_).substr(node().start, node().size);
}

Object Object::field(std::string_view name) const {
  if (form() != Form::kFields) misplaced();
  const auto& fields = node().type->fields;
  return part(static_cast<size_t>(std::ranges::find(fields, name, &Field::name) - fields.begin()));
}

size_t Object::size() const {
  if (form() != Form::kList && form() != Form::kArraysAsList) misplaced();
  return node().size;
}

Object Object::at(size_t index) const {
  if (index >= size()) misplaced();
  return part(index);
}

Object Object::part(size_t index) const {
  if (index >= node().size) misplaced();
  return {*graph_, graph_->parts_[node().start + index]};
}

void Object::misplaced() const { refuse("an unexpected ", class_name()); }

std::string date_text(std::int64_t year, std::int64_t month, std::int64_t day) {
  return std::format("{:04}-{:02}-{:02}", year, month, day);
}

std::string time_text(std::int64_t hour, std::int64_t minute, std::int64_t second,
                      std::int64_t nanosecond) {
  if (nanosecond < 0 || nanosecond > 999'999'999) refuse_malformed();
  std::string text = std::format("{:02}:{:02}:{:02}", hour, minute, second);
  if (nanosecond == 0) return text;
  text += std::format(".{:09}", nanosecond);
  return text.substr(0, text.find_last_not_of('0') + 1);
}

}  // namespace skep::kryo
