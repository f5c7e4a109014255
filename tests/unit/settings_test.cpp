#include "base/settings.h"

#include "support/api.h"

namespace skep::test {
namespace {

using namespace std::chrono_literals;

Settings with(const std::string& key, const std::string& value) {
  return Settings::from({{key, value, "test"}});
}

Settings from_file(const Sandbox& sandbox, const std::string& contents) {
  sandbox.write("hive-site.xml", contents);
  return Settings::from(read_site_file(sandbox.path("hive-site.xml")));
}

}  // namespace

TEST_CASE("settings take both of Hive's spellings, and the last one wins") {
  CHECK(with("metastore.thrift.port", "1").port.number == 1);
  CHECK(with("metastore.warehouse.dir", "/w").warehouse == "/w");
  CHECK(Settings::from({{"metastore.txn.timeout", "1"}, {"hive.txn.timeout", "2"}}).lock_timeout ==
        2s);
  CHECK(with("hive.metastore.port", "").port.number == 9083);
  CHECK(with("hive.exec.parallel", "whatever").host == "127.0.0.1");
}

TEST_CASE("settings have types") {
  CHECK(with("skep.trash.retention", "2 Hours").trash_retention == 2h);
  CHECK(with("skep.cache.size", "64mb").cache_size.count == 67'108'864);
  CHECK(with("hive.users.in.admin.role", " a, b,").admin_users == Strings{"a", "b"});
  CHECK(FAILURE(with("hive.metastore.port", "70000")) ==
        "test: hive.metastore.port is '70000', expected a port from 0 to 65535");
  CHECK_THAT(FAILURE(with("skep.cache.size", "99999999999999GB")),
             ContainsSubstring("expected a size"));
  CHECK_THAT(FAILURE(with("hive.txn.timeout", "-1")), ContainsSubstring("expected a time"));
  CHECK(FAILURE(with("skep.cahce.size", "0")) == "test: there is no setting skep.cahce.size");
}

TEST_CASE("a key that asks for protection is refused, not ignored") {
  for (const auto& [key, value] :
       Parameters{{"hive.metastore.authentication", "JWT, custom"},
                  {"metastore.authentication", "LDAP"},
                  {"hive.metastore.pre.event.listeners", "AuthorizationPreEventListener"}}) {
    CHECK_THAT(FAILURE(with(key, value)), StartsWith("test: " + key + " asks for "));
  }
  CHECK_NOTHROW(Settings::from(
      {{"metastore.authentication", "LDAP"}, {"hive.metastore.authentication", "kerberos, JWT"}}));
  CHECK_THAT(FAILURE(with("metastore.use.ssl", "true")),
             EndsWith("must be spelled hive.metastore.use.SSL"));
}

TEST_CASE("a site file reads the same however it was saved") {
  const Sandbox sandbox;
  const std::string plain =
      "<configuration><property><name>hive.metastore.port</name><value>7</value></property></"
      "configuration>";
  std::string wide = "\xFF\xFE";
  for (const char character : plain) wide += {character, '\0'};
  const std::string by_hand =
      "\r\n<?xml version='1.0'?>\r\n<?xml-stylesheet href='c.xsl'?><!-- c -->\r\n<configuration>"
      "<property>\r\n<value>\r\n 7\r\n</value><name> hive.metastore.port </name>"
      "<final>true</final></property></configuration>";
  const std::string attributes =
      "<configuration><property name='hive.metastore.port' value='7'/></configuration>";
  const std::string in_pieces =
      "<configuration><property><name>hive.metastore.port</name>"
      "<value><!-- 8 --><![CDATA[7]]></value></property></configuration>";
  for (const std::string& contents :
       {plain, "\xEF\xBB\xBF" + plain, wide, by_hand, attributes, in_pieces}) {
    CHECK(from_file(sandbox, contents).port.number == 7);
  }
  CHECK_THAT(FAILURE(from_file(sandbox, plain.substr(0, 40))),
             ContainsSubstring("hive-site.xml: "));
  CHECK_THAT(FAILURE(from_file(sandbox, "<html/>")), EndsWith("has no <configuration> element"));
}

TEST_CASE("a site file may include others and use variables") {
  const Sandbox sandbox;
  sandbox.write("more.xml", "<configuration><property name='base' value='/data'/></configuration>");
  const auto warehouse = [&](const std::string& value, const std::string& included = "more.xml") {
    return from_file(sandbox, "<configuration><xi:include href='" + included +
                                  "'/><property name='metastore.warehouse.dir' value='" + value +
                                  "'/></configuration>")
        .warehouse;
  };
  CHECK(warehouse("${base}/${env.SKEP_UNSET:-w}") == "/data/w");
  CHECK_THAT(FAILURE(warehouse("${env.SKEP_UNSET}/w")),
             EndsWith("uses ${env.SKEP_UNSET}, which has no value"));
  CHECK_THAT(FAILURE(warehouse("${metastore.warehouse.dir}")), EndsWith("refer to each other"));
  CHECK_THAT(FAILURE(warehouse("/w", "hive-site.xml")), EndsWith("nested too deeply"));
  CHECK_THAT(FAILURE(warehouse("/w", "missing.xml")), ContainsSubstring("missing.xml"));
}

}  // namespace skep::test
