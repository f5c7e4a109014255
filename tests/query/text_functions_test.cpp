#include <absl/strings/str_cat.h>

#include <catch2/catch_test_macros.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>

#include "runner.h"
#include "value_cases.h"

namespace skep::test {
namespace {

using Catch::Matchers::ContainsSubstring;

TEST_CASE("Strings are cut and searched as in Java") {
  check_values({
      {"substr('hello', 0, 2), substr('hello', -2147483647 - 1)", "he\t"},
      {"substr('a😀b', 2, 2), substr('a😀b', 2, 1)", "😀\t?"},
      {"substring_index('a::b::c', '::', -1), substring_index('', NULL, 1)", ":c\t"},
      {"locate('b', 'éb', 2), locate('a', 'a', NULL), instr('😀b', 'b')", "2\t0\t2"},
      {"reverse('aé😀'), translate('héé', 'éhé', 'eü')", "😀éa\tüee"},
      {"concat_ws('-', array('a'), NULL, array(cast('b' as char(2))))", "a-b "},
      {"concat(cast('a' as char(2)), cast('b' as char(2)))", "ab  "},
      {"field(1, 1L, 1), field(1.50BD, 2.5BD, 1.5BD), field(NULL, NULL)", "2\t2\t0"},
      {"soundex('Ashcraft'), soundex('é'), soundex('1')", "A261\tNULL\t"},
      {"chr(233), chr(-1), ascii('é')", "é\t\t-61"},
  });
}

TEST_CASE("Regular expressions mean what they do in Java") {
  check_values({
      {R"('É' rlike '(?i)é', 'É' rlike '(?iu)é', 'A' rlike '(?i:[a-c])')", "false\ttrue\ttrue"},
      {R"('a\rb' rlike 'a.b', 'a\rb' rlike '(?s)a.b', 'a\r\n' rlike 'a$')", "false\ttrue\ttrue"},
      {R"(replace(regexp_replace('a\nb', '(?m)^|$', '!'), '\n', '/'))", "!a!/!b!"},
      {R"(regexp_replace('abcd', '[a-d&&[^bc]]', ''))", "bc"},
      {R"(regexp_replace('éa b', '\\b', '|'))", "|éa| |b|"},
      {R"(regexp_replace('ab', '(?<x>a)(z)?', '${x}$2$11'))", "aa1b"},
      {R"(regexp_extract('a.b', '\\Q.\\E(?x) (b) # c'), regexp_extract('a', '(b)?a'))", "b\tNULL"},
      {R"('😀' rlike '^\\ud83d\\ude00$', 'é' rlike '\\p{IsLatin}', 'a' rlike '')",
       "true\ttrue\tfalse"},
      {"repeat('ab', 50000) rlike '^(a|b)*$'", "true"},
      {"str_to_map('a:1,b:2:3,a:4,,'), str_to_map(cast(NULL as string))",
       "{\"a\":\"4\",\"b\":\"2:3\"}\t{}"},
  });
}

TEST_CASE("Numbers are formatted as in Java") {
  check_values({
      {"format_number(0.15D, 1), format_number(0.25D, 1), format_number(0.45D, 1)",
       "0.1\t0.2\t0.5"},
      {"format_number(999.995BD, 2), format_number(-0.4D, 0)", "1,000.00\t-0"},
      {"format_number(-0.126D, '0.#%;(0.#)'), format_number(0.5D, '#.##')", "(12.6)\t0.5"},
      {"printf('%2$s %<S %1$05d %3$x %%', -12, 'a', -1Y)", "a A -0012 ff %"},
      {"printf('%.1e|%g|%-6.1f|%s', 99.9D, 0.5D, 0.25D, NULL)", "1.0e+02|0.500000|0.3   |null"},
  });
}

TEST_CASE("JSON, XML and addresses are read as Hive reads them") {
  check_values({
      {R"(get_json_object('{"a":1,"b":2,"a":[3e0]} x', '$'))", R"({"a":[3.0],"b":2})"},
      {R"(get_json_object('{"a":123456789012345678901234}', '$.a'))", "123456789012345678901234"},
      {R"(get_json_object('{"a":["\\u00e9\\q\t"]}', '$.a'))", R"(["éq\t"])"},
      {R"(get_json_object('{"a":01}', '$.a'), get_json_object('[1]', '$.a'))", "NULL\tNULL"},
      {R"(json_tuple('{"a":{"b":1},"c":"d"}', 'a', 'c', 'e'))", "{\"b\":1}\td\tNULL"},
      {"xpath('<a><b c=\"1\">x</b><b>y</b></a>', '//b | //@c | //text()')", R"(["1","x","y"])"},
      {"xpath_int('<a>2.9</a>', 'a'), xpath_double('<a/>', 'b')", "2\tNaN"},
      {"json_tuple('not JSON', 'a')", "NULL"},
      {"parse_url_tuple('http://u@[::1]:80/p?k=v', 'HOST', 'FILE', 'QUERY:k', 'REF')",
       "[::1]\t/p?k=v\tv\tNULL"},
      {"parse_url('s3://b/k', 'HOST'), parse_url('http://h:x/', 'HOST')", "NULL\tNULL"},
  });
}

TEST_CASE("Values are encoded, hashed and masked") {
  check_values({
      {"base64(aes_encrypt('ABC', '1234567890123456'))", "y6Ss+zCYObpCbgfWfyNWTw=="},
      {"aes_decrypt(aes_encrypt('é', repeat('k', 32)), repeat('k', 32)), aes_encrypt('a', 'k')",
       "é\tNULL"},
      {"hex(encode('é', 'UTF-16')), decode(unhex('00E9'), 'UTF-16')", "FEFF00E9\té"},
      {"unbase64('Y W!Jj=ignored')", "abc"},
      {"hash(1.50BD), hash(cast('a' as varchar(2))), hash(1, map(2, 3))", "466\t128\t32"},
      {"mask_show_last_n('Ab-1234', 2), mask_first_n(-98765, 2), mask('aB', '*', -1)",
       "Xx-nn34\t-11765\ta*"},
      {"length(uuid()), uuid() = uuid()", "36\tfalse"},
  });
}

TEST_CASE("What a string function cannot do is named") {
  Runner runner;
  for (const auto& [expression, reason] : ValueCases{
           {"'a' rlike '(*FAIL)'", "nothing to repeat"},
           {"'a' rlike 'a{'", "count of repeats"},
           {"'a' rlike '[^a[b]]'", "not supported"},
           {"regexp_extract('a', 'a', 1)", "no group 1"},
           {"regexp_replace('a', 'a', '$')", "names no group"},
           {"repeat('ab', 2000000000)", "MiB"},
           {"lpad('a', -1, 'b')", "length of -1"},
           {"printf('%d', 'a')", "type string"},
           {"xpath('<!DOCTYPE a><a/>', 'a')", "DOCTYPE"},
           {"xpath('<a>', 'a')", "cannot read its XML"},
           {"printf('%s')", "no argument"},
           {"format_number(1, '0E0')", "0E0"},
           {"encode('é', 'US-ASCII')", "not in US-ASCII"},
           {"encode('a', 'KOI8-R')", "KOI8-R"},
           {"get_json_object(repeat('[', 100000), '$')", "nested"},
       }) {
    CAPTURE(expression);
    CHECK_THAT(runner.error(absl::StrCat("SELECT ", expression)), ContainsSubstring(reason));
  }
}

TEST_CASE("LIKE agrees with a regular expression, whether or not its pattern is constant") {
  Runner runner;
  runner.run(R"(
      CREATE TABLE bits AS SELECT explode(array('', 'a', 'é', '%', '_')) AS s;
      CREATE TABLE texts AS SELECT concat(a.s, b.s, c.s) AS s FROM bits a, bits b, bits c)");
  CHECK(runner.run(R"(
      SELECT count(*), count(if((t.s LIKE p.s) = (t.s RLIKE
          concat('^', replace(replace(p.s, '_', '.'), '%', '.*'), '$')), 1, NULL))
      FROM texts t, texts p)") == Strings{"15625\t15625"});
  CHECK(runner.run("SELECT count(*) FROM texts WHERE (s LIKE 'a%é%') = (s RLIKE '^a.*é')") ==
        Strings{"125"});
}

TEST_CASE("Bytes that are not UTF-8 do not stop a string function") {
  Runner runner;
  runner.run("CREATE TABLE t (s string)");
  runner.sandbox.write("warehouse/t/rows", "a\377\303b\n");
  CHECK(runner.run("SELECT length(s), hex(upper(s)), hex(substr(s, 2, 1)), s LIKE 'a%b', "
                   "s RLIKE '^a..b$', size(split(s, '')), hex(reverse(s)), soundex(s) FROM t") ==
        Strings{"4\t41EFBFBDEFBFBD42\tEFBFBD\ttrue\ttrue\t5\t62C3FF61\tA100"});
}

}  // namespace
}  // namespace skep::test
