#include "counting_driver.h"

namespace skep::test {
namespace {

class CountingCursor final : public sql::Cursor {
 public:
  CountingCursor(sql::Rows rows, Effort& effort) : rows_(std::move(rows)), effort_(effort) {}

  bool next() override {
    if (!rows_->next()) return false;
    ++effort_.rows;
    return true;
  }
  [[nodiscard]] bool is_null(int column) const override { return rows_->is_null(column); }
  [[nodiscard]] std::int64_t integer(int column) const override { return rows_->integer(column); }
  [[nodiscard]] std::string_view text(int column) const override { return rows_->text(column); }
  void finish() noexcept override { delete this; }

 private:
  sql::Rows rows_;
  Effort& effort_;
};

/// Gives names to what only a connection may call.
struct Inside : sql::Connection {
  using Connection::locks_rows;
  using Connection::start;
  using Connection::submit;
};

class CountingConnection final : public sql::Connection {
 public:
  CountingConnection(std::unique_ptr<Connection> sql, Effort& effort)
      : sql_(std::move(sql)), effort_(effort) {}

  void stream(const sql::Generated& query, const sql::RowVisitor& visit) override {
    sql_->stream(query, visit);
  }
  /// What is foreseen is not counted twice.
  void foresee(absl::FunctionRef<void()> look_ups) override {
    const Effort before = effort_;
    sql_->foresee(look_ups);
    effort_ = before;
  }
  void begin_read() override { sql_->begin_read(); }
  void begin_glance() override { sql_->begin_glance(); }
  void begin_write() override { sql_->begin_write(); }
  void commit() override { sql_->commit(); }
  void rollback() override { sql_->rollback(); }
  [[nodiscard]] const sql::Dialect& dialect() const override { return sql_->dialect(); }
  void begin_schema_change() override { sql_->begin_schema_change(); }
  void change_schema(const std::string& statement) override { sql_->change_schema(statement); }
  sql::PendingVersion ask_for_version() override { return sql_->ask_for_version(); }
  [[nodiscard]] std::int64_t session() const override { return sql_->session(); }

 private:
  sql::Rows start(const char* text, std::span<const sql::Value> values) override {
    ++effort_.queries;
    return sql::Rows(new CountingCursor(std::invoke(&Inside::start, *sql_, text, values), effort_));
  }
  void submit(const char* text, std::span<const sql::Value> values) override {
    std::invoke(&Inside::submit, *sql_, text, values);
  }
  [[nodiscard]] bool locks_rows() const override { return std::invoke(&Inside::locks_rows, *sql_); }

  std::unique_ptr<Connection> sql_;
  Effort& effort_;
};

class CountingLease final : public sql::Lease {
 public:
  CountingLease(std::unique_ptr<Lease> lease, Effort& effort)
      : lease_(std::move(lease)), effort_(effort) {}

  bool is_held() override {
    ++effort_.lease_checks;
    return lease_->is_held();
  }

 private:
  std::unique_ptr<Lease> lease_;
  Effort& effort_;
};

class CountingDriver final : public sql::Driver {
 public:
  CountingDriver(std::unique_ptr<Driver> driver, Effort& effort)
      : driver_(std::move(driver)), effort_(effort) {}

  std::unique_ptr<sql::Connection> connect() override {
    return std::make_unique<CountingConnection>(driver_->connect(), effort_);
  }
  std::unique_ptr<sql::Lease> try_lease(std::int64_t number) override {
    auto lease = driver_->try_lease(number);
    return lease ? std::make_unique<CountingLease>(std::move(lease), effort_) : nullptr;
  }
  [[nodiscard]] std::chrono::milliseconds lease_grace() const override {
    return driver_->lease_grace();
  }
  [[nodiscard]] size_t most_readers() const override { return driver_->most_readers(); }
  [[nodiscard]] std::string url() const override { return driver_->url(); }
  [[nodiscard]] std::string file() const override { return driver_->file(); }

 private:
  std::unique_ptr<Driver> driver_;
  Effort& effort_;
};

}  // namespace

std::unique_ptr<sql::Driver> counting(std::unique_ptr<sql::Driver> driver, Effort& effort) {
  return std::make_unique<CountingDriver>(std::move(driver), effort);
}

}  // namespace skep::test
