#include <absl/strings/match.h>
#include <absl/strings/str_split.h>

#include <absl/strings/str_cat.h>
#include "site.h"

namespace skep::test {
namespace {

Strings audit_lines(const Server& server) {
  Strings lines = absl::StrSplit(server.errors(), '\n');
  std::erase_if(lines, [](const std::string& line) { return !absl::StrContains(line, " audit "); });
  for (std::string& line : lines) line.erase(0, line.find(" audit ") + 7);
  return lines;
}

}  // namespace

TEST_CASE("each change is logged with who, from where and what, and no read is") {
  Site site;
  const auto before = std::ssize(audit_lines(site.server));
  site.other.table("db", "t");
  CHECK_THAT(FAILURE(site.other.drop(site.table)), denied());
  CHECK_THAT(FAILURE(site.owner.add(site.table, {"1"})), StartsWith("AlreadyExists"));
  site.owner.rename(site.table, "db", "u");
  site.owner.grant_privileges(privilege("DROP", "u", "other"));
  hms::HeartbeatRequest beat;
  beat.__set_txnid(open_txn(site.owner));
  site.owner.heartbeat(beat);

  const Strings lines = audit_lines(site.server);
  const auto by = [](const std::string& user, const std::string& rest) {
    return absl::StrCat("user=", user, " login=", user, " address=127.0.0.1 call=", rest);
  };
  CHECK(
      Strings(lines.begin() + before, lines.end()) ==
      Strings{
          by("other", R"(drop_table_with_environment_context object="table db.t" outcome=refused)"),
          by("owner", R"(add_partition object="table db.t partition [1]" outcome=failed)"),
          by("owner", R"(alter_table object="table db.t to db.u" outcome=done)"),
          by("owner", R"(grant_privileges object="grant DROP on db.u to other" outcome=done)"),
          by("owner", R"(open_txns object="new transactions" outcome=done)")});
}

TEST_CASE("the audit log can be turned off") {
  const Site site({"skep.audit.enabled=false"});
  CHECK(audit_lines(site.server).empty());
}

}  // namespace skep::test
