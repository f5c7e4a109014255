"""Every expression that Skep would send to Spark must give there what it gives in Skep.

It tries many functions on all the types, or pairs of types, over values at their edges.
"""

import itertools
import re
from pathlib import Path

VALUES = {
    "tinyint": ["0", "1", "-1", "127", "-128", "7"],
    "int": ["0", "3", "-7", "2147483647", "-2147483648", "16777217"],
    "bigint": ["0", "1", "-3", "9223372036854775807", "-9223372036854775808", "9007199254740993"],
    "decimal(10,2)": ["0", "1.5", "-2.5", "99999999.99", "0.05", "3"],
    "decimal(38,10)": ["0", "1.5", "-0.0000000005", "9" * 27, "12345.6789", "3"],
    "float": ["0", "1.1", "-2.5", "3e38", "16777216", "NaN"],
    "double": ["-0.0", "1.005", "-2.5", "1e300", "1e-7", "NaN"],
    "string": ["", " 12 ", "a.b,ß", "-1.9", "99999999999", "Ab\\ncİ\\t"],
    "varchar(4)": ["", "a", "1e2", "12", "a ", "+5"],
    "char(3)": ["", "a", "abc", " a", "12", "b"],
    "boolean": ["true", "false", "true", "false", "true", "false"],
    "date": ["1970-01-01", "2024-02-29", "2021-01-03", "1900-01-31", "9000-12-31", "2024-03-15"],
    "timestamp": [
        "1970-01-01 00:00:00",
        "2024-02-29 23:59:59.999999",
        "1969-12-31 23:59:58.5",
        "2024-01-31 12:00:00",
        "9000-12-31 01:02:03",
        "2024-03-15 00:00:00",
    ],
}
NAMES = [re.sub(r"\W", "_", name) + "_" for name in VALUES]
FUNCTIONS = """abs floor ceil round negative upper lower length trim ltrim rtrim md5 sha1 reverse
year quarter month day dayofweek weekofyear hour minute second to_date array isnull"""
OF_ONE = [f"{name}({{}})" for name in FUNCTIONS.split()]
OF_ONE += [f"CAST({{}} AS {name})" for name in (*VALUES, "smallint", "decimal(3,1)")]
OF_ONE += """~{}; round({}, 1); round({}, 5); {} DIV 2; {} / 3; 10 / {}; {} * 1.50; {} % 2; {} / 7L
{} = '12'; {} = 'a'; {} < '2024-02-29'; {} >= '2024-01-31 12:00:00'; {} = 1.5; {} > 1e0; {} = 300
{} IN (1, 3); {} IN (1.5, NULL); {} IN ('a', '2024-02-29'); {} NOT BETWEEN 0 AND 3; {} <=> NULL
substr({}, 2); substr({}, 0, 2); substr({}, 3, 0); {} LIKE '_b%'; {} RLIKE '^a|2'; split({}, '[.,]')
split({}, ' '); replace({}, 'a', ''); date_add({}, -40); {} + INTERVAL '1' MONTH; {} + NULL
{} = 1.1D; {} > 1.005D; {} = 0.05D; {} <= CAST(1.005 AS FLOAT); {} = CAST(16777216 AS FLOAT)
{} IN (1.1D, 0.05D); {} BETWEEN 0.05D AND 1.1D; CASE {} WHEN 1.1D THEN 1 END; {} = 16777217
{} - INTERVAL '36' HOUR; nvl({}, 0); nvl({}, 'x'); array(1, 2)[{}]""".replace("\n", "; ").split(
    "; "
)
OF_TWO = [f"{{}} {operator} {{}}" for operator in ("+", "*", "/", "%", "&", "=", "<")]
OF_TWO += [f"{name}({{}}, {{}})" for name in ("coalesce", "concat", "instr", "datediff")]
OF_TWO += ["concat_ws('-', {}, {})", "{} IN ({})", "CASE {} WHEN {} THEN 1 END"]
AGGREGATES = [f"{name}({{}})" for name in ("sum", "avg", "min", "max")]
AGGREGATES += ["count(DISTINCT {})", "avg(DISTINCT {})"]
# What a text file may hold. Each is read as every one of TEXT_TYPES.
SPELLINGS = r"""|.|-.|+|-|.5|-.5|5.|+3|-0|007| 5|5 |5.7|5.x|1.2.3|1e2|1E+2|1e|1d|1.5f|0x10
1e400|1e-40|0x1p3|NaN|nan|Infinity|-Infinity|inf|127|128|-129|32768|2147483648
9223372036854775808|999.995|0.005
1,5|٣|TRUE|false|t|1|yes| true|NULL|null|\N|\\N|a\nb|a\|ñ😀 abc|ab  |2020-1-1|2020-02-30|SGk=|SGk
2020-01-01 10:00:00|2020-01-01T01:00:00|0.1234567890123456789012345678901234567890123|16777217"""
SPELLINGS = re.split(r"[|\n]", SPELLINGS)
SPELLINGS += ["\t7\t", "1\x022", "\x02", "a\x031\x02a\x032\x02b\x02\\N\x033", "1\x02x\x023", "1;2"]
TEXT_TYPES = [*VALUES, "smallint", "binary", "array<int>", "array<string>", "map<string,int>"]
TEXT_TYPES += ["struct<a:int,b:string>"]
TEXT_FORMATS = [
    "",
    r"FIELDS TERMINATED BY '\001' ESCAPED BY '\\'",
    "COLLECTION ITEMS TERMINATED BY ';'",
]
OF_COLLECTIONS = """size(ma); size(ar); map_keys(ma); map_values(ma); size(map_keys(ma)); ma['k']
ar[0]; size(map_values(ma)); map_keys(ma)[0]; map_keys(ma) IS NULL; size(ma['x']); ar[-1]
array(ar); sr.a; named_struct('a', ar); ma[st]; size(split(st, 'a'))""".replace("\n", "; ").split(
    "; "
)
BATCH = 150


