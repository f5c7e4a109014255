#pragma once

#include <memory>

#include "warehouse/object_store.h"
#include "warehouse/volume.h"

namespace skep {

/// A volume on which a move is a copy. No move deletes a file that it has not seen a copy of.
std::unique_ptr<Volume> open_object_volume(const Bucket& bucket);

}  // namespace skep
