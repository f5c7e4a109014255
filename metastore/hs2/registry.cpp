#include "hs2/registry.h"

#include <openssl/rand.h>

#include <vector>

#include "base/error.h"
#include "base/repeat.h"
#include "security/secrets.h"

namespace skep::hs2 {
namespace {

/// Drivers read each half of a handle as a UUID.
std::string random_half() {
  constexpr int kBytes = 16;
  std::string bytes(kBytes, '\0');
  if (RAND_bytes(reinterpret_cast<unsigned char*>(bytes.data()), kBytes) != 1)
    fail(ErrorKind::kFailed, "OpenSSL has no random bytes");
  return bytes;
}

Registry::Handle new_handle() {
  Registry::Handle handle;
  handle.guid = random_half();
  handle.secret = random_half();
  return handle;
}

bool is_owner(const Peer& peer, const security::Identity& owner) {
  return peer.identity.user == owner.user && peer.identity.login == owner.login;
}

}  // namespace

/// What is left to do once the lock is given up, because it may wait: cancelling and destroying.
class Registry::Aftermath {
 public:
  Aftermath() = default;
  Aftermath(const Aftermath&) = delete;
  Aftermath& operator=(const Aftermath&) = delete;
  ~Aftermath() {
    for (const std::shared_ptr<Operation>& operation : unwanted) operation->cancel();
  }

  std::vector<std::shared_ptr<Operation>> unwanted;
  std::vector<std::shared_ptr<ClientSession>> closed;
};

Registry::Registry(const Limits& limits)
    : limits_(limits),
      sweeper_(repeat_every(Duration(200), [this](const std::stop_token&) { sweep(); })) {}

Registry::~Registry() { stop(); }

void Registry::refuse_if_stopped() const {
  if (is_stopped_) fail(ErrorKind::kUnreachable, "HiveServer2 is stopping");
}

Registry::Handle Registry::add_session(const Peer& peer, std::shared_ptr<ClientSession> session) {
  Handle handle = new_handle();
  const std::scoped_lock lock(mutex_);
  refuse_if_stopped();
  if (sessions_.size() >= limits_.max_sessions) {
    fail(ErrorKind::kFailed, limits_.max_sessions,
         " sessions are open already; see skep.hiveserver2.sessions.max");
  }
  sessions_[handle.guid] = {.secret = handle.secret,
                            .owner = peer.identity,
                            .connection = peer.is_http ? nullptr : &peer,
                            .used = Clock::now(),
                            .session = std::move(session),
                            .operations = {}};
  return handle;
}

Registry::Handle Registry::add_operation(const Peer& peer, const Handle& session,
                                         const std::shared_ptr<Operation>& operation) {
  Handle handle = new_handle();
  const std::scoped_lock lock(mutex_);
  refuse_if_stopped();
  OpenSession& holder = find_session(peer, session)->second;
  if (holder.operations.size() >= limits_.max_open_operations) {
    fail(ErrorKind::kInvalidOperation, limits_.max_open_operations,
         " statements of this session are open already; close some, or see "
         "skep.hiveserver2.statements.max");
  }
  operation->start();
  holder.operations[handle.guid] = {handle.secret, Clock::now(), operation};
  holders_[handle.guid] = &holder;
  return handle;
}

Registry::Sessions::iterator Registry::find_session(const Peer& peer, const Handle& handle) {
  const auto found = sessions_.find(handle.guid);
  if (found == sessions_.end() || !is_owner(peer, found->second.owner) ||
      !security::is_same_secret(found->second.secret, handle.secret))
    throw Failure::invalid_handle("Session");
  found->second.used = Clock::now();
  return found;
}

Registry::OpenSession& Registry::holder_of(const Peer& peer, const Handle& operation) {
  const auto found = holders_.find(operation.guid);
  if (found == holders_.end() || !is_owner(peer, found->second->owner) ||
      !security::is_same_secret(found->second->operations.at(operation.guid).secret,
                                operation.secret))
    throw Failure::invalid_handle("Operation");
  found->second->used = Clock::now();
  return *found->second;
}

std::shared_ptr<ClientSession> Registry::session(const Peer& peer, const Handle& handle) {
  const std::scoped_lock lock(mutex_);
  return find_session(peer, handle)->second.session;
}

std::shared_ptr<Operation> Registry::operation(const Peer& peer, const Handle& handle) {
  const std::scoped_lock lock(mutex_);
  OpenOperation& open = holder_of(peer, handle).operations.at(handle.guid);
  open.used = Clock::now();
  return open.operation;
}

void Registry::remove_operation(OpenSession& holder, const std::string& id, Aftermath& aftermath) {
  auto removed = holder.operations.extract(id);
  holders_.erase(removed.key());
  aftermath.unwanted.push_back(std::move(removed.mapped().operation));
}

Registry::Sessions::iterator Registry::remove_session(Sessions::iterator open,
                                                      Aftermath& aftermath) {
  OpenSession& holder = open->second;
  while (!holder.operations.empty())
    remove_operation(holder, holder.operations.begin()->first, aftermath);
  aftermath.closed.push_back(std::move(holder.session));
  return sessions_.erase(open);
}

void Registry::close_session(const Peer& peer, const Handle& handle) {
  Aftermath aftermath;
  const std::scoped_lock lock(mutex_);
  remove_session(find_session(peer, handle), aftermath);
}

void Registry::close_operation(const Peer& peer, const Handle& handle) {
  Aftermath aftermath;
  const std::scoped_lock lock(mutex_);
  remove_operation(holder_of(peer, handle), handle.guid, aftermath);
}

void Registry::close_sessions_of(const Peer& peer) {
  Aftermath aftermath;
  const std::scoped_lock lock(mutex_);
  for (auto open = sessions_.begin(); open != sessions_.end();)
    open = open->second.connection == &peer ? remove_session(open, aftermath) : std::next(open);
}

void Registry::stop() {
  Aftermath aftermath;
  const std::scoped_lock lock(mutex_);
  is_stopped_ = true;
  for (const auto& [id, holder] : holders_)
    aftermath.unwanted.push_back(holder->operations.at(id).operation);
}

bool Registry::sweep_operations(OpenSession& holder, Aftermath& aftermath) {
  bool is_busy = false;
  for (auto next = holder.operations.begin(); next != holder.operations.end();) {
    const auto& [id, open] = *next++;
    const bool is_abandoned = has_lapsed(open.used, limits_.idle_operation);
    if (open.operation->has_ended()) {
      if (is_abandoned) remove_operation(holder, id, aftermath);
      continue;
    }
    // It is removed only once it has ended, so that one that is slow to stop delays no other.
    is_busy = true;
    if (open.operation->runs_out_of_time() || is_abandoned)
      aftermath.unwanted.push_back(open.operation);
  }
  return is_busy;
}

void Registry::sweep() {
  Aftermath aftermath;
  const std::scoped_lock lock(mutex_);
  for (auto open = sessions_.begin(); open != sessions_.end();) {
    if (sweep_operations(open->second, aftermath)) open->second.used = Clock::now();
    open = has_lapsed(open->second.used, limits_.idle_session) ? remove_session(open, aftermath)
                                                               : std::next(open);
  }
}

}  // namespace skep::hs2