def create(local):
    columns = ", ".join(f"{name} {kind}" for name, kind in zip(NAMES, VALUES, strict=True))
    rows = [[f"'{value}'" for value in row] for row in zip(*VALUES.values(), strict=True)]
    rows.append(["NULL"] * len(NAMES))
    tuples = ", ".join(f"({number}, {', '.join(row)})" for number, row in enumerate(rows))
    local.rows(f"CREATE TABLE edges (id INT, {columns}) STORED AS ORC")
    local.rows(f"INSERT INTO edges VALUES {tuples}")


def sent(runner, expressions, rest):
    """Those that would run on Spark."""
    script = "SET hive.execution.engine=spark; SET hive.cli.errors.ignore=true;"
    script += "".join(f"EXPLAIN SELECT {one} {rest}; SELECT '#end';" for one in expressions)
    plans = runner.run(script).stdout.split("#end\n")[:-1]
    return [one for one, plan in zip(expressions, plans, strict=True) if "Runs on Spark" in plan]


def compare(checks, runner, local, expressions, rest):
    chosen = sent(runner, expressions, rest)
    checks.equal(f"many are sent, {rest}", len(chosen) > len(expressions) / 10, True)
    for batch in itertools.batched(chosen, BATCH, strict=False):
        items = ", '#', ".join(batch)
        query = f"SET hive.cli.print.header=false; SELECT {items}, '#' {rest}"
        result = runner.run("SET hive.execution.engine=spark;" + query)
        is_spark = result.returncode == 0 and "locally" not in result.stderr
        checks.equal(f"Spark runs {batch[0]} and more: {result.stderr}", is_spark, True)
        theirs, ours = (text.split("\t#") for text in (result.stdout, local.rows(query)))
        for index, expression in enumerate(batch if is_spark else ()):
            pairs = zip(theirs[index :: len(batch)], ours[index :: len(batch)], strict=True)
            differing = [(row, *pair) for row, pair in enumerate(pairs) if pair[0] != pair[1]]
            checks.equal(f"{expression}, as (row, Spark's, Skep's)", differing[:3], [])


def check_text(checks, runner, local, directory: Path):
    directory.mkdir()
    lines = ("\x01".join([str(n), *[text] * len(TEXT_TYPES)]) for n, text in enumerate(SPELLINGS))
    (directory / "rows").write_text("\n".join(lines) + "\n999\n")
    columns = {re.sub(r"\W", "_", kind) + "_": kind for kind in TEXT_TYPES}
    declared = ", ".join(f"{name} {kind}" for name, kind in columns.items())
    casts = [f"CAST({text} AS {kind})" for text in ("string_", "varchar_4__") for kind in VALUES]
    for number, delimiters in enumerate(TEXT_FORMATS):
        local.rows(f"""CREATE EXTERNAL TABLE text{number} (id INT, {declared})
        ROW FORMAT DELIMITED {delimiters} LOCATION '{directory}'""")
        compare(checks, runner, local, [*columns, *casts], f"FROM text{number} ORDER BY id")


def check(checks, runner, local):
    compare(checks, runner, local, OF_COLLECTIONS, "FROM every_type ORDER BY id")
    create(local)
    of_one = [form.format(name) for form in OF_ONE for name in NAMES]
    compare(checks, runner, local, of_one, "FROM edges ORDER BY id")
    pairs = list(itertools.product(NAMES, repeat=2))
    of_two = [form.format(f"a.{left}", f"b.{right}") for form in OF_TWO for left, right in pairs]
    compare(checks, runner, local, of_two, "FROM edges a, edges b ORDER BY a.id, b.id")
    aggregates = [form.format(name) for form in AGGREGATES for name in NAMES]
    aggregates.append("sum(decimal_38_10__) / count(*)")
    compare(checks, runner, local, aggregates, "FROM edges GROUP BY id % 2 ORDER BY min(id)")
