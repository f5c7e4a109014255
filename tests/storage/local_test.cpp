// The local disk, shared with engines that run as other users.

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <catch2/generators/catch_generators.hpp>
#include <set>

#include "support/api.h"

namespace skep::test {
namespace {

struct stat status_of(const std::filesystem::path& path) {
  struct stat status = {};
  REQUIRE(::stat(path.c_str(), &status) == 0);
  return status;
}

/// Gives it a group that is not the process's own, if the process has the right to any.
gid_t change_group(const std::filesystem::path& path) {
  std::array<gid_t, 64> groups{};
  groups.fill(1);
  std::ignore = ::getgroups(groups.size(), groups.data());
  std::ignore = std::ranges::any_of(groups, [&](gid_t group) {
    return group != ::getegid() && ::chown(path.c_str(), ::geteuid(), group) == 0;
  });
  return status_of(path).st_gid;
}

}  // namespace

TEST_CASE_METHOD(Fixture, "a new directory has the mode and the group of its parent") {
  const auto [mode, inherited] =
      GENERATE(table<mode_t, mode_t>({{0770, 0770}, {02775, 02775}, {0700, 0700}, {01777, 0777}}));
  const gid_t group = change_group(sandbox.path("db"));
  REQUIRE(::chmod(sandbox.path("db").c_str(), mode) == 0);

  const hms::Table table =
      api.create(sample_table("db", "t", {column("a", "int"), column("b", "int")}));
  std::vector<hms::Partition> partitions;
  partitions.reserve(300);
  for (int i = 0; i < 300; ++i)
    partitions.push_back(sample_partition(table, {std::to_string(i % 3), std::to_string(i)}));
  api.add_partitions(partitions);
  hms::Partition renamed = api.partition(table, {"0", "0"});
  renamed.values = {"9", "0"};
  api.rename_partition("db", "t", {"0", "0"}, renamed);

  std::set<std::pair<mode_t, gid_t>> found;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(sandbox.path("db")))
    found.emplace(status_of(entry).st_mode & ALLPERMS, status_of(entry).st_gid);
  CHECK(found == std::set{std::pair(inherited, group)});
}

TEST_CASE_METHOD(Fixture, "a symbolic link does not lead a location into the trash") {
  const hms::Table table = api.create(sample_table("db", "t"));
  hms::Table other = api.create(sample_table("db", "other", {column("p", "int")}));
  hms::Partition partition = api.add(other, {"1"});
  api.drop(table);
  create_directory_symlink(sandbox.path("warehouse/.skep-trash"), sandbox.path("link"));
  const std::string inside = sandbox.location("link/x");

  const auto is_refused = ContainsSubstring("is in the trash");
  CHECK_THAT(FAILURE(api.create(at(sample_table("db", "u"), inside))), is_refused);
  CHECK_THAT(FAILURE(api.create_database(sample_database("x", inside))), is_refused);
  CHECK_THAT(FAILURE(api.alter(at(other, inside))), is_refused);
  partition.sd.location = inside;
  CHECK_THAT(FAILURE(api.alter_partition("db", "other", partition)), is_refused);
  CHECK_FALSE(sandbox.has("link/x"));
}

TEST_CASE("a server loads no storage library until it needs one") {
  const Sandbox sandbox;
  const Server server(sandbox,
                      {"fs.s3a.endpoint=host.invalid", "fs.defaultFS=hdfs://host.invalid"});
  CHECK_THAT(read_file("/proc/" + std::to_string(server.id()) + "/maps"),
             ContainsSubstring("libc") && !ContainsSubstring("libarrow") &&
                 !ContainsSubstring("libskep_http"));
}

}  // namespace skep::test
