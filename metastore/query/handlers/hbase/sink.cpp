#include "query/handlers/hbase/sink.h"

#include <skep/wire/socket.h>
#include <thrift/protocol/TCompactProtocol.h>
#include <thrift/transport/TBufferTransports.h>

#include "base/error.h"
#include "base/temporary_file.h"
#include "base/text.h"
#include "query/handlers/hbase/encoder.h"
#include "query/value/numbers.h"

namespace skep::query::hbase {
namespace {

using apache::thrift::protocol::TCompactProtocol;
using apache::thrift::transport::TMemoryBuffer;
using hbase_wire::PutsByTime;
using hbase_wire::RowPut;
using Part = Place::Part;

/// HBase warns of more than 5,000 rows in a call, and may refuse them.
constexpr size_t kMostBatchRows = 4096;
/// A framed gateway takes 2 MB at a time.
constexpr size_t kMostBatchBytes = size_t{1024} * 1024;
constexpr size_t kCellOverhead = 16;
constexpr size_t kLongestKey = 32767;
constexpr size_t kLongestQuotedKey = 100;
constexpr int kNanoDigitsOfMilli = 6;

size_t bytes_of(const RowPut& put) {
  size_t bytes = kCellOverhead + put.key.size();
  for (const hbase_wire::CellPut& cell : put.cells)
    bytes += kCellOverhead + cell.column.size() + cell.value.size();
  return bytes;
}

/// Batches of puts, on disk.
class PutSpool {
 public:
  void add(RowPut put, std::int64_t time) {
    const size_t bytes = bytes_of(put);
    if (rows_ == kMostBatchRows || bytes_ + bytes > kMostBatchBytes) set_aside();
    batch_.puts[time].push_back(std::move(put));
    ++rows_;
    bytes_ += bytes;
  }

  void send(Gateway& gateway) const {
    size_t offset = 0;
    for (const size_t size : sizes_) {
      send(stored(offset, size), gateway);
      offset += size;
    }
    send(batch_, gateway);
  }

 private:
  static void send(const PutsByTime& batch, Gateway& gateway) {
    for (const auto& [time, rows] : batch.puts) gateway.put(rows, time);
  }

  void set_aside() {
    const auto buffer = std::make_shared<TMemoryBuffer>();
    TCompactProtocol protocol(buffer);
    std::exchange(batch_, {}).write(&protocol);
    sizes_.push_back(buffer->available_read());
    file_.append(buffer->getBufferAsString());
    rows_ = bytes_ = 0;
  }

  [[nodiscard]] PutsByTime stored(size_t offset, size_t size) const {
    std::string bytes(size, '\0');
    file_.read(offset, bytes);
    TCompactProtocol protocol(std::make_shared<TMemoryBuffer>(
        reinterpret_cast<std::uint8_t*>(bytes.data()), static_cast<std::uint32_t>(size),
        TMemoryBuffer::OBSERVE, wire::no_size_limit()));
    PutsByTime batch;
    batch.read(&protocol);
    return batch;
  }

  TemporaryFile file_;
  std::vector<size_t> sizes_;  ///< Of the batches in the file.
  PutsByTime batch_;
  size_t rows_ = 0;
  size_t bytes_ = 0;
};

class PutSink final : public RowSink {
 public:
  PutSink(std::shared_ptr<const Mapping> mapping, Remote remote)
      : mapping_(std::move(mapping)), encoder_(*mapping_), gateway_(std::move(remote)) {}

  void write(std::span<const Column> columns, size_t rows) override {
    for (size_t row = 0; row < rows; ++row) {
      RowPut put;
      put.key = key_of(columns[mapping_->key].value(row));
      for (size_t i = 0; i < columns.size(); ++i)
        if (!columns[i].is_null(row)) add_cells(put, i, columns[i], row);
      if (put.cells.empty()) {
        fail(ErrorKind::kInvalidInput, "HBase cannot hold the row with the key '",
             printable(utf8_prefix(put.key, kLongestQuotedKey)), "', for it has no cell: all its ",
             "other columns are NULL or empty maps");
      }
      spool_.add(std::move(put), time_of(columns, row));
    }
  }

  void finish() override {
    try {
      spool_.send(gateway_);
    } catch (const Error& error) {
      fail(ErrorKind::kOutcomeUnknown, error.what(), ". Any rows that HBase took before this stay");
    }
  }

 private:
  [[nodiscard]] std::string key_of(const Value& value) const {
    const std::string& name = mapping_->columns[mapping_->key].name;
    if (value.is_null())
      fail(ErrorKind::kInvalidInput, "An HBase row's key cannot be NULL, but ", name, " is");
    std::string key = encoder_.bytes(value, mapping_->places[mapping_->key].value, name);
    if (key.empty() || key.size() > kLongestKey) {
      fail(ErrorKind::kInvalidInput, "An HBase row's key must have from 1 to ", kLongestKey,
           " bytes, but a value of ", name, " has ", key.size());
    }
    return key;
  }

  void add_cells(RowPut& put, size_t index, const Column& column, size_t row) const {
    const Place& place = mapping_->places[index];
    const std::string& name = mapping_->columns[index].name;
    const auto add = [&](std::string cell, const Value& value) {
      put.cells.emplace_back().column = std::move(cell);
      put.cells.back().value = encoder_.bytes(value, place.value, name);
    };
    if (place.part == Part::kCell) add(place.cell, column.value(row));
    if (place.part != Part::kFamily) return;
    const Value map = column.value(row);
    for (const Value& entry : map.list()) {
      const Value::List& pair = entry.list();
      if (pair[0].is_null() || pair[1].is_null()) continue;
      // Hive does not put a hidden prefix back.
      add(absl::StrCat(place.family, ":", encoder_.bytes(pair[0], place.map_key, name)), pair[1]);
    }
  }

  [[nodiscard]] std::int64_t time_of(std::span<const Column> columns, size_t row) const {
    if (mapping_->put_time) return *mapping_->put_time;
    if (!mapping_->time) return kNow;
    const Column& column = columns[*mapping_->time];
    if (column.is_null(row)) {
      fail(ErrorKind::kInvalidInput, "An HBase row's timestamp cannot be NULL, but ",
           mapping_->columns[*mapping_->time].name, " is");
    }
    const Int128 time =
        column.type().kind == Kind::kBigint
            ? column.get<std::int64_t>(row)
            : drop_digits(column.get<Int128>(row), kNanoDigitsOfMilli, Rounding::kFloor);
    return time < 0 ? kNow : static_cast<std::int64_t>(time);
  }

  std::shared_ptr<const Mapping> mapping_;
  Encoder encoder_;
  Gateway gateway_;
  PutSpool spool_;
};

}  // namespace

std::unique_ptr<RowSink> put_sink(std::shared_ptr<const Mapping> mapping, Remote remote) {
  return std::make_unique<PutSink>(std::move(mapping), std::move(remote));
}

}  // namespace skep::query::hbase
