// An input is a backup, or what one holds: changes to a packed file would only fail its checksum.

#include "store/backup.h"

#include <fstream>
#include <sstream>

#include "base/gzip.h"
#include "scratch.h"
#include "store/validation.h"

namespace skep::test {

void fuzz(std::string_view input) {
  const Scratch scratch;
  std::ofstream(scratch.file("backup"), std::ios::binary)
      << (input.starts_with("SQLite") ? gzip(input) : std::string(input));
  const auto open_target = [&] {
    return sql::open_driver(scratch.settings(), sql::IfMissing::kCreate);
  };
  store::restore(scratch.file("backup"), open_target);
  store::Store(open_target()).read(store::find_faults);
}

Strings seeds() {
  const Scratch scratch;
  server::Metastore metastore(scratch.settings(), sql::IfMissing::kCreate);
  fill(metastore);
  store::back_up(metastore.catalog().context.store.driver(), scratch.file("backup"));
  gunzip_file(scratch.file("backup"), scratch.file("unpacked"));
  {  // Small pages, so that a random change seldom falls on empty space.
    const auto driver =
        sql::open_driver("sqlite:" + scratch.file("unpacked"), sql::IfMissing::kFail);
    const auto connection = driver->connect();
    for (const char* statement :
         {"PRAGMA journal_mode = DELETE", "PRAGMA page_size = 512", "VACUUM"})
      std::ignore = sql::strings(connection->query(sql::Generated(statement)));
  }
  Strings files;
  for (const char* name : {"backup", "unpacked"})
    files.push_back(
        (std::ostringstream() << std::ifstream(scratch.file(name), std::ios::binary).rdbuf())
            .str());
  return files;
}

}  // namespace skep::test
