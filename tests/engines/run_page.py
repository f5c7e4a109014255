"""Uses the web page of a fresh Skep in headless Chromium, through ChromeDriver."""

import argparse
import base64
import contextlib
import json
import os
import shutil
import sys
import tempfile
import time
import urllib.error
import urllib.request
from pathlib import Path

from hive_metastore import ttypes
from pyiceberg.catalog.hive import _HiveClient

from checks import Checks
from peers.processes import enter_private_network, free_port, serving
from peers.skep import skep_server

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"
MARKED_NAME = "<b>&x#y"
TAB, ENTER = "\ue004", "\ue007"
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
]
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def program(name):
    return shutil.which(name) or sys.exit(f"{name} is not on the PATH")


def send(url, body=None, method=None):
    data = None if body is None else json.dumps(body).encode()
    try:
        with DIRECT.open(urllib.request.Request(url, data, method=method), timeout=120) as reply:
            return json.load(reply)["value"]
    except urllib.error.HTTPError as error:
        raise RuntimeError(error.read().decode()[:500]) from None


def driver_answers(port):
    with contextlib.suppress(OSError):
        return send(f"http://127.0.0.1:{port}/status")["ready"]


class Page:
    def __init__(self, session, origin, checks):
        self.session, self.origin, self.checks = session, origin, checks

    def post(self, command, **body):
        return send(f"{self.session}/{command}", body)

    def run(self, script, *arguments):
        return self.post("execute/sync", script=script, args=arguments)

    def open(self, fragment):
        """Afresh, as someone does who was sent the link."""
        self.post("url", url="about:blank")
        self.post("url", url=f"{self.origin}/{fragment}")
        self.settle(lambda: self.run("return document.querySelector('main').ariaBusy"), "false")

    def click(self, text):
        self.settle(lambda: any(text in link for link in self.texts("a")), True)
        (element,) = self.post("element", using="partial link text", value=text).values()
        self.post(f"element/{element}/click")

    def press(self, keys):
        strokes = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        self.post("actions", actions=[{"type": "key", "id": "keyboard", "actions": strokes}])

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)"
        return self.run(script, selector)

    def settle(self, look, expected):
        deadline = time.monotonic() + 30
        while (actual := look()) != expected and time.monotonic() < deadline:
            time.sleep(0.02)
        return actual

    def shows(self, what, selector, expected):
        self.checks.equal(what, self.settle(lambda: self.texts(selector), expected), expected)

    def emulate(self, width, scheme):
        metrics = {"width": width, "height": 760, "deviceScaleFactor": 1, "mobile": False}
        media = {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        self.post("goog/cdp/execute", cmd="Emulation.setDeviceMetricsOverride", params=metrics)
        self.post("goog/cdp/execute", cmd="Emulation.setEmulatedMedia", params=media)


@contextlib.contextmanager
def browser(directory):
    """Yields the address of a WebDriver session."""
    port = free_port()
    flags = [*FLAGS, f"--user-data-dir={directory}/profile"]
    if os.geteuid() == 0:
        flags.append("--no-sandbox")
    wanted = {
        "goog:chromeOptions": {"binary": program("chromium"), "args": flags},
        "goog:loggingPrefs": {"browser": "ALL", "performance": "ALL"},
    }
    with serving([program("chromedriver"), f"--port={port}"], port, directory, driver_answers):
        sessions = f"http://127.0.0.1:{port}/session"
        started = send(sessions, {"capabilities": {"alwaysMatch": wanted}})
        session = f"{sessions}/{started['sessionId']}"
        try:
            yield session
        finally:
            send(session, method="DELETE")


def table(database, name, columns=(("id", "bigint"),), keys=(), parameters=None):
    storage = ttypes.StorageDescriptor(
        cols=[ttypes.FieldSchema(*column) for column in columns],
        serdeInfo=ttypes.SerDeInfo(parameters={"ssl.keystore.password": "hunter2"}),
    )
    return ttypes.Table(
        name,
        database,
        owner="etl",
        sd=storage,
        partitionKeys=[ttypes.FieldSchema(key, "string") for key in keys],
        parameters=parameters or {},
        tableType="MANAGED_TABLE",
    )


def fill(client):
    client.set_ugi("etl", [])
    client.create_database(ttypes.Database("sales", "Orders and returns"))
    columns = [("id", "bigint", "From the shop"), ("total", "decimal(12,2)", "With tax")]
    client.create_table(table("sales", "orders", columns, ["batch"], {"comment": "One per order"}))
    storage = client.get_table("sales", "orders").sd
    storage.location = None
    figures = {"numRows": "48210", "totalSize": "7340032"}
    client.add_partitions(
        [
            ttypes.Partition([str(batch)], "sales", "orders", sd=storage, parameters=figures)
            for batch in range(100, 220)
        ]
    )
    marked = {"comment": MARKUP, MARKUP: MARKUP, "url": "postgresql://ann:hunter2@db/shop"}
    client.create_table(table("sales", MARKED_NAME, [("id", "int", MARKUP)], parameters=marked))
    client.create_table(table("default", "reorders"))
    client.create_table(table("sales", "drafts"))
    client.drop_table("sales", "drafts", True)
    component = ttypes.LockComponent(
        ttypes.LockType.EXCLUSIVE, ttypes.LockLevel.TABLE, "sales", "orders"
    )
    request = ttypes.LockRequest([component], user="etl", hostname=MARKUP)
    return [client.lock(request).lockid for _ in range(2)]


def check_search_by_keyboard(page):
    page.open("")
    page.shows("databases", ".names a", ["default", "sales"])
    page.press("/ORDER")
    page.shows("a search", "td a", ["default.reorders", "sales.orders"])
    page.shows("its title", "h1", ["Results for “ORDER”"])
    page.press(ENTER + TAB + ENTER)
    page.shows("the second result", "h1", ["orders"])
    page.shows("columns", "td:first-child", ["id", "total", "batch Partition key"])
    page.post("back")
    page.shows("back to the results", "td a", ["default.reorders", "sales.orders"])
    page.open("#/search?q=nothing")
    page.shows("no results", ".empty", ["No database or table has such a name."])


def check_partitions(page):
    def shows_batches(what, first, end):
        page.shows(what, "td:first-child", [f"batch={batch}" for batch in range(first, end)])

    page.open("")
    for link in ("sales", "orders", "Partitions"):
        page.click(link)
    shows_batches("the first page", 100, 150)
    page.click("Next")
    shows_batches("the second page", 150, 200)
    page.press(ENTER)
    shows_batches("the last page, with the keyboard still on Next", 200, 220)
    page.shows("no further page", ".pager a", ["Previous"])
    page.open(page.run("return location.hash"))
    shows_batches("the same page from its link", 200, 220)
    page.click("Previous")
    shows_batches("the page before", 150, 200)
    page.run("document.getElementById('prefix').focus()")
    page.press("batch=1")
    shows_batches("a prefix", 100, 150)
    page.press("2")
    shows_batches("a longer prefix", 120, 130)


def check_text_stays_text(page):
    def has_no_markup(where):
        page.checks.equal(f"elements made from text in {where}", page.texts("main :is(b, img)"), [])

    page.open("#/database?db=sales")
    page.shows("tables", "td a", [MARKED_NAME, "orders"])
    page.click(MARKED_NAME)
    page.shows("a name", "h1", [MARKED_NAME])
    page.shows("a comment", ".lead", [MARKUP])
    page.shows("a column's comment", "td", ["id", "int", MARKUP])
    has_no_markup("columns")
    page.click("Properties")
    page.shows(
        "a property",
        "section td, main > .card tr:first-child td",
        [MARKUP, MARKUP, "ssl.keystore.password", "***"],
    )
    page.checks.equal("a URL", "postgresql://ann:***@db/shop" in page.texts("td"), True)
    has_no_markup("properties")


def check_operations(page, locks):
    page.click("Locks")
    page.shows("locks", "td .badge", ["Held", f"Waits for {locks[0]}"])
    page.shows("their holders", "td:nth-child(5)", [f"etl@{MARKUP}"] * 2)
    page.click("Trash")
    page.shows("the trash", "td:first-child", ["sales.drafts"])
    page.click("Changes")
    page.shows(
        "the latest change",
        "tr:first-child td:nth-child(-n+3):not(:first-child)",
        ["Drop table", "sales.drafts"],
    )
    page.click("Activity")
    page.shows("charts", "figure:has(.trace[d^=M]) strong", ["Calls per second", "Latency"])
    page.shows("the busiest method", "tr:first-child td:nth-child(-n+2)", ["create_table", "4"])
    page.shows("the section", "header [aria-current]", ["Activity"])


def check_looks(page, pictures):
    views = {
        "databases": "#/",
        "database": "#/database?db=sales",
        "columns": "#/table?db=sales&table=orders",
        "partitions": "#/table?db=sales&table=orders&tab=partitions",
        **{view: f"#/{view}" for view in ("changes", "locks", "trash", "activity")},
    }
    backgrounds = set()
    for width, scheme in ((1120, "light"), (360, "dark")):
        page.emulate(width, scheme)
        for name, fragment in views.items():
            page.open(fragment)
            spill = page.run("return document.documentElement.scrollWidth - innerWidth")
            page.checks.equal(f"{name} fits {width} pixels", spill <= 0, True)
            if pictures:
                picture = base64.b64decode(send(f"{page.session}/screenshot"))
                (pictures / f"{name}-{scheme}.png").write_bytes(picture)
        backgrounds.add(page.run("return getComputedStyle(document.body).backgroundColor"))
    page.checks.equal("light and dark differ", len(backgrounds), 2)


def check_logs(page):
    said = [line["message"] for line in page.post("se/log", type="browser")]
    page.checks.equal("the browser's complaints", [s for s in said if page.origin in s], [])
    log = [
        json.loads(line["message"])["message"] for line in page.post("se/log", type="performance")
    ]
    origins = {
        "/".join(event["params"]["request"]["url"].split("/")[:3])
        for event in log
        if event["method"] == "Network.requestWillBeSent"
        and event["params"]["documentURL"].startswith(page.origin)
    }
    page.checks.equal("origins asked", origins, {page.origin})


def check_failures(page):
    page.open("#/table?db=sales&table=%3Cb%3Enone")
    page.shows("a missing table", "[role=alert]", ["sales.<b>none table not found"])
    page.open("#/constructor")
    page.shows("a missing view", "[role=alert]", ["There is no such page."])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pictures", type=Path, help="a directory to put screenshots in")
    pictures = parser.parse_args().pictures
    enter_private_network()  # So that the browser can reach nothing else.
    checks, port = Checks(), free_port()
    with (
        tempfile.TemporaryDirectory(prefix="page") as directory,
        browser(Path(directory, "browser")) as session,
    ):
        page = Page(session, f"http://127.0.0.1:{port}", checks)
        with skep_server(Path(directory), f"skep.http.port={port}") as server:
            with _HiveClient(server.uri) as client:
                locks = fill(client)
            check_search_by_keyboard(page)
            check_partitions(page)
            check_text_stays_text(page)
            check_operations(page, locks)
            check_looks(page, pictures)
            check_logs(page)
            check_failures(page)
        page.click("Locks")
        page.shows("a server that has stopped", "[role=alert]", ["The server does not answer."])
    return checks.finish()


if __name__ == "__main__":
    sys.exit(main())
