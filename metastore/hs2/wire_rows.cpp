#include "hs2/wire_rows.h"

#include <algorithm>
#include <iterator>
#include <numeric>

#include "base/text.h"
#include "query/value/calendar.h"
#include "query/value/java_string.h"
#include "query/value/numbers.h"
#include "query/value/print.h"

namespace skep::hs2 {
namespace {

using query::Column;
using query::Int128;
using query::Kind;
using Cells = WireRows::Cells;
using Texts = std::vector<std::string>;

/// Clients decode text strictly, or as Java does.
void repair(Texts& texts) {
  for (std::string& text : texts) {
    if (!is_utf8(text)) text = query::repaired_utf8(text);
  }
}

/// `column` is null when there are no rows.
template <class Wire, class Convert>
std::vector<Wire> convert_all(const Column* column, size_t rows, const Convert& convert) {
  std::vector<Wire> values(rows);
  for (size_t row = 0; row < rows; ++row) {
    if (!column->is_null(row)) convert(values[row], row);
  }
  return values;
}

template <class Wire, class Held = Wire>
std::vector<Wire> copy_all(const Column* column, size_t rows) {
  return convert_all<Wire>(column, rows,
                           [=](auto&& value, size_t row) { value = column->get<Held>(row); });
}

Texts texts_of(const query::Type& type, const Column* column, size_t rows) {
  const auto print_all = [&](const auto& print) {
    return convert_all<std::string>(column, rows, print);
  };
  switch (type.kind) {
    case Kind::kString:
    case Kind::kVarchar:
    case Kind::kBinary:
      return copy_all<std::string, std::string_view>(column, rows);
    case Kind::kDecimal:
      return print_all([&](std::string& out, size_t row) {
        query::append_decimal(out, column->get<Int128>(row), type.scale);
      });
    case Kind::kDate:
      return print_all([&](std::string& out, size_t row) {
        query::append_date(out, column->get<std::int32_t>(row));
      });
    case Kind::kTimestamp:
      return print_all([&](std::string& out, size_t row) {
        query::append_timestamp(out, column->get<Int128>(row));
      });
    default:
      return print_all([&](std::string& out, size_t row) {
        query::append_printed(out, column->value(row), type);
      });
  }
}

decltype(Cells::values) values_of(const query::Type& type, const Column* column, size_t rows,
                                  Layout layout) {
  switch (type.kind) {
    case Kind::kBoolean:
      return copy_all<bool>(column, rows);
    case Kind::kTinyint:
      return copy_all<std::int8_t>(column, rows);
    case Kind::kSmallint:
      return copy_all<std::int16_t>(column, rows);
    case Kind::kInt:
      return copy_all<std::int32_t>(column, rows);
    case Kind::kBigint:
      return copy_all<std::int64_t>(column, rows);
    case Kind::kDouble:
      return copy_all<double>(column, rows);
    case Kind::kFloat:
      if (layout == Layout::kRows) return copy_all<double, float>(column, rows);
      return convert_all<double>(column, rows, [=](double& value, size_t row) {
        value = query::widened(column->get<float>(row));
      });
    default:
      return texts_of(type, column, rows);
  }
}

Cells cells_of(const query::Type& type, const Column* column, size_t rows, Layout layout) {
  Cells cells{.values = values_of(type, column, rows, layout),
              .nulls = {},
              .is_binary = type.kind == Kind::kBinary && layout == Layout::kColumns};
  if (auto* texts = std::get_if<Texts>(&cells.values); texts != nullptr && !cells.is_binary)
    repair(*texts);
  if (column == nullptr || !column->may_have_nulls()) return cells;
  for (size_t row = 0; row < rows; ++row) {
    if (column->is_null(row)) cells.nulls.push_back(row);
  }
  return cells;
}

/// Marks the arm of a `TColumn` or a `TColumnValue` that holds such values, and returns it.
template <class Wire, class Union>
auto& arm_for(Union& either) {
  if constexpr (std::is_same_v<Wire, bool>) {
    either.__isset.boolVal = true;
    return either.boolVal;
  } else if constexpr (std::is_same_v<Wire, std::int8_t>) {
    either.__isset.byteVal = true;
    return either.byteVal;
  } else if constexpr (std::is_same_v<Wire, std::int16_t>) {
    either.__isset.i16Val = true;
    return either.i16Val;
  } else if constexpr (std::is_same_v<Wire, std::int32_t>) {
    either.__isset.i32Val = true;
    return either.i32Val;
  } else if constexpr (std::is_same_v<Wire, std::int64_t>) {
    either.__isset.i64Val = true;
    return either.i64Val;
  } else if constexpr (std::is_same_v<Wire, double>) {
    either.__isset.doubleVal = true;
    return either.doubleVal;
  } else {
    either.__isset.stringVal = true;
    return either.stringVal;
  }
}

std::string bitmap_of(const std::vector<size_t>& nulls, size_t rows) {
  std::string bitmap((rows + 7) / 8, '\0');
  for (const size_t row : nulls)
    bitmap[row / 8] =
        static_cast<char>(static_cast<unsigned char>(bitmap[row / 8]) | 1U << row % 8);
  return bitmap;
}

void move_into(tcli::TColumn& column, Cells& cells) {
  const auto fill = [&](auto& arm, auto& values) {
    arm.nulls = bitmap_of(cells.nulls, values.size());
    arm.values = std::move(values);
  };
  if (cells.is_binary) {
    column.__isset.binaryVal = true;
    fill(column.binaryVal, std::get<Texts>(cells.values));
    return;
  }
  std::visit([&]<class Wire>(std::vector<Wire>& values) { fill(arm_for<Wire>(column), values); },
             cells.values);
}

void append_to_each(std::vector<tcli::TRow>& rows, const Cells& cells) {
  const auto append = [&]<class Wire>(const std::vector<Wire>& values) {
    for (size_t row = 0; row < rows.size(); ++row) {
      auto& arm = arm_for<Wire>(rows[row].colVals.emplace_back());
      if (!std::ranges::binary_search(cells.nulls, row)) arm.__set_value(values[row]);
    }
  };
  std::visit(append, cells.values);
}

}  // namespace

WireRows::WireRows(std::span<const query::Field> fields, Layout layout) : layout_(layout) {
  for (const query::Field& field : fields)
    columns_.push_back(cells_of(field.type, nullptr, 0, layout));
}

WireRows::WireRows(const query::Batch& batch, Layout layout) : layout_(layout) {
  for (const Column& column : batch.columns)
    columns_.push_back(cells_of(column.type(), &column, batch.rows, layout));
  measure(batch.rows);
}

WireRows::WireRows(std::span<const std::string> lines, Layout layout) : layout_(layout) {
  repair(columns_.emplace_back().values.emplace<Texts>(lines.begin(), lines.end()));
  measure(lines.size());
}

void WireRows::measure(size_t rows) {
  const size_t cell = layout_ == Layout::kRows ? sizeof(tcli::TColumnValue) : sizeof(std::int64_t);
  offsets_.resize(rows + 1, columns_.size() * cell);
  for (const Cells& cells : columns_) {
    const auto* texts = std::get_if<Texts>(&cells.values);
    for (size_t row = 0; texts != nullptr && row < rows; ++row)
      offsets_[row + 1] += sizeof(std::string) + (*texts)[row].size();
  }
  std::partial_sum(offsets_.begin(), offsets_.end(), offsets_.begin());
}

size_t WireRows::end_within(size_t first, size_t room) const {
  const auto beyond = std::ranges::upper_bound(offsets_, offsets_[first] + room);
  return static_cast<size_t>(beyond - offsets_.begin()) - 1;
}

void WireRows::append(WireRows& other, size_t first, size_t end, bool copies) {
  const size_t before = size();
  for (size_t i = 0; i < columns_.size(); ++i) {
    Cells& from = other.columns_[i];
    const auto extend = [&]<class Values>(Values& values) {
      const auto start = std::get<Values>(from.values).begin() + static_cast<std::ptrdiff_t>(first);
      const auto stop = start + static_cast<std::ptrdiff_t>(end - first);
      if (copies) {
        values.insert(values.end(), start, stop);
      } else {
        values.insert(values.end(), std::make_move_iterator(start), std::make_move_iterator(stop));
      }
    };
    std::visit(extend, columns_[i].values);
    for (auto null = std::ranges::lower_bound(from.nulls, first);
         null != from.nulls.end() && *null < end; ++null)
      columns_[i].nulls.push_back(before + *null - first);
  }
  for (size_t row = first; row < end; ++row)
    offsets_.push_back(offsets_.back() + other.bytes(row, row + 1));
}

tcli::TRowSet WireRows::into_row_set(size_t first_row) && {
  tcli::TRowSet set;
  set.startRowOffset = static_cast<std::int64_t>(first_row);
  if (layout_ == Layout::kRows) {
    set.rows.resize(size());
    for (const Cells& cells : columns_) append_to_each(set.rows, cells);
    return set;
  }
  set.__isset.columns = true;
  set.columns.resize(columns_.size());
  for (size_t i = 0; i < columns_.size(); ++i) move_into(set.columns[i], columns_[i]);
  return set;
}

}  // namespace skep::hs2
