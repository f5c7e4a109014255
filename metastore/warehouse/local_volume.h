#pragma once

#include <memory>

#include "warehouse/data_volume.h"

namespace skep {

/// `stand_in` replaces the real file system, unless it is null.
std::unique_ptr<DataVolume> open_local_volume(std::shared_ptr<FileSystem> stand_in);

}  // namespace skep
