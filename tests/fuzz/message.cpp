// An input is all that a client sends on one connection, to a server that asks for no login.

#include <absl/strings/match.h>

#include "conversation.h"
#include "rpc/method_table.h"
#include "server/compact.h"
#include "support/filled_request.h"

namespace skep::test {
namespace {

struct Served {
  Served() { fill(metastore); }

  Scratch scratch;
  server::Metastore metastore{scratch.settings(), sql::IfMissing::kCreate};
  server::Gate gate{metastore};
};

std::string compact(std::string binary) {
  const auto source = std::make_shared<server::Source>();
  const auto sink = std::make_shared<server::Sink>();
  source->open([&] { return std::string_view(binary); });
  server::binary_to_compact(source, sink);
  return std::string(sink->next_piece());
}

}  // namespace

void fuzz(std::string_view input) {
  // A new catalog for each input would take most of the time; with none, the table is soon dropped.
  constexpr int kInputsForEachCatalog = 50;
  static std::optional<Served> served;
  static int inputs = 0;
  if (inputs++ % kInputsForEachCatalog == 0) served.emplace();
  const std::string answer = answer_to(served->gate, input);
  constexpr std::string_view kInternal = "Internal error processing";
  ensure(!absl::StrContains(answer, kInternal) || absl::StrContains(input, kInternal),
         "every refusal names its cause");
}

Strings seeds() {
  const RequestFiller filler;
  Filling filling = aimed_at("db", "t");
  filling.strings["filter"] = "day > 'a'";
  filling.strings["partition_name"] = filling.strings["names"] = filling.strings["partName"] =
      "day=x";
  filling.strings["type"] = "string";
  Strings all;
  for (const auto& [name, method] : rpc::method_table()) {
    if (filler.knows(name)) all.push_back(filler.request(std::string(name), filling));
  }
  for (const char* name : {"get_table", "alter_table_req"}) {
    const std::string call = filler.request(name, filling);
    all.insert(all.end(), {call + call, framed(call), compact(call), framed(compact(call)),
                           posted(call, "x-actor-username: etl")});
  }
  return all;
}

}  // namespace skep::test
