#include "query/formats/parquet/leaf.h"

#include <parquet/column_reader.h>

#include <array>

#include "query/value/bytes.h"

namespace skep::query {
namespace {

using parquet::LogicalType;

/// `Decode` turns a physical value into what `Conversion` takes, or into nothing for null.
template <class Physical, class Decode>
class TypedLeaf final : public ParquetLeaf {
 public:
  TypedLeaf(int index, int most_defined, columnar::Conversion conversion, Decode decode)
      : index_(index),
        most_defined_(most_defined),
        conversion_(std::move(conversion)),
        decode_(std::move(decode)) {}

  void start(parquet::RowGroupReader& group) override {
    reader_ = std::static_pointer_cast<parquet::TypedColumnReader<Physical>>(group.Column(index_));
    next_ = count_ = 0;
  }

  void read(Column& column, size_t rows) override {
    for (size_t row = 0; row < rows; ++row) {
      need_entry();
      if (const auto value = next()) {
        conversion_.set(column, row, *value);
      } else {
        column.set_null(row);
      }
    }
  }

  Value take() override {
    need_entry();
    const auto value = next();
    return value ? conversion_.value(*value) : Value{};
  }

 private:
  auto next() {
    using Decoded = decltype(std::optional(decode_(values_[0])));
    return definitions_[next_++] == most_defined_ ? Decoded(decode_(values_[next_value_++]))
                                                  : std::nullopt;
  }

  size_t fill() override {
    std::int64_t values = 0;
    next_value_ = 0;
    return static_cast<size_t>(reader_->ReadBatch(kBatchRows, definitions_.data(),
                                                  repetitions_.data(), values_.data(), &values));
  }

  int index_;
  int most_defined_;
  columnar::Conversion conversion_;
  Decode decode_;
  std::shared_ptr<parquet::TypedColumnReader<Physical>> reader_;
  std::array<typename Physical::c_type, kBatchRows> values_{};
  size_t next_value_ = 0;
};

bool is_unsigned(const LogicalType& logical) {
  return logical.is_int() && !dynamic_cast<const parquet::IntLogicalType&>(logical).is_signed();
}

Type integer_type(const LogicalType& logical, Kind physical) {
  if (!logical.is_int() || is_unsigned(logical)) return physical;
  const int bits = dynamic_cast<const parquet::IntLogicalType&>(logical).bit_width();
  if (bits == 8) return Kind::kTinyint;
  return bits == 16 ? Kind::kSmallint : physical;
}

std::int64_t nanos_per_tick(const parquet::TimestampLogicalType& type) {
  if (type.time_unit() == LogicalType::TimeUnit::MILLIS) return 1'000'000;
  return type.time_unit() == LogicalType::TimeUnit::MICROS ? 1'000 : 1;
}

/// Chooses how to decode a column.
struct LeafMaker {
  template <class Physical, class Decode>
  [[nodiscard]] std::unique_ptr<ParquetLeaf> leaf(const Decode& decode) const {
    return std::make_unique<TypedLeaf<Physical, Decode>>(
        index, column.max_definition_level(), columnar::Conversion(stored, wanted), decode);
  }

  template <class Physical>
  [[nodiscard]] std::unique_ptr<ParquetLeaf> as_stored() const {
    return leaf<Physical>([](Physical::c_type value) { return value; });
  }

  template <class Physical>
  [[nodiscard]] std::unique_ptr<ParquetLeaf> integers() const {
    if (stored.kind == Kind::kDecimal) return leaf<Physical>([](Int128 value) { return value; });
    // Hive gives null for an unsigned number that has its top bit set.
    return leaf<Physical>([refuses_sign = is_unsigned(*column.logical_type())](std::int64_t value) {
      return refuses_sign && value < 0 ? std::nullopt : std::optional(value);
    });
  }

  template <class Physical, class Length>
  [[nodiscard]] std::unique_ptr<ParquetLeaf> bytes(Length length) const {
    const auto view = [length](const Physical::c_type& value) {
      return std::string_view(reinterpret_cast<const char*>(value.ptr), length(value));
    };
    if (stored.kind != Kind::kDecimal) return leaf<Physical>(view);
    return leaf<Physical>([view](const auto& value) { return read_big_integer(view(value)); });
  }

