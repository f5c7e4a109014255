#pragma once

#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <optional>
#include <type_traits>
#include <vector>

#include "sql/driver.h"
#include "store/transaction.h"
#include "store/write_condition.h"
#include "store/writer.h"

namespace skep::store {

/// The catalog's database. Thread-safe.
class Store {
 public:
  /// With `kCreate`, creates the schema or upgrades it. Throws, leaving the database untouched, if
  /// it is not Skep's or is newer than this program.
  explicit Store(std::unique_ptr<sql::Driver> driver,
                 sql::IfMissing if_missing = sql::IfMissing::kCreate);

  /// Returns `work(snapshot)`. The work must not wait for a client or for storage, nor start
  /// another read.
  template <class Work>
  auto read(Work&& work) {
    require_known_schema();
    const Reader reader(*this);
    return std::forward<Work>(work)(Snapshot{*reader.sql});
  }

  /// The same, but quicker on a server if the work starts all its queries before it reads a row.
  /// If it turns out not to, it is broken off and run again.
  template <class Work>
  auto glance(const Work& work) {
    require_known_schema();
    try {
      const Reader reader(*this, &sql::Connection::begin_glance);
      return work(Snapshot{*reader.sql});
    } catch (const sql::GlanceIsOver&) {
      return read(work);
    }
  }

  /// Like `read`, for a few look-ups that prepare a write. They borrow the writer's connection if
  /// it is idle: a commit empties the page cache of every other.
  template <class Work>
  auto read_before_write(Work&& work) {
    std::optional<std::invoke_result_t<Work&, const Snapshot&>> result;
    if (!writer_.try_read([&](const Snapshot& snapshot) { result.emplace(work(snapshot)); }))
      return read(work);
    return std::move(*result);
  }

  /// Returns `work(transaction)` once it is on disk. The work may run on another thread while
  /// this one waits. It holds up all other writes, so it must not touch storage.
  template <class Work>
  auto write(Work&& work) {
    using Result = std::invoke_result_t<Work&, Transaction&>;
    if constexpr (std::is_void_v<Result>) {
      commit(std::ref(work));
    } else {
      Result result{};
      commit([&](Transaction& transaction) { result = work(transaction); });
      return result;
    }
  }

  /// A write sees by itself that a newer Skep has upgraded the store. Reads fail too from the first
  /// of these calls after that, since they might leave out what it has stored.
  void look_at_schema();
  void require_known_schema() const {
    if (is_outdated_) refuse_changed_schema();
  }

  [[nodiscard]] sql::Driver& driver() const { return *driver_; }

 private:
  /// A pooled connection in a read transaction.
  struct Reader {
    explicit Reader(Store& owner, void (sql::Connection::*begin)() = &sql::Connection::begin_read);
    Reader(const Reader&) = delete;
    Reader& operator=(const Reader&) = delete;
    ~Reader();

    Store& store;
    std::unique_ptr<sql::Connection> sql;
  };

  void commit(const Writer::Work& work) {
    require_known_schema();
    WriteCondition* condition = WriteCondition::current_;
    if (condition == nullptr || condition->is_met_) {
      writer_.run(work);
      return;
    }
    writer_.run([&](Transaction& transaction) {
      condition->check_(transaction);
      work(transaction);
    });
    condition->is_met_ = true;
  }

  /// Waits for a place among the readers. Null if the caller must fill it with a new connection.
  std::unique_ptr<sql::Connection> take_reader();
  void return_reader(std::unique_ptr<sql::Connection> connection);

  std::unique_ptr<sql::Driver> driver_;
  Writer writer_;
  std::atomic<bool> is_outdated_ = false;
  std::mutex pool_mutex_;
  std::condition_variable reader_returned_;
  std::vector<std::unique_ptr<sql::Connection>> idle_readers_;
  size_t busy_readers_ = 0;
};

}  // namespace skep::store
