"""Typed HiveQL expressions at random, over a small table of awkward values."""

import random
import re
from dataclasses import dataclass

ROWS = 12


def quoted(*texts):
    return [f"'{text}'" for text in texts]


def casts(type_name, *texts):
    return [f"cast('{text}' as {type_name})" for text in texts]


WORDS = quoted(
    *("", " ", "a", "ab", "Hello World", " a b ", "a,b,,c", "k:1,j:2,k:3", "aaa", "a.b.c", "b"),
    *("straße", "ΟΔΟΣ", "日本語", "É", "50%", "a_b", "Tymczak", "a\\tb", "true", "false"),
)
NUMERALS = quoted(
    *("0", "1", "-1", "12", " 12 ", "+7", "1.5", "-2.50", "1e3", ".5", "5.", "007", "300", "1d"),
    *("2147483648", "9223372036854775808", "0x1F", "NaN", "Infinity", "1,000", "ff"),
)
DAYS = ["1970-01-01", "1969-12-31", "2024-02-29", "2023-01-31", "2021-01-03", "2000-12-31"]
TIMES = [
    *("1970-01-01 00:00:00", "1969-12-31 23:59:59.5", "2024-02-29 12:34:56.789"),
    *("2023-03-31 23:59:59.999999999", "2021-11-07 01:30:00", "1999-12-31 00:00:01.000001"),
]
MOMENTS = quoted(*DAYS, *TIMES, "2024-2-9", "2023-02-30", "2024-03-15T10:20:30", "2024-13-01", "x")

# For each kind of value: its type, and its constants.
KINDS = {
    "bool": ("boolean", ["true", "false"]),
    "tiny": ("tinyint", ["0Y", "1Y", "-1Y", "7Y", "127Y", *casts("tinyint", -128)]),
    "small": ("smallint", ["0S", "2S", "-3S", "300S", "32767S", *casts("smallint", -32768)]),
    "int": ("int", ["0", "1", "-1", "5", "-17", "1000", "2147483647", *casts("int", -(2**31))]),
    "big": (
        "bigint",
        ["0L", "-1L", "3L", "1700000000L", f"{2**63 - 1}L", *casts("bigint", -(2**63))],
    ),
    "flt": ("float", casts("float", 0, 1.1, -2.5, 16777217, "1e-5", "3.4e38", 100)),
    "dbl": ("double", casts("double", 0, 0.5, -2.5, 2.675, "1e7", "1e-4", 3, "1e300", "NaN", 0.1)),
    "money": ("decimal(10,2)", casts("decimal(10,2)", 0, 1.5, -2.55, 100, 99999999.99, 0.01)),
    "wide": (
        "decimal(38,18)",
        casts("decimal(38,18)", 0, -1, "1e-18", "3.141592653589793238", "9" * 12 + ".5"),
    ),
    "word": ("string", WORDS),
    "numeral": ("string", NUMERALS),
    "moment": ("string", MOMENTS),
    "chars": ("char(5)", casts("char(5)", "", "a", "ab ", "12", "héllo")),
    "varchars": ("varchar(7)", casts("varchar(7)", "", "a", "ab ", "1.5", "Hello World")),
    "bytes": ("binary", casts("binary", "", "a", "héllo", "12")),
    "days": ("date", [f"date '{day}'" for day in DAYS]),
    "instant": ("timestamp", [f"timestamp '{time}'" for time in TIMES]),
    "few": ("int", ["0", "1", "2", "3", "-1", "-2", "7"]),
    "ints": ("array<int>", ["array(1)", "array(3, 1, 2)", "array(2, cast(NULL as int), 2)"]),
    "words": (
        "array<string>",
        ["array('')", "array('b', 'a')", "array('x', NULL)"],
    ),
    "pairs": ("map<string,int>", ["map('a', 1)", "map('b', 2, 'a', cast(NULL as int))"]),
}

