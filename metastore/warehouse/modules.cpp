#include "warehouse/modules.h"

#include <dlfcn.h>

#include "base/error.h"

namespace skep {
namespace {

template <class Function>
Function* entry_point(const char* file, const char* name) {
  void* module = ::dlopen(file, RTLD_LAZY);
  void* entry = module == nullptr ? nullptr : ::dlsym(module, name);
  if (entry == nullptr) fail(ErrorKind::kFailed, "cannot load a storage module: ", ::dlerror());
  return reinterpret_cast<Function*>(entry);
}

}  // namespace

std::unique_ptr<ObjectStore> open_object_store(const Bucket& bucket) {
  return std::unique_ptr<ObjectStore>(entry_point<decltype(skep_open_object_store)>(
      SKEP_ARROW_MODULE, "skep_open_object_store")(bucket));
}

std::unique_ptr<HttpClient> open_http_client(const HttpClient::Options& options) {
  return std::unique_ptr<HttpClient>(entry_point<decltype(skep_open_http_client)>(
      SKEP_HTTP_MODULE, "skep_open_http_client")(options));
}

}  // namespace skep
