#include "cache/cache.h"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/str_cat.h>

#include "base/metrics.h"
#include "cache/partition_index.h"

namespace skep::cache {
namespace {

// Roughly what the allocator and the containers add.
constexpr size_t kEntryOverhead = 512;
constexpr size_t kReplyOverhead = 192;
// The replies of one scope take at most this part of the budget, so that a client that tries many
// patterns cannot push out everything else.
constexpr size_t kPartsOfBudget = 8;
// Far more than read at once. The others have ended.
constexpr size_t kMostSessions = 1024;

/// Stored names hold no line break, so no two scopes that exist have one key.
std::string key_of(const store::Scope& scope) {
  return absl::StrCat(static_cast<int>(scope.kind), scope.catalog, "\n", scope.database, "\n",
                      scope.table);
}

}  // namespace

size_t UnindexedTable::bytes() const {
  size_t sum = bytes_of(outline.parameters);
  for (const auto& [layout, tail] : tails) sum += tail->size();
  return sum;
}

struct Cache::Entry {
  void forget_replies() {
    replies.clear();
    reply_bytes = 0;
  }

  std::string key;
  std::uint64_t generation = 0;
  bool is_evicted = false;
  size_t bytes = 0;

  std::unordered_map<std::string, std::shared_ptr<const std::string>> replies;
  size_t reply_bytes = 0;