# Arguments that are always constants.
CONSTANTS = {
    "places": ["0", "1", "2", "-1", "-2", "5"],
    "like": quoted("%", "a%", "%b", "%a%b%", "_", "a_b", "a\\_b", "%\\%", "", "_%_", "%l%"),
    "regexp": quoted(
        *(",", "a*", "", "\\\\s+", "(a)(b)?", "^(.)", "(.)$", "(?i)(É|H)", "([^a-z])", "(\\\\w+)"),
        *("\\\\b(.)", "([a-z&&[^b]]+)", "(\\\\p{L}{2})", "(?<=a)(.)", "(.)\\\\1", "\\\\Q.\\\\E"),
    ),
    "replacement": quoted("", "-", "<$0>", "$1$1", "\\\\$"),
    "numberformat": quoted("#,##0.00", "#.##", "000", "0.0%", "#,#", "$#.0;(#)", ".##", "#."),
    "realformat": quoted("%f", "%.2f", "%,.1f", "%10.3e", "%g", "%+08.2f", "%(.0f", "%a", "%s"),
    "intformat": quoted("%d", "%,d", "%05d", "%x", "%#o", "%-6d|", "%(d", "%S", "%b"),
    "dateformat": quoted(
        *("yyyy-MM-dd", "yy/M/d H:m:s", "EEE, d MMM yyyy", "hh:mm a", "D w u", "MMMM EEEE", "SSS"),
        *("yyyy-MM-dd HH:mm:ss", "YYYY ww", "yyyyMMdd"),
    ),
    "zone": quoted("UTC", "America/Los_Angeles", "Asia/Kolkata", "PST", "GMT+8", "nowhere"),
    "unit": quoted("MM", "YEAR", "Q", "MON", "x"),
    "weekday": quoted("MO", "sun", "Friday", "x"),
    "base": ["2", "10", "16", "36", "-10", "-16"],
    "bits": ["0", "224", "256", "384", "512", "7"],
    "charset": quoted("UTF-8", "UTF-16", "UTF-16LE", "UTF-16BE", "ISO-8859-1", "US-ASCII"),
    "months": ["interval '1-2' year to month", "interval '-1' month", "interval '4' year"],
    "span": ["interval '1 2:3:4.5' day to second", "interval '-36' hour", "interval '1' day"],
    "json": quoted(
        *('{"a":{"b":[1,2.50,"x"]},"c":null}', '[{"a":1},{"a":[2,3]}]', '{"a":1e2,"a":-0} x'),
        *('{"a":[{"b":true},{"b":[[1],[2]]}]}', '{"a":01}', '{"a":"\\\\u00e9\\\\q\\\\n"}', "7"),
    ),
    "path": quoted("$", "$.a", "$.a.b", "$.a.b[1]", "$[*].a", "$.a[*].b[0]", "$[0]", "a", "$.c"),
    "url": quoted(
        *("http://u:p@h.com:80/a/b?x=1&y=2#r", "HTTPS://h?x=", "file:///tmp/a", "ftp://[::1]:2/"),
        *("s3://b/k", "http://h:x/", "mailto:a@b?x=1", "http:a", " http://h/# ", "h.com/a"),
    ),
    "xml": quoted(
        *('<a><b c="1">2.5</b> <b>x&amp;y</b><!--z--></a>', "<a><b><![CDATA[7]]></b></a>", "<a/>"),
        '<?xml version="1.0"?><a xmlns="u"><b>-70000</b><b c="2">3e9</b></a>',
    ),
    "xpath": quoted("a/b", "//text()", "//@c", "a/node()", "sum(a/b)", "a/b[2]", "a/b > 2", "/"),
    "part": quoted("HOST", "PATH", "QUERY", "REF", "PROTOCOL", "FILE", "AUTHORITY", "USERINFO"),
}

GROUPS = {
    "whole": "tiny small int big few",
    "number": "tiny small int big few flt dbl dbl money money wide",
    "operand": "number number number number numeral",
    "text": "word word word numeral chars varchars",
    "when": "days instant moment",
    "any": "number number text text bool days instant",
    "nested": "ints words pairs",
}


def each(names, form):
    return [form.replace("@", name) for name in names.split()]