  [[nodiscard]] std::unique_ptr<ParquetLeaf> ticks() const {
    const auto& type = dynamic_cast<const parquet::TimestampLogicalType&>(*column.logical_type());
    return leaf<parquet::Int64Type>(
        [rule = type.is_adjusted_to_utc() ? clock.int64 : ParquetClock::Rule{},
         nanos = nanos_per_tick(type)](Int128 value) { return rule.local(value * nanos); });
  }

  [[nodiscard]] std::unique_ptr<ParquetLeaf> make() const {
    switch (column.physical_type()) {
      case parquet::Type::BOOLEAN:
        return as_stored<parquet::BooleanType>();
      case parquet::Type::FLOAT:
        return as_stored<parquet::FloatType>();
      case parquet::Type::DOUBLE:
        return as_stored<parquet::DoubleType>();
      case parquet::Type::INT32:
        if (stored.kind != Kind::kDate || !clock.has_hybrid_dates) {
          return integers<parquet::Int32Type>();
        }
        return leaf<parquet::Int32Type>(
            [](std::int32_t days) { return std::int64_t{from_hybrid_days(days)}; });
      case parquet::Type::INT64:
        return stored.kind == Kind::kTimestamp ? ticks() : integers<parquet::Int64Type>();
      case parquet::Type::INT96:
        return leaf<parquet::Int96Type>([rule = clock.int96](const parquet::Int96& value) {
          std::int64_t nanos = 0;
          std::memcpy(&nanos, value.value.data(), sizeof nanos);
          const Int128 days = static_cast<std::int32_t>(value.value[2]) - kJulianDayOf1970;
          return rule.local(days * kNanosPerDay + nanos);
        });
      case parquet::Type::BYTE_ARRAY:
        return bytes<parquet::ByteArrayType>([](const auto& value) { return value.len; });
      default:
        return bytes<parquet::FLBAType>(
            [length = static_cast<size_t>(column.type_length())](const auto&) { return length; });
    }
  }

  const parquet::ColumnDescriptor& column;
  int index;
  Type stored;
  const Type& wanted;
  const ParquetClock& clock;
};

}  // namespace

Type stored_type(const parquet::ColumnDescriptor& column, const Type& wanted) {
  const LogicalType& logical = *column.logical_type();
  if (logical.is_decimal()) {
    if (column.type_precision() > kMaxPrecision) return Kind::kOpaque;
    return Type::decimal(column.type_precision(), column.type_scale());
  }
  if (logical.is_date()) return Kind::kDate;
  if (logical.is_timestamp() && !wanted.is_number()) return Kind::kTimestamp;
  // A bare number does not say what it counts.
  const bool wants_time = wanted.is_dated();
  switch (column.physical_type()) {
    case parquet::Type::BOOLEAN:
      return Kind::kBoolean;
    case parquet::Type::INT32:
      return wants_time && !logical.is_null() ? Kind::kOpaque : integer_type(logical, Kind::kInt);
    case parquet::Type::INT64:
      return wants_time ? Kind::kOpaque : Kind::kBigint;
    case parquet::Type::INT96:
      return Kind::kTimestamp;
    case parquet::Type::FLOAT:
      return Kind::kFloat;
    case parquet::Type::DOUBLE:
      return Kind::kDouble;
    default:
      if (logical.is_float16() || logical.is_interval()) return Kind::kOpaque;
      return logical.is_string() || wanted.kind != Kind::kBinary ? Kind::kString : Kind::kBinary;
  }
}

std::unique_ptr<ParquetLeaf> ParquetLeaf::make(const parquet::SchemaDescriptor& schema, int index,
                                               const Field& wanted, const ParquetClock& clock) {
  const parquet::ColumnDescriptor& column = *schema.Column(index);
  const Type stored = stored_type(column, wanted.type);
  if (!stored.is_primitive() || !wanted.type.is_primitive()) {
    const LogicalType& logical = *column.logical_type();
    columnar::refuse_mismatch(
        wanted.name,
        logical.is_none() ? parquet::TypeToString(column.physical_type()) : logical.ToString(),
        wanted.type);
  }
  return LeafMaker{column, index, stored, wanted.type, clock}.make();
}

}  // namespace skep::query
