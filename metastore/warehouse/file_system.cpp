#include "warehouse/file_system.h"

#include <dlfcn.h>

#include "base/error.h"

namespace skep {

FileSystem& arrow_file_system() {
  static FileSystem& loaded = *[] {
    void* module = ::dlopen(SKEP_ARROW_MODULE, RTLD_LAZY);
    void* entry = module == nullptr ? nullptr : ::dlsym(module, "skep_arrow_file_system");
    if (entry == nullptr)
      fail(ErrorKind::kFailed, "cannot load the file system module: ", ::dlerror());
    return reinterpret_cast<decltype(&skep_arrow_file_system)>(entry)();
  }();
  return loaded;
}

}  // namespace skep
