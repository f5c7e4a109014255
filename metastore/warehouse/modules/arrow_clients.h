#pragma once

#include <arrow/filesystem/filesystem.h>
#include <arrow/util/thread_pool.h>

#include <memory>

#include "warehouse/object_store.h"

namespace skep {

/// The threads of Arrow's own tasks. Arrow lists on to the end whether or not anyone reads, so each
/// task here stops with the `stop_token` of the thread that spawned it, and hands that on.
class ArrowThreads final : public arrow::internal::Executor {
 public:
  static arrow::StopToken& stop_token() {
    thread_local arrow::StopToken token = arrow::StopToken::Unstoppable();
    return token;
  }

  ArrowThreads();
  ~ArrowThreads() override;

  int GetCapacity() override { return pool_->GetCapacity(); }

 private:
  arrow::Status SpawnReal(arrow::internal::TaskHints hints, arrow::internal::FnOnce<void()> task,
                          arrow::StopToken /*own*/, StopCallback&& if_stopped) override;

  std::shared_ptr<arrow::internal::ThreadPool> pool_;
};

struct ArrowClients {
  ArrowThreads threads;
  std::shared_ptr<arrow::fs::FileSystem> usual;
  /// For large copies, about which some stores say nothing until they are done.
  std::shared_ptr<arrow::fs::FileSystem> patient;
};

/// The options are set one by one. Arrow's own reading of a URI would take some from its query.
///
/// Arrow makes an S3 client only when no request of any other is under way. So they are made once,
/// for all buckets that are reached alike.
std::shared_ptr<ArrowClients> clients_for(const Bucket& bucket);

}  // namespace skep
