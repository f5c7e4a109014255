#include "warehouse/modules.h"

#include <dlfcn.h>

#include "base/error.h"
#include "base/installation.h"

namespace skep {
namespace {

template <class Function>
Function* entry_point(const char* file, const char* name) {
  void* module = ::dlopen(installed_file(file).c_str(), RTLD_LAZY);
  void* entry = module == nullptr ? nullptr : ::dlsym(module, name);
  if (entry == nullptr) fail(ErrorKind::kFailed, "cannot load a storage module: ", ::dlerror());
  return reinterpret_cast<Function*>(entry);
}

}  // namespace

std::unique_ptr<ObjectStore> open_object_store(const Bucket& bucket) {
  return std::unique_ptr<ObjectStore>(entry_point<decltype(skep_open_object_store)>(
      "libskep_arrow.so", "skep_open_object_store")(bucket));
}

std::unique_ptr<HttpClient> open_http_client(const HttpClient::Options& options) {
  return std::unique_ptr<HttpClient>(entry_point<decltype(skep_open_http_client)>(
      "libskep_http.so", "skep_open_http_client")(options));
}

}  // namespace skep
