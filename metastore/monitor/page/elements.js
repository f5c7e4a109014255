// What the views are made of. Strings only ever become text nodes, never markup.

/** Children may be nested lists; those that are null, false or empty are left out. */
export function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value != null) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export const h = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

const encode = (query) =>
  new URLSearchParams(Object.entries(query).filter(([, value]) => value)).toString();

export function address(view, query = {}) {
  const encoded = encode(query);
  return `#/${view}${encoded && "?"}${encoded}`;
}

export async function load(subject, query = {}) {
  // From the origin, since `fetch` refuses a URL that was opened with a user and password in it.
  const url = new URL(`api/${subject}?${encode(query)}`, location.origin + location.pathname);
  const response = await fetch(url, { signal: AbortSignal.timeout(30_000) }).catch(() => {
    throw new Error("The server does not answer.");
  });
  if (response.ok) return response.json();
  const isJson = response.headers.get("Content-Type") === "application/json";
  throw new Error(isJson ? (await response.json()).error : await response.text());
}

export const code = (text) => text && h("code", {}, text);
export const quiet = (...text) => h("span", { class: "quiet" }, text);
export const badge = (text, tone = "") => h("span", { class: `badge ${tone}` }, text);
export const empty = (text) => h("p", { class: "card empty" }, text);
export const section = (title, ...content) => h("section", {}, h("h2", {}, title), content);

/** `SHARED_READ` as `Shared read`. */
export const words = (name) => name.slice(0, 1) + name.slice(1).toLowerCase().replaceAll("_", " ");

export const count = (number) => Number(number).toLocaleString("en");
export const round = (number) => count(number >= 100 ? Math.round(number) : number.toPrecision(3));

export function bytes(number) {
  const units = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];
  const power = Math.min(Math.floor(Math.log2(Math.max(number, 1)) / 10), units.length - 1);
  return `${round(number / 1024 ** power)} ${units[power]}`;
}

/** Relative within a week, and otherwise a date. The exact time is its tooltip. */
export function time(iso) {
  if (!iso) return null;
  const seconds = (Date.parse(iso) - Date.now()) / 1000;
  const units = [["day", 86400], ["hour", 3600], ["minute", 60], ["second", 1]];
  const [unit, size] = units.find(([, each]) => Math.abs(seconds) >= each) ?? units.at(-1);
  const text = Math.abs(seconds) > 7 * 86400
    ? iso.slice(0, 10)
    : new Intl.RelativeTimeFormat("en").format(Math.round(seconds / size), unit);
  return h("time", { datetime: iso, title: iso }, text);
}

/** The query that names a row's database or table. The default catalog goes without saying. */
export const place = ({ catalog, database, table }) =>
  ({ catalog: catalog === "hive" ? "" : catalog, db: database, table });

export const fullName = ({ catalog, database, table }) =>
  [place({ catalog }).catalog, database, table].filter(Boolean).join(".");

export const objectAddress = (row) => address(row.table ? "table" : "database", place(row));
export const objectLink = (row, text = fullName(row)) => h("a", { href: objectAddress(row) }, text);

export const heading = (title, { crumbs, tag, lead } = {}) =>
  h("div", { class: "heading" },
    crumbs && h("nav", { class: "crumbs", "aria-label": "Breadcrumbs" }, crumbs),
    h("div", { class: "title" }, h("h1", {}, title), tag),
    lead && h("p", { class: "lead" }, lead));

/** Those without a value are left out. */
export const facts = (values) =>
  h("dl", { class: "card facts" }, Object.entries(values).map(([name, value]) =>
    value && [h("dt", {}, name), h("dd", {}, value)]));

/** Each column is `[title, row => cell, class]`. */
export function grid(rows, columns, ifNone) {
  if (rows.length === 0) return empty(ifNone);
  const titles = columns.map(([title, , kind]) => h("th", { scope: "col", class: kind }, title));
  const cells = (row) => columns.map(([, cell, kind]) => h("td", { class: kind }, cell(row)));
  return h("div", { class: "card" },
    h("table", {},
      h("thead", {}, h("tr", {}, titles)),
      h("tbody", {}, rows.map((row) => h("tr", {}, cells(row))))));
}

/** Links to the pages around this one, which the query's `key` chooses. */
export function pager(page, { view, query }, key, [back, on] = ["Previous", "Next"]) {
  const step = (text, rel, value) => value == null
    ? h("span", {}, text)
    : h("a", { id: `${rel}-${key}`, rel, href: address(view, { ...query, [key]: value }) }, text);
  return (page.previous ?? page.next) != null &&
    h("nav", { class: "pager", "aria-label": "Pages" },
      step(back, "prev", page.previous), step(on, "next", page.next));
}
