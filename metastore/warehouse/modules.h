#pragma once

#include <memory>

#include "warehouse/file_system.h"
#include "warehouse/http_client.h"
#include "warehouse/object_store.h"

// What reaches storage is in two modules, each loaded by the first call that needs it. Arrow brings
// over a hundred libraries, which most commands, and a server until its first change, have no use
// for.
namespace skep {

FileSystem& arrow_file_system();
std::unique_ptr<ObjectStore> open_object_store(const Bucket& bucket);
std::unique_ptr<HttpClient> open_http_client(const HttpClient::Options& options);

}  // namespace skep

// The modules' entry points. The caller owns what the last two return.
extern "C" {
skep::FileSystem* skep_arrow_file_system();
skep::ObjectStore* skep_open_object_store(const skep::Bucket& bucket);
skep::HttpClient* skep_open_http_client(const skep::HttpClient::Options& options);
}
