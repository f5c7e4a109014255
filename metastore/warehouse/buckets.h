#pragma once

#include <string>

#include "base/settings.h"
#include "model/location.h"
#include "warehouse/object_store.h"

// What Hadoop's keys and the vendors' variables say about object stores. Nothing here reaches one.
namespace skep {

bool is_on_object_store(const Location& location);

/// Throws unless its authority can be a bucket, and its path means the same to the store as to us.
/// The error shows neither: the authority may hold a key.
void check_bucket_location(const Location& location);

/// Throws if nothing says how to reach it: a server that was not set up for a cloud does not go
/// looking for one, with whatever identity its machine has, because a client names it.
Bucket describe_bucket(const Settings& settings, const Location& location);

/// `text` without the secrets, and without the queries of URLs, where tokens travel.
std::string without_secrets(std::string text, const std::vector<std::string>& secrets);

}  // namespace skep
