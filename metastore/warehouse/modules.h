#pragma once

#include <memory>

#include "warehouse/http_client.h"
#include "warehouse/object_store.h"

// What reaches remote storage is in two modules, each loaded by the first call that needs it. Arrow
// brings over a hundred libraries, for which the local disk has no use.
namespace skep {

std::unique_ptr<ObjectStore> open_object_store(const Bucket& bucket);
std::unique_ptr<HttpClient> open_http_client(const HttpClient::Options& options);

}  // namespace skep

// The modules' entry points. The caller owns what they return.
extern "C" {
skep::ObjectStore* skep_open_object_store(const skep::Bucket& bucket);
skep::HttpClient* skep_open_http_client(const skep::HttpClient::Options& options);
}