# How to make each kind of value from others. Many stand for their group: `a + b` may be any number.
FORMS = {
    "bool": [
        *each("= != < <= > >= <=>", "({operand} @ {operand})"),
        *each("= < <=>", "({text} @ {text})"),
        *each("= < >=", "({when} @ {when})"),
        *each("= >", "({any} @ {any})"),
        *each("and or", "({bool} @ {bool})"),
        *("(not {bool})", "({any} is null)", "({bool} is not true)", "cast({any} as boolean)"),
        *("({operand} between {operand} and {operand})", "({when} between {when} and {when})"),
        *("({operand} in ({operand}, {operand}))", "({text} not in ({text}, {text}))"),
        *("({any} like {like})", "({text} like {text})", "({text} rlike {regexp})"),
        *("({text} like any ({like}, {like}))", "({text} like all ({like}, {word}))"),
        *("array_contains({ints}, {few})", "array_contains({words}, {word})"),
    ],
    "tiny": ["cast({any} as tinyint)", *each("+ - * % &", "({tiny} @ {tiny})"), "(-({tiny}))"],
    "small": ["cast({any} as smallint)", "({small} * {tiny})", "(~ {small})"],
    "int": [
        *("cast({any} as int)", "size({nested})", "{ints}[{few}]", "{pairs}[{word}]"),
        *each("length char_length octet_length ascii", "@({text})"),
        *each("instr find_in_set levenshtein", "@({text}, {text})"),
        *each("hash murmur_hash", "@({text}, {whole}, {dbl})"),
        *("hash({any})", "hash({nested}, {bytes})", "hash({span}, {months})", "length({bytes})"),
        *("locate({text}, {text}, {few})", "field({any}, {any}, {any})"),
        *each("year quarter month day dayofweek weekofyear hour minute second", "@({when})"),
        *("datediff({when}, {when})", "width_bucket({number}, {dbl}, {money}, {few})"),
    ],
    "big": [
        *each("+ - * % div & | ^", "({whole} @ {whole})"),
        *each("shiftleft shiftright shiftrightunsigned", "@({whole}, {int})"),
        *each("floor ceil", "@({operand})"),
        *each("mask mask_first_n mask_show_last_n", "@({whole})"),
        *("cast({any} as bigint)", "factorial({few})", "crc32({text})"),
        *("unix_timestamp({when})", "to_unix_timestamp({moment}, {dateformat})"),
    ],
    "flt": ["cast({any} as float)", *each("+ * / %", "({flt} @ {number})")],
    "dbl": [
        *each("+ - * / %", "({operand} @ {operand})"),
        *each("abs sign negative positive round bround sqrt degrees radians", "@({operand})"),
        *each("exp ln log2 log10 sin cos tan asin acos atan cbrt", "round(@({operand}), 6)"),
        *each("round bround", "@({operand}, {places})"),
        *each("pmod greatest least nvl coalesce nullif", "@({number}, {number})"),
        *("cast({any} as double)", "round(pow({few}, {few}), 4)", "trunc({money}, {places})"),
        *("round(log({number}, {number}), 6)", "months_between({when}, {when})"),
        *("if({bool}, {number}, {number})", "case {few} when 1 then {number} else {number} end"),
    ],
    "money": ["cast({any} as decimal(10,2))", *each("+ - * / %", "({money} @ {whole})")],
    "wide": ["cast({any} as decimal(38,18))", *each("+ - * / %", "({wide} @ {money})")],
    "word": [
        *each("upper lower initcap trim ltrim rtrim reverse soundex md5 sha1", "@({text})"),
        *each("mask mask_last_n mask_show_first_n mask_hash", "@({text})"),
        *each("lpad rpad", "@({any}, {few}, {text})"),
        *each("replace translate concat concat_ws", "@({text}, {text}, {text})"),
        *each("coalesce nvl", "@({any}, {any})"),
        *("greatest({text}, {text})", "least({when}, {when})", "greatest({operand}, {number})"),
        *("cast({any} as string)", "concat({any}, {any})", "({text} || {text})", "chr({number})"),
        *("substr({any}, {few})", "substr({text}, {few}, {few})", "repeat({text}, {few})"),
        *("substring_index({text}, {text}, {few})", "concat_ws({word}, {words}, {text})"),
        *("elt({few}, {any}, {any})", "space({few})", "sha2({text}, {bits})", "base64({bytes})"),
        *("regexp_replace({text}, {regexp}, {replacement})", "regexp_extract({text}, {regexp})"),
        *("format_number({number}, {few})", "format_number({number}, {numberformat})"),
        *("printf({realformat}, {dbl})", "printf({intformat}, {whole})", "printf('%5s', {any})"),
        *("get_json_object({json}, {path})", "parse_url({url}, {part})", "{words}[{few}]"),
        *("parse_url({url}, 'QUERY', 'x')", "hex(encode({text}, {charset}))", "hex({any})"),
        *("decode({bytes}, {charset})", "hex(unhex({numeral}))", "hex(unbase64({word}))"),
        *("hex(aes_encrypt({text}, '0123456789abcdef'))", "date_format({when}, {dateformat})"),
        *("if({bool}, {any}, {any})", "case when {bool} then {any} when {bool} then {text} end"),
    ],
    "numeral": ["cast({number} as string)", "bin({whole})", "conv({numeral}, {base}, {base})"],
    "moment": [
        *("from_unixtime({int})", "from_unixtime({int}, {dateformat})", "last_day({when})"),
        *("add_months({when}, {few})", "next_day({when}, {weekday})", "trunc({when}, {unit})"),
    ],
    "chars": ["cast({any} as char(5))", "concat({chars}, {chars})", "upper({chars})"],
    "varchars": ["cast({any} as varchar(7))", "concat({chars}, {varchars})"],
    "bytes": ["cast({text} as binary)", "concat({bytes}, {bytes})"],
    "days": [
        *("cast({when} as date)", "to_date({when})", "({days} + {months})"),
        *each("date_add date_sub", "@({when}, {few})"),
    ],
    "instant": [
        *("cast({when} as timestamp)", "cast({money} as timestamp)", "cast({int} as timestamp)"),
        *("({instant} + {months})", "({instant} - {span})", "({days} + {span})"),
        *each("from_utc_timestamp to_utc_timestamp", "@({when}, {zone})"),
        *each("floor_day floor_month floor_week floor_hour", "@({instant})"),
    ],
    "ints": ["array({few}, {int})", "sort_array({ints})", "map_values({pairs})"],
    "words": ["split({text}, {regexp})", "sort_array({words})", "map_keys({pairs})"],
    "pairs": ["map('k', {int}, 'j', {few})"],
    # Only at the top.
    "other": [
        *("({instant} - {instant})", "({days} - {days})", "({span} + {span})", "(- {months})"),
        "mask({days})",
        *each("xpath xpath_string xpath_boolean xpath_short xpath_double", "@({xml}, {xpath})"),
        *("array({any}, {any})", "named_struct('a', {any}, 'b', {nested})", "struct({any}).col1"),
        *("map('k', {any})", "str_to_map({text})", "str_to_map({text}, {regexp}, {regexp})"),
    ],
}


