#pragma once

#include <memory>

#include "warehouse/data_volume.h"
#include "warehouse/object_store.h"

namespace skep {

/// A volume on which a move is a copy. No move deletes a file that it has not seen a copy of.
std::unique_ptr<DataVolume> open_object_volume(const Bucket& bucket);

}  // namespace skep
