#include "store/store.h"

#include "base/error.h"
#include "base/metrics.h"
#include "store/schema.h"

namespace skep::store {
namespace {

std::unique_ptr<sql::Connection> connect_and_upgrade(sql::Driver& driver,
                                                     sql::IfMissing if_missing) {
  auto connection = driver.connect();
  const std::int64_t version = schema_version(driver, *connection);
  if (version == 0 && if_missing == sql::IfMissing::kFail) {
    fail(ErrorKind::kFailed, "there is no store at ", driver.url(),
         "; `skep serve` creates one, and --store or --uri names another");
  }
  if (version == latest_schema_version()) return connection;
  // A mere look must not lock the older replicas out.
  if (if_missing == sql::IfMissing::kFail) {
    fail(ErrorKind::kFailed, driver.url(), " has schema version ", version,
         "; run `skep schema upgrade` first");
  }
  upgrade_schema(driver);
  return connection;
}

}  // namespace

Store::Store(std::unique_ptr<sql::Driver> driver, sql::IfMissing if_missing)
    : driver_(std::move(driver)), writer_(connect_and_upgrade(*driver_, if_missing)) {
  idle_readers_.reserve(driver_->most_readers());
}

void Store::look_at_schema() {
  const Reader reader(*this);
  is_outdated_ = sql::integers(reader.sql->query<"SELECT schema_version FROM skep_state">()) !=
                 std::vector{latest_schema_version()};
}

Store::Reader::Reader(Store& owner, void (sql::Connection::*begin)())
    : store(owner), sql(store.take_reader()) {
  metrics::registry().store_reads.begun.add();
  try {
    if (!sql) sql = store.driver_->connect();
    std::invoke(begin, *sql);
  } catch (...) {
    metrics::registry().store_reads.failed.add();
    store.return_reader(nullptr);
    throw;
  }
}

Store::Reader::~Reader() {
  try {
    sql->rollback();
  } catch (const std::exception&) {
    sql.reset();  // It may still hold its snapshot, which the next reader must not get.
  }
  store.return_reader(std::move(sql));
}

std::unique_ptr<sql::Connection> Store::take_reader() {
  std::unique_lock lock(pool_mutex_);
  reader_returned_.wait(lock, [&] { return busy_readers_ < driver_->most_readers(); });
  ++busy_readers_;
  if (idle_readers_.empty()) return nullptr;
  auto connection = std::move(idle_readers_.back());
  idle_readers_.pop_back();
  return connection;
}

void Store::return_reader(std::unique_ptr<sql::Connection> connection) {
  const std::scoped_lock lock(pool_mutex_);
  if (connection) idle_readers_.push_back(std::move(connection));
  --busy_readers_;
  reader_returned_.notify_one();
}

}  // namespace skep::store
