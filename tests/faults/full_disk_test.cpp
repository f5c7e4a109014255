#include <csignal>
#include <fstream>

#include "support/api.h"

namespace skep::test {
namespace {

namespace fs = std::filesystem;

/// A server with a small file system of its own at `disk`, which only it has mounted.
struct SmallDisk {
  SmallDisk(const std::string& store, const std::string& warehouse)
      : server(
            sandbox,
            Process::Other(
                {"/usr/bin/unshare", "--map-root-user", "--mount", "/bin/sh", "-c",
                 R"(mkdir disk && mount -t tmpfs -o size=4m,nr_inodes=200 none disk && exec "$@")",
                 "-", compat_program("../bin/skep"), "serve", "--port=0",
                 "--store=sqlite:" + sandbox.path(store).string(),
                 "--warehouse=" + sandbox.path(warehouse).string()}),
            {"PATH=/usr/bin:/bin"}) {}

  /// A path as the server sees it.
  [[nodiscard]] fs::path path(const std::string& relative) const {
    return "/proc/" + std::to_string(server.id()) + "/root" + sandbox.path(relative).string();
  }

  void fill() const {
    fs::create_directory(path("disk/ballast"));
    const std::string block(size_t{64} * 1024, 'x');
    for (int file = 0;; ++file) {
      std::ofstream out(path("disk/ballast/" + std::to_string(file)));
      if (!out) return;
      out << block;
    }
  }

  void empty() const { fs::remove_all(path("disk/ballast")); }

  Sandbox sandbox{Backend::kSqlite};
  Process server;
  Api api{server.wait_for_port()};
};

}  // namespace

TEST_CASE("a full disk under the store fails a write clearly, and loses nothing", "[sqlite]") {
  SmallDisk disk("disk/catalog.db", "warehouse");
  Api& api = disk.api;
  const hms::Table table = api.create(sample_table("default", "t", {column("day", "string")}));
  api.add(table, {"1"});
  disk.sandbox.write("warehouse/t/day=1/rows");
  disk.fill();

  const auto is_full = Catch::Matchers::Matches(".*(disk is full|No space left).*");
  CHECK_THAT(FAILURE(api.create(sample_table("default", "more"))), is_full);
  CHECK_THAT(FAILURE(api.add(table, {"2"})), is_full);
  CHECK_THAT(FAILURE(api.rename(table, "default", "u")), is_full);
  CHECK_THAT(FAILURE(api.drop(table)), is_full);
  CHECK(api.get(&Api::get_all_tables, "default") == Strings{"t"});
  CHECK(api.partition_names(table) == Strings{"day=1"});
  CHECK(disk.sandbox.files("warehouse") == Strings{"t/day=1/rows"});
  CHECK_FALSE(disk.sandbox.has("warehouse/more"));

  disk.empty();
  api.add(table, {"2"});
  api.rename(table, "default", "u");
  CHECK(disk.sandbox.has("warehouse/u/day=1/rows"));
  CHECK(disk.server.stop(SIGTERM) == 0);
}

TEST_CASE("a full disk under the warehouse fails a create clearly, and a drop loses no file",
          "[sqlite]") {
  SmallDisk disk("catalog.db", "disk/warehouse");
  Api& api = disk.api;
  const hms::Table table = api.create(sample_table("default", "t"));
  std::ofstream(disk.path("disk/warehouse/t/rows")) << "data";
  disk.fill();

  CHECK_THAT(FAILURE(api.create(sample_table("default", "more"))),
             ContainsSubstring("No space left"));
  CHECK(api.get(&Api::get_all_tables, "default") == Strings{"t"});
  api.drop(table);  // There is no room to make the trash.
  CHECK(read_file(disk.path("disk/warehouse/t/rows")) == "data");

  disk.empty();
  api.create(sample_table("default", "more"));
  CHECK(disk.server.stop(SIGTERM) == 0);
}

TEST_CASE("without a temporary directory, a long reply fails and names it", "[sqlite]") {
  const Sandbox sandbox;
  const std::string missing = sandbox.path("missing");
  const Server server(sandbox, {"skep.cache.size=0"}, {"TMPDIR=" + missing});
  Api api(server.port());
  const hms::Table table = api.create(sample_table("default", "t", {column("p", "int")}));
  std::vector<hms::Partition> partitions;
  partitions.reserve(50);
  for (int i = 0; i < 50; ++i) {
    partitions.push_back(sample_partition(table, {std::to_string(i)}));
    partitions.back().parameters["long"] = std::string(100'000, 'x');
  }
  api.add_partitions(partitions);
  const std::string message = "cannot use a temporary file in " + missing;
  CHECK_THAT(FAILURE(api.get(&Api::get_partitions, "default", "t", kAll)),
             StartsWith("Meta: " + message));
  CHECK_THAT(server.errors(), ContainsSubstring(message));
  fs::create_directory(missing);
  CHECK(api.get(&Api::get_partitions, "default", "t", kAll).size() == 50);
}

}  // namespace skep::test
