// Both forms of a target's program take a directory of inputs as their first argument.

#include <skep/error.h>

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>

#include "base/log.h"
#include "target.h"

namespace {

namespace fs = std::filesystem;

bool is_accepted(std::string_view input) {
  try {
    skep::test::fuzz(input);
    return true;
  } catch (const skep::Error&) {
    return false;
  }
}

}  // namespace

#ifdef SKEP_FUZZ

extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** words) {
  skep::log::silence_thrift();
  const fs::path corpus = (*words)[1];
  if (!fs::is_directory(corpus)) return 0;
  for (int number = 0; const std::string& seed : skep::test::seeds())
    std::ofstream(corpus / ("seed-" + std::to_string(++number)), std::ios::binary) << seed;
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, size_t size) {
  is_accepted({reinterpret_cast<const char*>(bytes), size});
  return 0;
}

#else

int main(int count, char** words) {
  skep::log::silence_thrift();
  const skep::test::Strings seeds = skep::test::seeds();
  size_t accepted = 0;
  for (const std::string& seed : seeds) {
    accepted += is_accepted(seed) ? 1 : 0;
    is_accepted(seed.substr(0, seed.size() / 2));
  }
  if (count > 1 && fs::exists(words[1])) {
    for (const auto& finding : fs::directory_iterator(words[1])) {
      std::cout << finding.path()
                << std::endl;  // NOLINT(performance-avoid-endl): it may crash next
      is_accepted(
          (std::ostringstream() << std::ifstream(finding.path(), std::ios::binary).rdbuf()).str());
    }
  }
  std::cout << accepted << " of " << seeds.size() << " seeds are accepted\n";
  return 2 * accepted > seeds.size() ? 0 : 1;  // Or the search would start far from anything valid.
}

#endif
