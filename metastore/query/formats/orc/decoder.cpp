#include "query/formats/orc/decoder.h"

#include "query/value/numbers.h"

namespace skep::query {
namespace {

using Rows = OrcDecoder::Rows;

/// Opaque unless it is a primitive that Hive has.
Type primitive_type(const orc::Type& stored) {
  switch (stored.getKind()) {
    case orc::BOOLEAN:
      return Kind::kBoolean;
    case orc::BYTE:
      return Kind::kTinyint;
    case orc::SHORT:
      return Kind::kSmallint;
    case orc::INT:
      return Kind::kInt;
    case orc::LONG:
      return Kind::kBigint;
    case orc::FLOAT:
      return Kind::kFloat;
    case orc::DOUBLE:
      return Kind::kDouble;
    case orc::STRING:
    case orc::CHAR:
    case orc::VARCHAR:
      return Kind::kString;
    case orc::BINARY:
      return Kind::kBinary;
    case orc::DATE:
      return Kind::kDate;
    case orc::TIMESTAMP:
    case orc::TIMESTAMP_INSTANT:
      return Kind::kTimestamp;
    case orc::DECIMAL:
      if (stored.getPrecision() == 0) return Type::decimal(kMaxPrecision, kScaleOfOldOrcDecimals);
      if (stored.getPrecision() > kMaxPrecision || stored.getScale() > stored.getPrecision()) break;
      return Type::decimal(static_cast<int>(stored.getPrecision()),
                           static_cast<int>(stored.getScale()));
    default:
      break;
  }
  return Kind::kOpaque;
}

/// Hive shows ORC's binary as text in a hexadecimal form of its own.
bool is_readable_as(const Type& stored, const Type& wanted) {
  return stored.is_primitive() && wanted.is_primitive() &&
         (stored.kind != Kind::kBinary || wanted.kind == Kind::kBinary);
}

bool is_null(const orc::ColumnVectorBatch& vector, size_t row) {
  return vector.hasNulls && vector.notNull.data()[row] == 0;
}

/// Gives each row room for its elements, which lie side by side in both, and says where.
Rows add_elements(const orc::ColumnVectorBatch& vector, const std::int64_t* offsets, Column& column,
                  Rows rows) {
  Rows elements{.from = static_cast<size_t>(offsets[rows.from])};
  for (size_t i = 0; i < rows.count; ++i) {
    const size_t row = rows.from + i;
    if (is_null(vector, row)) {
      column.set_null(rows.to + i);
      continue;
    }
    if (offsets[row + 1] < offsets[row]) fail(ErrorKind::kFailed, "a list has a negative length");
    const Column::Range range =
        column.add_elements(rows.to + i, static_cast<size_t>(offsets[row + 1] - offsets[row]));
    if (elements.count == 0) elements.to = range.first;
    elements.count += range.count;
  }
  return elements;
}

}  // namespace

std::vector<std::string> field_names(const orc::Type& structure) {
  std::vector<std::string> names;
  names.reserve(structure.getSubtypeCount());
  for (size_t i = 0; i < structure.getSubtypeCount(); ++i) {
    names.push_back(structure.getFieldName(i));
  }
  return names;
}

OrcDecoder::OrcDecoder(const orc::Type* stored, const Field& wanted, const OrcClock& clock)
    : stored_(stored), clock_(&clock) {
  if (stored == nullptr) return;
  const Type& type = wanted.type;
  const auto add = [&](const orc::Type* member, std::string_view name, const Type& member_type) {
    members_.emplace_back(member, Field{absl::StrCat(wanted.name, ".", name), member_type}, clock);
  };
  if (type.kind == Kind::kStruct && stored->getKind() == orc::STRUCT) {
    const std::vector<std::string> names = field_names(*stored);
    for (const Field& field : type.fields) {
      const auto found = columnar::find_member(names, field.name, 0, false);
      add(found ? stored->getSubtype(*found) : nullptr, field.name, field.type);
    }
  } else if (type.kind == Kind::kArray && stored->getKind() == orc::LIST) {
    add(stored->getSubtype(0), "element", type.element());
  } else if (type.kind == Kind::kMap && stored->getKind() == orc::MAP) {
    add(stored->getSubtype(0), "key", type.key());
    add(stored->getSubtype(1), "value", type.value());
  } else if (stored->getKind() == orc::FLOAT && type.kind == Kind::kDouble) {
    conversion_.emplace(type, type);
  } else if (is_readable_as(primitive_type(*stored), type)) {
    conversion_.emplace(primitive_type(*stored), type);
  } else {
    columnar::refuse_mismatch(wanted.name, stored->toString(), type);
  }
}

void OrcDecoder::copy_member(const orc::StructVectorBatch& parent, const orc::Type& parent_type,
                             Column& column, Rows rows) const {
  for (size_t i = 0; i < parent.fields.size(); ++i) {
    if (parent_type.getSubtype(i) == stored_) {
      copy(*parent.fields[i], column, rows);
      return;
    }
  }
  columnar::set_nulls(column, rows.to, rows.count);
}

void OrcDecoder::copy(const orc::ColumnVectorBatch& vector, Column& column, Rows rows) const {
  if (rows.count == 0) return;
  if (conversion_) {
    copy_primitives(vector, column, rows);
    return;
  }
  if (stored_->getKind() == orc::LIST) {
    const auto& list = dynamic_cast<const orc::ListVectorBatch&>(vector);
    const Rows added = add_elements(list, list.offsets.data(), column, rows);
    Column elements = column.elements();
    members_[0].copy(*list.elements, elements, added);
  } else if (stored_->getKind() == orc::MAP) {
    const auto& map = dynamic_cast<const orc::MapVectorBatch&>(vector);
    const Rows added = add_elements(map, map.offsets.data(), column, rows);
    Column keys = column.elements().field(0);
    Column values = column.elements().field(1);
    members_[0].copy(*map.keys, keys, added);
    members_[1].copy(*map.elements, values, added);
  } else {
    const auto& structure = dynamic_cast<const orc::StructVectorBatch&>(vector);
    for (size_t i = 0; i < members_.size(); ++i) {
      Column field = column.field(i);
      members_[i].copy_member(structure, *stored_, field, rows);
    }
    for (size_t i = 0; i < rows.count; ++i) {
      if (is_null(vector, rows.from + i)) column.set_null(rows.to + i);
    }
  }
}

template <class Get>
void OrcDecoder::copy_each(const orc::ColumnVectorBatch& vector, Column& column, Rows rows,
                           const Get& get) const {
  const char* present = vector.hasNulls ? vector.notNull.data() : nullptr;
  const columnar::Conversion& conversion = *conversion_;
  for (size_t i = 0; i < rows.count; ++i) {
    if (present != nullptr && present[rows.from + i] == 0) {
      column.set_null(rows.to + i);
    } else {
      conversion.set(column, rows.to + i, get(rows.from + i));
    }
  }
}

void OrcDecoder::copy_primitives(const orc::ColumnVectorBatch& vector, Column& column,
                                 Rows rows) const {
  const orc::TypeKind kind = stored_->getKind();
  const auto each = [&](const auto& get) { copy_each(vector, column, rows, get); };
  if (const auto* integers = dynamic_cast<const orc::LongVectorBatch*>(&vector)) {
    const std::int64_t* data = integers->data.data();
    if (kind == orc::BOOLEAN) {
      each([&](size_t row) { return data[row] != 0; });
    } else if (kind != orc::DATE || !clock_->is_hybrid) {
      each([&](size_t row) { return data[row]; });
    } else {
      each([&](size_t row) {
        return std::int64_t{from_hybrid_days(static_cast<std::int32_t>(data[row]))};
      });
    }
  } else if (const auto* reals = dynamic_cast<const orc::DoubleVectorBatch*>(&vector)) {
    const double* data = reals->data.data();
    if (kind == orc::DOUBLE) {
      each([&](size_t row) { return data[row]; });
    } else if (column.type().kind == Kind::kDouble) {
      each([&](size_t row) { return widened(static_cast<float>(data[row])); });
    } else {
      each([&](size_t row) { return static_cast<float>(data[row]); });
    }
  } else if (const auto* texts = dynamic_cast<const orc::StringVectorBatch*>(&vector)) {
    each([kind, data = texts->data.data(), lengths = texts->length.data()](size_t row) {
      const std::string_view text(data[row], static_cast<size_t>(lengths[row]));
      return kind == orc::CHAR ? text.substr(0, text.find_last_not_of(' ') + 1) : text;
    });
  } else if (const auto* times = dynamic_cast<const orc::TimestampVectorBatch*>(&vector)) {
    each([&](size_t row) {
      return timestamp(times->data.data()[row], times->nanoseconds.data()[row]);
    });
  } else {
    copy_decimals(vector, column, rows);
  }
}

void OrcDecoder::copy_decimals(const orc::ColumnVectorBatch& vector, Column& column,
                               Rows rows) const {
  if (const auto* narrow = dynamic_cast<const orc::Decimal64VectorBatch*>(&vector)) {
    const std::int64_t* data = narrow->values.data();
    copy_each(vector, column, rows, [&](size_t row) { return Int128{data[row]}; });
    return;
  }
  const orc::Int128* data = dynamic_cast<const orc::Decimal128VectorBatch&>(vector).values.data();
  copy_each(vector, column, rows, [&](size_t row) {
    return Int128{data[row].getHighBits()} << 64U | data[row].getLowBits();
  });
}

Int128 OrcDecoder::timestamp(std::int64_t seconds, std::int64_t nanos) const {
  Int128 time = Int128{seconds} * kNanosPerSecond + nanos;
  if (stored_->getKind() == orc::TIMESTAMP_INSTANT) {
    time = clock_->reader_zone.from_utc(time);
  } else if (clock_->java_zone) {
    time = columnar::from_utc_in_old_java(*clock_->java_zone, time);
  }
  return clock_->is_hybrid ? from_hybrid_timestamp(time) : time;
}

}  // namespace skep::query
