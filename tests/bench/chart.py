"""Draws docs/speed.svg from the first two tables of docs/performance.md."""

from html import escape
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"
CALLS = [
    "get_partitions_by_filter, 84 match",
    "get_partition_names, all",
    "get_table",
    "get_partition",
    "get_partitions, all",
    "alter_table",
    "create_table",
    "add_partition",
    "get_database",
]
WIDTH, LABELS, BARS, ROW, TOP = 760, 250, 310, 26, 44


def figures():
    """For each call, the printed ratio to the faster metastore, and Skep's rate."""
    found, header = {}, []
    for line in (DOCS / "performance.md").read_text().splitlines():
        cells = [cell.strip() for cell in line.strip("|").split("|")]
        if "Skep" in cells:
            header = cells
        elif cells[0] in CALLS and cells[0] not in found:
            ratio = cells[-1].lstrip("*").partition("×")[0]
            found[cells[0]] = ratio, cells[header.index("Skep")]
    return found


def text(x, y, words, attributes=""):
    return f'<text x="{x:.0f}" y="{y}"{attributes}>{escape(words)}</text>'


def draw(by_call):
    rows = sorted((float(ratio), rate, call) for call, (ratio, rate) in by_call.items())[::-1]
    title = "Times the rate of the Hive Metastore: one client, SQLite, two cores"
    height = TOP + ROW * len(rows) + 8
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}"'
        ' font-family="sans-serif" font-size="13" fill="#222">'
    )
    yield f'<rect width="{WIDTH}" height="{height}" fill="#fff"/>'
    yield text(12, 24, title, ' font-weight="bold"')
    for number, (ratio, rate, call) in enumerate(rows):
        y, length = TOP + ROW * number, BARS * ratio / rows[0][0]
        yield text(LABELS - 10, y + 13, call, ' text-anchor="end"')
        yield f'<rect x="{LABELS}" y="{y}" width="{length:.1f}" height="18" fill="#d99400"/>'
        yield text(LABELS + length + 8, y + 13, f"{ratio:g}× ({rate} calls/s)")
    yield "</svg>\n"


if __name__ == "__main__":
    (DOCS / "speed.svg").write_text("\n".join(draw(figures())))