  std::shared_ptr<const PartitionIndex> index;
  std::uint64_t index_generation = 0;
  IndexDemand demand;
  std::shared_ptr<const UnindexedTable> unindexed;
};

Cache::Cache(store::Store& store, size_t budget) : store_(store), budget_(budget) {
  if (!is_on()) return;
  log_ = store.driver().connect();
  applied_change_id_ = store::last_change_id(*log_);
  applied_version_ = {.session = log_->session(), .change = -1};
}

size_t Cache::bytes_used() {
  const std::scoped_lock lock(mutex_);
  return bytes_used_;
}

/// Readers share a check of the log, but only one that began after they arrived.
void Cache::catch_up() {
  store_.require_known_schema();
  std::uint64_t seen = checks_;
  const std::uint64_t needed = seen + 2 + (seen % 2);
  while (seen % 2 == 1 || !checks_.compare_exchange_weak(seen, seen + 1)) {
    if (seen % 2 == 1 && seen < needed) checks_.wait(seen);
    seen = checks_;
    if (seen >= needed) return;
  }
  const absl::Cleanup let_others_go = [&] {
    checks_ = seen;
    checks_.notify_all();
  };
  try {
    apply_log();
  } catch (const std::exception&) {
    metrics::registry().store_reads.failed.add();
    throw;
  }
  seen += 2;
}

void Cache::apply_log() {
  const sql::Version version = log_->ask_for_version()();
  if (version == applied_version_) return;
  const auto changes = store::read_changes(*log_, applied_change_id_);
  const sql::Version before = std::exchange(applied_version_, version);

  const std::scoped_lock lock(mutex_);
  // The same ids may mean other changes in a database that was restored or failed over.
  if (before.session != log_->session() || !changes) {
    evict_down_to(0);
    return;
  }
  for (const store::Change& change : *changes) {
    invalidate(change);
    if (change.scope.kind == store::Scope::Kind::kTableList)
      invalidate({store::Scope::relations()});
  }
}

Cache::ReplyLookup Cache::find_reply(const store::Scope& scope, const std::string& key) {
  catch_up();
  const std::string scope_key = key_of(scope);
  const std::scoped_lock lock(mutex_);
  ReplyLookup lookup{.ticket = ticket_for(scope_key)};
  const auto& replies = lookup.ticket.entry_->replies;
  if (const auto found = replies.find(key); found != replies.end()) lookup.reply = found->second;
  metrics::registry().cached_replies.count(lookup.reply != nullptr);
  return lookup;
}

void Cache::fill_reply(const Ticket& ticket, const std::string& key, std::string_view reply) {
  const size_t bytes = key.size() + reply.size() + kReplyOverhead;
  if (bytes > budget_ / kPartsOfBudget) return;
  auto copy = std::make_shared<const std::string>(reply);
  const std::scoped_lock lock(mutex_);
  Entry& entry = *ticket.entry_;
  if (entry.is_evicted || entry.generation != ticket.generation_) return;
  if (entry.reply_bytes + bytes > budget_ / kPartsOfBudget) entry.forget_replies();
  if (entry.replies.emplace(key, std::move(copy)).second) entry.reply_bytes += bytes;
  resize(entry);
  evict_down_to(budget_);
}

Cache::IndexLookup Cache::find_index(const store::Scope& scope) {
  catch_up();
  const std::string scope_key = key_of(scope);
  const std::scoped_lock lock(mutex_);
  Ticket ticket = ticket_for(scope_key);
  Entry& entry = *ticket.entry_;
  const bool is_fresh = entry.index && entry.index_generation == entry.generation;
  metrics::registry().cached_indexes.count(is_fresh);
  return {entry.index, is_fresh, std::move(ticket), &entry.demand};
}

void Cache::fill_index(const Ticket& ticket, std::shared_ptr<const PartitionIndex> index) {
  const std::scoped_lock lock(mutex_);
  Entry& entry = *ticket.entry_;
  if (entry.is_evicted) return;
  entry.index.swap(index);
  entry.unindexed.reset();
  entry.index_generation = ticket.generation_;
  resize(entry);
  evict_down_to(budget_);
}

Cache::UnindexedLookup Cache::peek_at_unindexed(const store::Scope& scope) {
  const std::string scope_key = key_of(scope);
  const std::scoped_lock lock(mutex_);
  const auto found = entries_.find(scope_key);
  if (found == entries_.end() || !(*found->second)->unindexed) return {};
  Entry& entry = **found->second;
  return {entry.unindexed, ticket_for(scope_key), &entry.demand};
}

bool Cache::still_holds(const UnindexedLookup& lookup, const std::optional<sql::Version>& read_at) {
  std::unique_lock lock(mutex_);
  if (applied_for_readers_.size() > kMostSessions) applied_for_readers_.clear();
  if (!read_at || applied_for_readers_[read_at->session] != *read_at) {
    lock.unlock();
    catch_up();
    lock.lock();
    if (read_at) applied_for_readers_[read_at->session] = *read_at;
  }
  const Entry& entry = *lookup.ticket.entry_;
  const bool holds = !entry.is_evicted && entry.unindexed == lookup.table;
  if (holds) metrics::registry().cached_indexes.count(false);
  return holds;
}

void Cache::fill_unindexed(const Ticket& ticket, std::shared_ptr<const UnindexedTable> table) {
  const std::scoped_lock lock(mutex_);
  Entry& entry = *ticket.entry_;
  if (entry.is_evicted || entry.generation != ticket.generation_ || entry.index) return;
  entry.unindexed.swap(table);
  resize(entry);
  evict_down_to(budget_);
}

Cache::Ticket Cache::ticket_for(const std::string& scope_key) {
  Ticket ticket;
  if (const auto found = entries_.find(scope_key); found != entries_.end()) {
    recency_.splice(recency_.begin(), recency_, found->second);
    ticket.entry_ = recency_.front();
  } else {
    ticket.entry_ = recency_.emplace_front(std::make_shared<Entry>());
    ticket.entry_->key = scope_key;
    entries_.emplace(ticket.entry_->key, recency_.begin());
    resize(*ticket.entry_);
    evict_down_to(budget_);
  }
  ticket.generation_ = ticket.entry_->generation;
  return ticket;
}

void Cache::invalidate(const store::Change& change) {
  const auto found = entries_.find(key_of(change.scope));
  if (found == entries_.end()) return;
  Entry& entry = **found->second;
  if (!change.partitions) {
    entry.index.reset();
    entry.unindexed.reset();
  }
  ++entry.generation;
  entry.forget_replies();
  resize(entry);
}

void Cache::resize(Entry& entry) {
  bytes_used_ -= entry.bytes;
  entry.bytes = kEntryOverhead + entry.key.size() + entry.reply_bytes +
                (entry.index ? entry.index->bytes() : 0) +
                (entry.unindexed ? entry.unindexed->bytes() : 0);
  bytes_used_ += entry.bytes;
  metrics::registry().cache_bytes = bytes_used_;
}

void Cache::evict_down_to(size_t bytes) {
  while (bytes_used_ > bytes) {
    Entry& oldest = *recency_.back();
    oldest.is_evicted = true;
    bytes_used_ -= oldest.bytes;
    entries_.erase(oldest.key);
    recency_.pop_back();
  }
  metrics::registry().cache_bytes = bytes_used_;
}

}  // namespace skep::cache
