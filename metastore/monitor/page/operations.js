// The views of what is going on: changes, locks, the trash and calls.

import { chart } from "./charts.js";
import {
  badge, bytes, code, count, fullName, grid, h, heading, load, objectLink, pager, quiet, round,
  section, time, words,
} from "./elements.js";

const NEWER_OLDER = ["Newer", "Older"];

const hint = (page, ...text) => page.rows.length > 0 && h("p", { class: "hint" }, text);
const detail = (text) => text && [" ", quiet(code(text))];

function duration(seconds) {
  if (seconds >= 1) return `${round(seconds)} s`;
  return seconds >= 1e-3 ? `${round(seconds * 1e3)} ms` : `${round(seconds * 1e6)} µs`;
}

export async function changes(route) {
  const page = await load("events", route.query);
  const tones = { CREATE: "good", ADD: "good", DROP: "bad", ALTER: "cool" };
  const isGone = ({ type }) => type === "DROP_TABLE" || type === "DROP_DATABASE";
  return [
    heading("Changes", { lead: "The catalog's notification events, from every server that shares it." }),
    grid(page.rows, [
      ["When", (row) => time(row.time), "brief"],
      ["Change", (row) => badge(words(row.type), tones[row.type.split("_")[0]]), "brief"],
      ["Object", (row) => [
        row.database && !isGone(row) ? objectLink(row) : fullName(row),
        detail(row.subject),
        row.partitions > 1 && quiet(` and ${count(row.partitions - 1)} more`),
      ]],
      ["Event", (row) => quiet(row.id), "number"],
    ], page.areKept ? "No recent changes." : "This server keeps no events: skep.events.enabled is off."),
    pager(page, route, "from", NEWER_OLDER),
  ];
}

export async function locks(route) {
  const page = await load("locks", route.query);
  const state = (row) => row.state === "ACQUIRED"
    ? badge("Held", "good")
    : badge(row.blockedBy ? `Waits for ${row.blockedBy}` : "Waits", "warm");
  return [
    heading("Locks", { lead: "Held and waited for, in the order in which they were asked for." }),
    grid(page.rows, [
      ["ID", (row) => row.id, "brief"],
      ["On", (row) => [objectLink(row), detail(row.partition)]],
      ["Type", (row) => words(row.type), "brief"],
      ["State", state, "brief"],
      ["By", (row) => [row.user, quiet(`@${row.host}`)]],
      ["Transaction", (row) => row.transaction ?? quiet("–"), "number"],
      ["Heartbeat", (row) => time(row.heartbeatAt), "brief"],
    ], "Nothing is locked."),
    pager(page, route, "offset"),
    hint(page, "To release one that is stuck, run ", code("skep locks --release ID"), "."),
  ];
}

export async function trash(route) {
  const page = await load("trash", route.query);
  const origins = ({ directories: [first, ...others] }) =>
    first && quiet(code(first.origin), others.length > 0 && ` and ${count(others.length)} more`);
  return [
    heading("Trash", { lead: "What was dropped and can still be brought back." }),
    grid(page.rows, [
      ["Name", (row) => [fullName(row), detail(row.partition)], "name"],
      ["Kind", (row) => badge(words(row.kind.toUpperCase())), "brief"],
      ["Files from", origins],
      ["Dropped", (row) => time(row.droppedAt), "brief"],
      ["By", (row) => row.droppedBy ?? quiet("–"), "brief"],
      ["Expires", (row) => time(row.expiresAt), "brief"],
    ], "The trash is empty."),
    pager(page, route, "offset", NEWER_OLDER),
    hint(page, "To bring one back, run ", code("skep undrop DB[.TABLE] [--partition NAME]"), "."),
  ];
}

export async function activity() {
  const { points, methods, connections, cacheBytes, cacheHits, cacheMisses } = await load("activity");
  const figures = {
    "Calls since the start": count(methods.reduce((sum, row) => sum + row.calls, 0)),
    Connections: count(connections),
    "Cache hits": cacheMisses ? `${round((100 * cacheHits) / (cacheHits + cacheMisses))}%` : "–",
    "Cache size": bytes(cacheBytes),
  };
  return [
    heading("Activity", { lead: "Calls to this server. Latencies are estimated from a histogram." }),
    h("dl", { class: "figures" }, Object.entries(figures).map(([name, value]) =>
      h("div", { class: "card" }, h("dt", {}, name), h("dd", {}, value)))),
    h("div", { class: "charts" },
      chart("Calls per second", points, { calls: "All", errors: "Errors" }, round),
      chart("Latency", points, { median: "Median", p99: "99th percentile" }, duration)),
    section("By method, since the start", grid(methods.toSorted((a, b) => b.calls - a.calls), [
      ["Method", (row) => code(row.method)],
      ["Calls", (row) => count(row.calls), "number"],
      ["Errors", (row) => (row.errors ? count(row.errors) : quiet("0")), "number"],
      ["Median", (row) => duration(row.median), "number"],
      ["99th percentile", (row) => duration(row.p99), "number"],
    ], "No calls yet.")),
  ];
}
