#pragma once

#include <arrow/filesystem/filesystem.h>

#include <chrono>
#include <functional>
#include <memory>

#include "warehouse/object_store.h"

namespace skep {

/// Makes a client that bears so long a silence. All of them share one login.
using ClientMaker = std::function<std::shared_ptr<arrow::fs::FileSystem>(
    std::chrono::milliseconds timeout, const arrow::io::IOContext& context)>;

/// The options are set one by one. Arrow's own reading of a URI would take some from its query.
ClientMaker client_maker(const Bucket& bucket);

}  // namespace skep
