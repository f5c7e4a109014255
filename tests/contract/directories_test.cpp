// What drops and renames do to files.

#include <catch2/generators/catch_generators.hpp>

#include "support/api.h"

namespace skep::test {
namespace {

namespace fs = std::filesystem;

struct Directories : Fixture {
  /// Creates the table there, and gives it a file named after it.
  hms::Table table_at(const hms::Table& table, const std::string& directory) {
    sandbox.write(directory + "/" + table.tableName + ".data");
    return api.create(at(table, sandbox.location(directory)));
  }
  hms::Table managed_at(const std::string& name, const std::string& directory) {
    return table_at(sample_table("db", name), directory);
  }
  hms::Table partitioned(const std::string& name) {
    return api.create(sample_table("db", name, {column("p", "string")}));
  }
  [[nodiscard]] size_t files_in_trash() const {
    return sandbox.files("warehouse/.skep-trash").size();
  }
};

}  // namespace

TEST_CASE_METHOD(Directories,
                 "field fault: a managed table stays managed, and its directory goes with it") {
  const hms::Table table = managed_at("t", "db/t");
  CHECK(table.tableType == "MANAGED_TABLE");
  SECTION("to the trash") {
    api.drop(table);
    CHECK(files_in_trash() == 1);
  }
  SECTION("for good, with PURGE") {
    api.drop(table, {{"ifPurge", "TRUE"}});
    CHECK(files_in_trash() == 0);
  }
  CHECK_FALSE(sandbox.has("db/t"));
}

TEST_CASE_METHOD(
    Directories,
    "field fault: external files survive a drop, however the table says that it is external") {
  hms::Table table = sample_table("db", "t");
  SECTION("by its type alone") { table.tableType = "EXTERNAL_TABLE"; }
  SECTION("by a parameter in lower case") { table.parameters["external"] = "true"; }
  table = table_at(table, "data");
  CHECK(table.tableType == "EXTERNAL_TABLE");
  CHECK(is_external(table.parameters));
  api.drop(table, {{"ifPurge", "TRUE"}});
  CHECK(sandbox.files("data") == Strings{"t.data"});
}

TEST_CASE_METHOD(Directories, "files go only if the call and the table both ask for it") {
  managed_at("kept", "kept");
  api.drop_table("db", "kept", false);
  CHECK(sandbox.has("kept/kept.data"));
  hms::Table purging = external(sample_table("db", "purging"));
  purging.parameters["external.table.purge"] = "true";
  api.drop(table_at(purging, "purging"));
  CHECK_FALSE(sandbox.has("purging"));
  CHECK(files_in_trash() == 1);
}

TEST_CASE_METHOD(Directories,
                 "field fault: a shared directory stays until its last user is dropped") {
  std::string first = "shared";
  std::string second = "shared";
  SECTION("the same directory") {}
  SECTION("one that holds another") { second = "shared/inner"; }
  SECTION("one that lies in another") { first = "shared/inner"; }
  const hms::Table a = managed_at("a", first);
  const hms::Table b = managed_at("b", second);
  api.drop(a, {{"ifPurge", "TRUE"}});
  CHECK(sandbox.files("shared").size() == 2);
  api.drop(b);
  CHECK_FALSE(sandbox.has("shared"));
  CHECK(files_in_trash() == 2);
}

TEST_CASE_METHOD(Directories,
                 "files stay for good if an external table was among their last users") {
  const hms::Table a = managed_at("a", "shared");
  const hms::Table kept = table_at(external(sample_table("db", "kept")), "shared/kept");
  const hms::Table b = managed_at("b", "shared/b");
  SECTION("dropped one by one") {
    for (const hms::Table& table : {a, kept, b}) api.drop(table);
  }
  SECTION("dropped with their database") { api.drop_database("db", true, true); }
  CHECK(sandbox.has("shared/a.data"));
  CHECK(sandbox.has("shared/kept/kept.data"));
}

TEST_CASE_METHOD(Directories,
                 "a directory is shared under any spelling, and through symbolic links") {
  const hms::Table table = managed_at("t", "real/t");
  fs::create_directory_symlink(sandbox.path("real"), sandbox.path("link"));
  SECTION("another spelling") {
    api.create(at(sample_table("db", "u"), "file://" + sandbox.path("real/x/..//t/").string()));
  }
  SECTION("a link above it") {
    api.create(at(sample_table("db", "u"), sandbox.location("link/t")));
  }
  SECTION("a link in it, reached by another link") {
    fs::create_directory_symlink(sandbox.path("warehouse"), sandbox.path("real/t/out"));
    api.create(at(sample_table("db", "u"), sandbox.location("link/t/out/u")));
  }
  SECTION("a partition elsewhere") {
    api.add(partitioned("u"), {"1"}, sandbox.location("real/t/inside"));
  }
  SECTION("a partition that is a link") {
    const hms::Table other = partitioned("u");
    fs::create_directory_symlink(sandbox.path("real/t"), sandbox.path("db/u/p=1"));
    api.add(other, {"1"});
  }
  api.drop(table);
  CHECK(sandbox.has("real/t/t.data"));
}

TEST_CASE_METHOD(Directories, "files stay for good once their other user has moved away") {
  const hms::Table mover = partitioned("mover");
  hms::Partition partition = api.add(mover, {"1"}, sandbox.location("shared/partition"));
  const hms::Table other = table_at(external(sample_table("db", "other")), "more");
  api.drop(managed_at("a", "shared"));
  api.drop(managed_at("b", "more"));
  partition.sd.location = sandbox.location("away");
  api.alter_partition("db", "mover", partition);
  api.alter(at(other, sandbox.location("gone")));
  for (const char* directory : {"shared/later", "more/later"})
    api.drop(managed_at("later", directory));
  CHECK(sandbox.has("shared/a.data"));
  CHECK(sandbox.has("more/b.data"));
}

TEST_CASE_METHOD(Directories, "a former location is free once no partition is left there") {
  const hms::Table table = partitioned("t");
  hms::Partition partition = api.add(table, {"1"});
  api.alter(at(table, sandbox.location("moved")));
  partition.sd.location = sandbox.location("moved/p=1");
  api.alter_partition("db", "t", partition);
  api.drop(managed_at("newer", "db/t"));
  CHECK_FALSE(sandbox.has("db/t"));
}

TEST_CASE_METHOD(Directories, "a rename takes a Spark table's files to where its path says") {
  hms::Table table = sample_table("db", "t");
  table.sd.serdeInfo.parameters["path"] = sandbox.location("former/t");
  table = table_at(table, "former/t");
  table.sd.serdeInfo.parameters["path"] = sandbox.location("db/u");
  api.rename(table, "db", "u");
  CHECK(api.table("db", "u").sd.location == sandbox.location("db/u"));
  CHECK(sandbox.has("db/u/t.data"));
}

TEST_CASE_METHOD(Directories, "a rename does not break a relative link") {
  sandbox.write("real/data");
  fs::create_directory_symlink("../real", sandbox.path("db/t"));
  const hms::Table table = api.create(sample_table("db", "t"));
  CHECK_THAT(FAILURE(api.rename(table, "default", "t")),
             ContainsSubstring("is a relative symbolic link"));
  api.rename(table, "db", "u");
  CHECK(sandbox.has("db/u/data"));
}

TEST_CASE_METHOD(Directories, "a similar name shares nothing") {
  managed_at("b", "data/t2");
  api.drop(managed_at("a", "data/t"));
  CHECK(sandbox.files("data") == Strings{"t2/b.data"});
}

TEST_CASE_METHOD(Directories, "a purge does not follow symbolic links") {
  sandbox.write("precious/file");
  fs::create_directory_symlink(sandbox.path("precious"), sandbox.path("db/link"));
  const hms::Table holder = managed_at("holder", "db/holder");
  fs::create_directory_symlink(sandbox.path("precious"), sandbox.path("db/holder/link"));
  api.drop(holder, {{"ifPurge", "TRUE"}});
  api.drop(api.create(sample_table("db", "link")), {{"ifPurge", "TRUE"}});
  CHECK(fs::is_empty(sandbox.path("db")));
  CHECK(sandbox.has("precious/file"));
}

TEST_CASE_METHOD(Directories, "no drop takes a database's directory, the warehouse or the store") {
  for (const char* directory : {"db", "warehouse", "store", "."}) {
    if (std::string_view(directory) == "store" && sandbox.backend() != Backend::kSqlite) continue;
    api.drop(managed_at("t", directory), {{"ifPurge", "TRUE"}});
    CHECK(sandbox.has(std::string(directory) + "/t.data"));
  }
}

TEST_CASE_METHOD(Directories,
                 "field fault: a database's directory stays while it holds a visible file") {
  const std::string file = GENERATE("db/unrelated", "db/_table/data");
  sandbox.write(file);
  api.drop_database("db", true, false);
  CHECK(sandbox.has(file));

  for (const char* litter : {"hidden/sub/_SUCCESS", "hidden/.staging/0", "hidden/_temporary/0"})
    sandbox.write(litter);
  api.create_database(sample_database("hidden", sandbox.location("hidden")));
  api.drop_database("hidden", true, false);
  CHECK_FALSE(sandbox.has("hidden"));
  CHECK(api.get(&Api::get_all_databases) == Strings{"default"});
}

TEST_CASE_METHOD(Directories, "a table's partitions elsewhere go with it") {
  const hms::Table table = partitioned("t");
  api.add(table, {"1"}, sandbox.location("elsewhere"));
  sandbox.write("elsewhere/data");
  api.drop(table);
  CHECK_FALSE(sandbox.has("elsewhere"));
  CHECK(files_in_trash() == 1);
}

TEST_CASE_METHOD(Directories,
                 "a partition's directory stays while a sibling or its table uses it") {
  const hms::Table table = partitioned("t");
  std::string first = "db/t/p=1";
  std::string second = "db/t/p=1";
  SECTION("a sibling at its default place") { first = second = "db/t/p=2"; }
  SECTION("a sibling that points at it") {}
  SECTION("a sibling inside it") { second = "db/t/p=1/inner"; }
  SECTION("a sibling around it") { first = "db/t/p=2/inner", second = "db/t/p=2"; }
  SECTION("a sibling outside the table") { first = second = "elsewhere"; }
  SECTION("the table itself") { first = "db/t", second = "db/t/p=2"; }
  api.add(table, {"1"}, sandbox.location(first));
  api.add(table, {"2"}, sandbox.location(second));
  sandbox.write(first + "/one");
  sandbox.write(second + "/two");
  api.drop_partition_of(table, {"1"});
  CHECK(sandbox.has(second + "/two"));
  CHECK(files_in_trash() == 0);
  api.drop_partition_of(table, {"2"});
  CHECK(files_in_trash() == (first == "db/t" ? 1 : 2));
}

TEST_CASE_METHOD(Directories,
                 "a rename moves a managed table at its default place, and its partitions follow") {
  const hms::Table table = partitioned("t");
  api.add(table, {"default"});
  api.add(table, {"inside"}, sandbox.location("db/t/own/path"));
  api.add(table, {"outside"}, sandbox.location("elsewhere"));
  sandbox.write("db/t/p=default/data");
  api.rename(table, "default", "u");

  const hms::Table renamed = api.table("default", "u");
  CHECK(renamed.sd.location == sandbox.location("warehouse/u"));
  CHECK(api.partition(renamed, {"default"}).sd.location ==
        sandbox.location("warehouse/u/p=default"));
  CHECK(api.partition(renamed, {"inside"}).sd.location == sandbox.location("warehouse/u/own/path"));
  CHECK(api.partition(renamed, {"outside"}).sd.location == sandbox.location("elsewhere"));
  CHECK(api.partition(renamed, {"outside"}).tableName == "u");
  CHECK(sandbox.files("warehouse/u") == Strings{"p=default/data"});
  CHECK_FALSE(sandbox.has("db/t"));

  api.drop(managed_at("t", "db/t"));  // The old place is nobody's now, and the new one is taken.
  api.drop(managed_at("t", "warehouse/u/p=default"));
  CHECK_FALSE(sandbox.has("db/t"));
  CHECK(sandbox.has("warehouse/u/p=default/data"));
}

TEST_CASE_METHOD(Directories, "a rename leaves other tables' files where they are") {
  hms::Table table = sample_table("db", "t");
  std::string directory = "db/t";
  SECTION("external") { table = external(table); }
  SECTION("Iceberg") { table.parameters["table_type"] = "ICEBERG"; }
  SECTION("with a location of its own") { directory = "own"; }
  api.rename(table_at(table, directory), "db", "u");
  CHECK(api.table("db", "u").sd.location == sandbox.location(directory));
  CHECK(sandbox.has(directory + "/t.data"));
}

TEST_CASE_METHOD(Directories,
                 "a rename that would move a shared directory fails, and names the other user") {
  const hms::Table table = partitioned("t");
  hms::Partition partition = api.add(table, {"1"});
  table_at(external(sample_table("db", "other")), "db/t/p=1");
  partition.values = {"2"};
  CHECK_THAT(FAILURE(api.rename(table, "db", "u")),
             StartsWith("InvalidOperation: ") && ContainsSubstring("shared with table db.other"));
  CHECK_THAT(FAILURE(api.rename_partition("db", "t", {"1"}, partition)),
             ContainsSubstring("shared with table db.other"));
  CHECK(sandbox.files("db") == Strings{"t/p=1/other.data"});
}

TEST_CASE_METHOD(
    Directories,
    "field fault: partitions stay when their table is given another location and renamed") {
  const hms::Table table = partitioned("t");
  const hms::Partition partition = api.add(table, {"1"});
  sandbox.write("db/t/p=1/data");
  api.alter(at(table, sandbox.location("moved")));
  CHECK(api.partition(table, {"1"}) == partition);
  api.rename(api.table("db", "t"), "db", "u");
  const hms::Table renamed = api.table("db", "u");
  CHECK(api.partition(renamed, {"1"}).sd.location == partition.sd.location);
  CHECK(api.add(renamed, {"2"}).sd.location == sandbox.location("moved/p=2"));
  api.drop(api.create(sample_table("db", "t")));
  CHECK(sandbox.has("db/t/p=1/data"));
}

TEST_CASE_METHOD(Directories,
                 "partitions added after a move to the default place follow a rename") {
  hms::Table table =
      api.create(at(sample_table("db", "t", {column("p", "string")}), sandbox.location("first")));
  api.add(table, {"1"});
  table.sd.location = sandbox.location("db/t");
  api.alter(table);
  api.add(table, {"2"});
  sandbox.write("db/t/p=2/data");
  api.rename(table, "db", "u");
  table = api.table("db", "u");
  CHECK(api.partition(table, {"1"}).sd.location == sandbox.location("first/p=1"));
  CHECK(api.partition(table, {"2"}).sd.location == sandbox.location("db/u/p=2"));
  CHECK(sandbox.has("db/u/p=2/data"));
}

TEST_CASE_METHOD(Directories, "a drop that could not move the files is refused beforehand") {
  const hms::Table table = managed_at("t", "locked/t");
  fs::permissions(sandbox.path("locked"), fs::perms::owner_write, fs::perm_options::remove);
  CHECK_THAT(FAILURE(api.drop(table)), StartsWith("Meta: Nothing was dropped"));
  fs::permissions(sandbox.path("locked"), fs::perms::owner_write, fs::perm_options::add);
  CHECK(api.table("db", "t") == table);
}

}  // namespace skep::test
