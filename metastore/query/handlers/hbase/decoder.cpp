#include "query/handlers/hbase/decoder.h"

#include <bit>

#include "query/formats/text/delimited.h"
#include "query/value/bytes.h"
#include "query/value/numbers.h"

namespace skep::query::hbase {
namespace {

constexpr const char* kTakesRest = "serialization.last.column.takes.rest";
constexpr size_t kScratchBytes = size_t{1024} * 1024;

/// As Java's DataInput reads it, which leaves any further bytes alone.
Value binary_value(std::string_view bytes, Kind kind) {
  if (kind == Kind::kBinary) return {std::string(bytes)};
  const size_t width = binary_width(kind);
  if (bytes.size() < width) return {};
  const std::uint64_t bits = read_big_endian(bytes.substr(0, width));
  if (kind == Kind::kBoolean) return {bits != 0};
  if (kind == Kind::kFloat) return {double{std::bit_cast<float>(static_cast<std::uint32_t>(bits))}};
  if (kind == Kind::kDouble) return {std::bit_cast<double>(bits)};
  return {wrap_integer(static_cast<std::int64_t>(bits), kind)};
}

/// Each struct gets a last member, for any text beyond its own.
Type with_surplus(Type type) {
  if (type.kind == Kind::kMap) return Type::map(type.key(), with_surplus(type.value()));
  for (Field& field : type.fields) field.type = with_surplus(field.type);
  if (type.kind == Kind::kStruct) type.fields.push_back({" surplus", Kind::kString});
  return type;
}

void drop_surplus(Value& value, const Type& type) {
  if (value.is_null() || type.is_primitive()) return;
  auto& members = std::get<Value::List>(value.data);
  const bool is_struct = type.kind == Kind::kStruct;
  if (is_struct) members.resize(type.fields.size());
  for (size_t i = 0; i < members.size(); ++i)
    drop_surplus(members[i], is_struct ? type.fields[i].type : type.element());
}

/// The separators above a value's depth are plain bytes in a cell. So they are in a line whose one
/// column takes the rest, and holds the value in a struct for each level between.
Layout line_of(const Encoding& encoding, const Parameters& properties) {
  Type type = is_true(properties, kTakesRest) ? encoding.type : with_surplus(encoding.type);
  for (size_t depth = 1; depth < encoding.depth && !type.is_primitive(); ++depth)
    type = Type::structure({{"level", type}});
  Layout line{.columns = {{encoding.type.name(), type}}, .properties = properties};
  line.properties[kTakesRest] = "true";
  return line;
}

}  // namespace

Decoder::Decoder(Encoding encoding, const Parameters& properties)
    : encoding_(std::move(encoding)),
      line_(std::make_unique<Layout>(line_of(encoding_, properties))),
      parser_(delimited_parser(*line_, {0})),
      null_(Delimiters(*line_).null) {}

void Decoder::read(std::string_view bytes, Column& column, size_t row) {
  if (encoding_.is_binary || !encoding_.type.is_primitive()) {
    column.set_value(row, read(bytes));
  } else {
    parse(bytes, column, row);
  }
}

Value Decoder::read(std::string_view bytes) {
  if (bytes == null_) return {};
  if (encoding_.is_binary) return binary_value(bytes, encoding_.type.kind);
  if (scratch_.columns.empty() || scratch_.rows == kBatchRows || scratch_bytes_ > kScratchBytes) {
    scratch_ = Batch(line_->columns);
    scratch_bytes_ = 0;
  }
  scratch_bytes_ += bytes.size();
  const size_t row = scratch_.rows++;
  parse(bytes, scratch_.columns.front(), row);
  Value value = scratch_.columns.front().value(row);
  if (encoding_.type.is_primitive()) return value;
  for (size_t depth = 1; depth < encoding_.depth; ++depth) value = Value(value.list().front());
  drop_surplus(value, encoding_.type);
  return value;
}

void Decoder::parse(std::string_view bytes, Column& column, size_t row) {
  parser_->parse(bytes, {&column, 1}, row);
}

}  // namespace skep::query::hbase
