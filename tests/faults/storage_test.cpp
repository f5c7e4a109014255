// Storage that is slow or broken, and moves that were cut short.

#include <atomic>
#include <future>
#include <latch>

#include "catalog/moves.h"
#include "support/api.h"
#include "support/embedded.h"

namespace skep::test {
namespace {

struct Storage {
  Storage() { sandbox.write("warehouse/t/data"); }

  [[nodiscard]] Directory directory(const std::string& path) const {
    return DirectoryResolver().resolve(sandbox.location(path));
  }

  Sandbox sandbox;
  EmbeddedServer server{sandbox};
  Api api{server.port()};
  hms::Table table = api.create(sample_table("default", "t", {column("p", "int")}));
};

/// Runs a call on a connection of its own, and holds it at its first move until `release`.
class StalledMove {
 public:
  StalledMove(EmbeddedServer& server, const std::function<void(Api&)>& call) {
    server.on_storage([this](std::string_view action, const std::string&) {
      if (action == "move" && !has_stalled_.exchange(true)) {
        reached_.count_down();
        released_.wait();
      }
      return true;
    });
    outcome_ = std::async(std::launch::async, [&server, call] {
      Api api(server.port());
      return FAILURE(call(api));
    });
    reached_.wait();
  }

  std::string release() {
    released_.count_down();
    return outcome_.get();
  }

 private:
  std::atomic<bool> has_stalled_ = false;
  std::latch reached_{1};
  std::latch released_{1};
  std::future<std::string> outcome_;
};

}  // namespace

TEST_CASE_METHOD(
    Storage, "field fault: 100,000 files are not listed, and a new comment touches no storage") {
  for (int i = 0; i < 100'000; ++i) {
    // Links are quicker to make than files, and a file may have only so many.
    const std::string original = "many/" + std::to_string(i / 1000 * 1000);
    i % 1000 == 0
        ? sandbox.write(original)
        : create_hard_link(sandbox.path(original), sandbox.path("many/" + std::to_string(i)));
  }
  std::atomic<int> listings = 0;
  std::atomic<int> accesses = 0;
  server.on_storage([&](std::string_view action, const std::string&) {
    listings += action == "list" ? 1 : 0;
    ++accesses;
    return true;
  });
  hms::Table many =
      api.create(at(external(sample_table("default", "many")), sandbox.location("many")));
  CHECK(listings == 0);
  CHECK_FALSE(many.parameters.contains("numFiles"));

  accesses = 0;
  many.parameters["comment"] = "changed";
  api.alter(many);
  CHECK(accesses == 0);
  CHECK(api.table("default", "many") == many);
}

TEST_CASE_METHOD(Storage, "a rename whose move fails changes nothing, and can be tried again") {
  server.on_storage([](std::string_view action, const std::string&) { return action != "move"; });
  CHECK_THAT(FAILURE(api.rename(table, "default", "u")), EndsWith("the storage is broken"));
  CHECK(api.table("default", "t") == table);
  server.on_storage({});
  api.rename(table, "default", "u");
  CHECK(sandbox.files("warehouse") == Strings{"u/data"});
}

TEST_CASE_METHOD(Storage, "an exchange that fails midway puts back what it had moved") {
  const Columns keys = {column("a", "int"), column("b", "int")};
  const hms::Table source = api.create(sample_table("default", "source", keys));
  api.create(sample_table("default", "target", keys));
  for (const std::string b : {"1", "2"}) {
    api.add(source, {"1", b});
    sandbox.write("warehouse/source/a=1/b=" + b + "/data");
  }
  server.on_storage([](std::string_view action, const std::string& path) {
    return action != "move" || !path.ends_with("b=2");
  });
  CHECK(FAILURE(api.get(&Api::exchange_partitions, {{"a", "1"}}, "default", "source", "default",
                        "target")) != "none");
  CHECK(api.partition_names(source).size() == 2);
  CHECK(sandbox.files("warehouse/source").size() == 2);
}

TEST_CASE_METHOD(Storage,
                 "what cannot be moved to the trash is not deleted, and an undrop finds it") {
  server.on_storage([](std::string_view action, const std::string&) { return action != "move"; });
  api.drop(table);
  CHECK(sandbox.files("warehouse") == Strings{"t/data"});
  CHECK(run_skep(sandbox, {"undrop", "default.t", "--store", sandbox.store()}).status == 0);
  CHECK(api.table("default", "t") == table);
}

TEST_CASE_METHOD(Storage, "a slow move holds up nobody else, and recovery leaves it alone") {
  StalledMove rename(server, [&](Api& other) { other.rename(table, "default", "u"); });
  const Server second(sandbox);  // It recovers as it starts.
  CHECK(api.table("default", "t") == table);
  CHECK(FAILURE(api.create(sample_table("default", "unrelated"))) == "none");
  CHECK(rename.release() == "none");
  CHECK(sandbox.files("warehouse") == Strings{"u/data"});
  CHECK_THAT(second.errors(), !ContainsSubstring("interrupted"));
}

TEST_CASE_METHOD(Storage, "a rename that loses its new name meanwhile moves the directory back") {
  StalledMove rename(server, [&](Api& other) { other.rename(table, "default", "u"); });
  api.create(at(sample_table("default", "u"), sandbox.location("elsewhere")));
  CHECK(rename.release() == "InvalidOperation: new table default.u already exists");
  CHECK(sandbox.files("warehouse") == Strings{"t/data"});
}

TEST_CASE_METHOD(Storage, "a path that a drop is still clearing is reused only afterwards") {
  StalledMove drop(server, [&](Api& other) { other.drop(table); });
  auto created =
      std::async(std::launch::async, [&] { return api.create(sample_table("default", "t")); });
  CHECK(created.wait_for(std::chrono::milliseconds(100)) == std::future_status::timeout);
  CHECK(drop.release() == "none");
  CHECK_FALSE(created.get().parameters.contains("numFiles"));
  CHECK(std::filesystem::is_empty(sandbox.path("warehouse/t")));
}

TEST_CASE_METHOD(Storage, "a server that starts settles the moves of one that died") {
  const auto abandon = [&](const std::function<void(catalog::Moves&, store::Transaction&)>& add) {
    catalog::Moves moves(server.context());
    server.context().store.write([&](store::Transaction& transaction) { add(moves, transaction); });
  };
  sandbox.write("dropped/data");
  abandon([&](auto& moves, auto& transaction) {
    moves.add_decided(transaction, directory("dropped"), sandbox.location("trashed"));
  });
  abandon([&](auto& moves, auto& transaction) {
    moves.add_tentative(transaction, directory("warehouse/t"), directory("warehouse/u"));
  });
  SECTION("before the directory moved") {}
  SECTION("after it moved") {
    std::filesystem::rename(sandbox.path("warehouse/t"), sandbox.path("warehouse/u"));
  }
  SECTION("after it moved, and something made the old one again") {
    std::filesystem::rename(sandbox.path("warehouse/t"), sandbox.path("warehouse/u"));
    std::filesystem::create_directories(sandbox.path("warehouse/t/p=1"));
  }
  const Server next(sandbox);
  CHECK(sandbox.files("warehouse") == Strings{"t/data"});
  CHECK(sandbox.has("trashed/data"));
  CHECK(FAILURE(api.rename(table, "default", "u")) == "none");
}

}  // namespace skep::test
