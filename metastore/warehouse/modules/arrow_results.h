#pragma once

#include <arrow/buffer.h>
#include <arrow/filesystem/filesystem.h>
#include <arrow/io/interfaces.h>
#include <arrow/util/io_util.h>

#include <algorithm>
#include <stdexcept>
#include <string>
#include <system_error>

#include "warehouse/file_system.h"

// Arrow's answers in our terms.
namespace skep {

inline void check(const arrow::Status& status) {
  if (status.ok()) return;
  const int error = arrow::internal::ErrnoFromStatus(status);
  throw std::runtime_error(error != 0 ? std::generic_category().message(error) : status.message());
}

template <class Value>
Value checked(arrow::Result<Value> result) {
  check(result.status());
  return std::move(result).ValueUnsafe();
}

inline FileSystem::Type type_from(const arrow::fs::FileInfo& info) {
  if (info.type() == arrow::fs::FileType::NotFound) return FileSystem::Type::kMissing;
  return info.IsDirectory() ? FileSystem::Type::kDirectory : FileSystem::Type::kFile;
}

inline std::string read_start(arrow::fs::FileSystem& files, const std::string& file, size_t most) {
  const auto input = checked(files.OpenInputFile(file));
  return checked(input->Read(std::min(checked(input->GetSize()), static_cast<std::int64_t>(most))))
      ->ToString();
}

}  // namespace skep