@dataclass(frozen=True)
class Expression:
    text: str
    parts: tuple = ()

    def with_parts(self):
        for part in self.parts:
            yield from part.with_parts()
        yield self


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def table(self):
        """Two columns of each kind: the name, the type and each row's value."""
        for kind, (type_name, constants) in KINDS.items():
            null = f"if(false, {constants[0]}, NULL)"
            for name in (f"{kind}1", f"{kind}2"):
                values = self.random.sample([*constants, null] * ROWS, ROWS)
                yield name, type_name, values

    def expression(self):
        forms = [form for kind in FORMS.values() for form in kind]
        return self.filled(self.random.choice(forms), depth=self.random.choice([0, 0, 1, 2]))

    def filled(self, form, depth):
        parts = []

        def fill(match):
            parts.append(self.of_kind(match[1], depth))
            return parts[-1].text

        return Expression(re.sub(r"\{(\w+)\}", fill, form), tuple(parts))

    def of_kind(self, kind, depth):
        while kind in GROUPS:
            kind = self.random.choice(GROUPS[kind].split())
        if kind in CONSTANTS:
            return Expression(self.random.choice(CONSTANTS[kind]))
        if depth > 0 and kind in FORMS and self.random.random() < 0.6:
            return self.filled(self.random.choice(FORMS[kind]), depth - 1)
        # Hive types arithmetic on a constant decimal by its digits, and on a column as declared.
        if self.random.random() < 0.75 or kind in ("money", "wide"):
            return Expression(f"{kind}{self.random.choice('12')}")
        return Expression(self.random.choice(KINDS[kind][1]))
