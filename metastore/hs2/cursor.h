#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <memory>
#include <mutex>
#include <stop_token>
#include <thread>

#include "hs2/waiting.h"
#include "hs2/wire_rows.h"

namespace skep::hs2 {

/// A result on its way to a client. It reads one reply ahead, on a thread that lives only while it
/// does so: a result that nobody fetches holds no thread. Thread-safe.
class Cursor {
 public:
  /// Computes the first batch. `stop` must also cancel the reading of `rows`.
  Cursor(std::unique_ptr<query::Rows> rows, Layout layout, std::stop_token stop);

  /// At most `most` rows, and fewer only if they are large or the last. If `heartbeat` throws, no
  /// row is lost.
  Page fetch(size_t most, const Heartbeat& heartbeat);
  /// Throws if the first rows are no longer kept.
  void rewind();

 private:
  void read_batch();
  void read_while_wanted();

  // These need the lock.
  [[nodiscard]] bool has_reply(size_t rows) const;
  void read_ahead();
  WireRows take(size_t most);
  void forget_sent();

  std::vector<query::Field> fields_;
  Layout layout_;
  std::stop_token stop_;
  std::unique_ptr<query::Rows> rows_;  ///< Only for the thread that reads.

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<WireRows> batches_;
  size_t next_batch_ = 0;
  size_t next_row_ = 0;  ///< In that batch.
  size_t sent_rows_ = 0;
  size_t sent_bytes_ = 0;
  size_t read_rows_ = 0;
  size_t read_bytes_ = 0;
  size_t wanted_rows_ = query::kBatchRows;
  bool keeps_sent_ = true;
  bool has_ended_ = false;
  bool is_reading_ = false;
  std::exception_ptr error_;
  std::jthread reader_;  ///< Last, so that it is joined first.
};

}  // namespace skep::hs2
