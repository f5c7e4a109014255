// The views of databases and tables. Each takes the route, and gives the page's content.

import {
  address, badge, bytes, code, count, empty, facts, fullName, grid, h, heading, load, objectAddress,
  objectLink, pager, place, quiet, section, time, words,
} from "./elements.js";

const home = () => h("a", { href: "#/" }, "Catalog");
const typeBadge = ({ type }) => type && badge(words(type), type.endsWith("VIEW") ? "cool" : "");

const databaseList = (page, route, key) => [
  h("ul", { class: "names" }, page.rows.map((row) =>
    h("li", {}, h("a", { class: "card", href: objectAddress(row) }, fullName(row))))),
  pager(page, route, key),
];

const tableList = (page, route, nameOf) => [
  grid(page.rows, [["Name", (row) => objectLink(row, nameOf(row))], ["Type", typeBadge, "brief"]],
    "No tables."),
  pager(page, route, "offset"),
];

const propertyList = (rows) => grid(rows, [
  ["Key", (row) => code(row.key), "name"],
  ["Value", (row) => h("code", { class: "value" }, row.value)],
], "No properties.");

export async function databases(route) {
  const page = await load("databases", route.query);
  return [
    heading("Databases", { lead: "Open one, or search by any part of a name, such as sales.ord." }),
    databaseList(page, route, "offset"),
  ];
}

export async function search(route) {
  const { q = "", offset, dbs } = route.query;
  const [named, tables] =
    await Promise.all([load("databases", { q, offset: dbs }), load("tables", { q, offset })]);
  return [
    heading(`Results for “${q}”`),
    named.rows.length > 0 && section("Databases", databaseList(named, route, "dbs")),
    tables.rows.length > 0 && section("Tables", tableList(tables, route, fullName)),
    named.rows.length + tables.rows.length === 0 && empty("No database or table has such a name."),
  ];
}

export async function database(route) {
  const found = await load("database", route.query);
  return [
    heading(fullName(found), { crumbs: home(), lead: found.comment }),
    facts({
      Location: code(found.location),
      "Managed location": code(found.managedLocation),
      Owner: found.owner,
      Created: time(found.createdAt),
    }),
    section("Tables", tableList(found.tables, route, (row) => row.table)),
    found.properties.length > 0 && section("Properties", propertyList(found.properties)),
  ];
}

function columnsTab(found) {
  const keys = found.partitionKeys.map((key) => ({ ...key, isKey: true }));
  return [
    grid([...found.columns, ...keys], [
      ["Name", (row) => [code(row.name), row.isKey && [" ", badge("Partition key", "warm")]], "name"],
      ["Type", (row) => quiet(code(row.type)), "name"],
      ["Comment", (row) => row.comment],
    ], "The catalog has no columns for it."),
    found.viewText && section("Definition", h("pre", { class: "card" }, found.viewText)),
  ];
}

const propertiesTab = (found) => [
  propertyList(found.properties),
  found.serdeProperties.length > 0 &&
    section("SerDe properties", propertyList(found.serdeProperties)),
];

async function partitionsTab(found, route) {
  const page = await load("partitions", route.query);
  const figure = (text, format) => (/^\d+$/.test(text) ? format(Number(text)) : quiet("–"));
  const where = ({ location }) => found.location && location.startsWith(`${found.location}/`)
    ? quiet(h("code", { title: location }, `…${location.slice(found.location.length)}`))
    : code(location);
  return [
    h("input", {
      id: "prefix", class: "filter", type: "search", value: route.query.prefix,
      placeholder: `Name starts with ${found.partitionKeys[0].name}=…`,
      "aria-label": "Start of a partition's name", autocomplete: "off", spellcheck: "false",
    }),
    grid(page.rows, [
      ["Name", (row) => code(row.name)],
      ["Location", where],
      ["Rows", (row) => figure(row.rows, count), "number"],
      ["Size", (row) => figure(row.bytes, bytes), "number"],
      ["Created", (row) => time(row.createdAt), "brief"],
    ], route.query.prefix ? "No partition's name starts so." : "No partitions."),
    pager(page, route, "from"),
  ];
}

export async function table(route) {
  const found = await load("table", route.query);
  const tabs = [
    ["Columns", columnsTab, found.columns.length + found.partitionKeys.length],
    found.partitionKeys.length > 0 &&
      ["Partitions", partitionsTab, count(found.partitions) + (found.hasMorePartitions ? "+" : "")],
    ["Properties", propertiesTab, found.properties.length + found.serdeProperties.length],
  ].filter(Boolean).map(([title, show, size]) => ({ tab: title.toLowerCase(), title, show, size }));
  const chosen = tabs.find(({ tab }) => tab === route.query.tab) ?? tabs[0];
  return [
    heading(found.table, {
      crumbs: [home(), objectLink({ ...found, table: null })],
      tag: typeBadge(found),
      lead: found.comment,
    }),
    facts({
      Location: code(found.location),
      "Input format": code(found.inputFormat),
      SerDe: code(found.serde),
      Owner: found.owner,
      Created: time(found.createdAt),
    }),
    h("nav", { class: "tabs", "aria-label": "Parts of the table" }, tabs.map(({ tab, title, size }) =>
      h("a", {
        id: `tab-${tab}`,
        href: address("table", { ...place(found), tab }),
        "aria-current": tab === chosen.tab ? "page" : null,
      }, title, badge(size)))),
    await chosen.show(found, route),
  ];
}
