#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/file_descriptor.h"

// What a write can do on the local disk alone. These take locations.
namespace skep::query::disk {

bool holds(const std::string& location);

/// Without symbolic links. Any other location is returned as it is.
std::string real_location(const std::string& location);
/// The directory itself, or the nearest above it that exists.
std::string nearest_existing(const std::string& location);

/// Whether this process can add entries to `directory`, and rename them into `other`.
bool can_stage_in(const std::string& directory, const std::string& other);

/// With its parents. As in a warehouse they inherit their mode, but not from one such as /tmp.
void make_directories(const std::string& location);
/// Gives a directory the mode, the group and the owner of another, as far as is allowed.
void imitate(const std::string& directory, const std::string& model);

/// These return false, having done nothing, where the file system cannot do it.
bool exchange(const std::string& directory, const std::string& other);
/// Over a place that is missing or an empty directory.
bool rename(const std::string& source, const std::string& target);
bool link(const std::string& file, const std::string& new_name);

/// Waits until those files and directories are on the disk. Remote ones are passed over.
void sync(const std::vector<std::string>& locations);

/// A lock on one of this user's directories, which ends with the process however that ends.
std::optional<FileDescriptor> try_lock(const std::string& directory);

}  // namespace skep::query::disk
