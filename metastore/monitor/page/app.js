// Shows the view that the address names. All state is in the address, as `#/VIEW?QUERY`.

import { database, databases, search, table } from "./catalog.js";
import { address, fill, h, heading } from "./elements.js";
import { activity, changes, locks, trash } from "./operations.js";

const CATALOG_VIEWS = new Map(Object.entries({ "": databases, database, search, table }));
const OTHER_VIEWS = new Map(Object.entries({ activity, changes, locks, trash }));
const REFRESH_MILLIS = 5000;
const TYPING_MILLIS = 150;

const main = document.querySelector("main");
const searchBox = document.getElementById("search");
let latest = 0;
let refresh;
let typing;

function currentRoute() {
  const [, view, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  return { view, query: Object.fromEntries(new URLSearchParams(query)) };
}

async function contentOf(route) {
  try {
    const show = CATALOG_VIEWS.get(route.view) ?? OTHER_VIEWS.get(route.view);
    if (!show) throw new Error("There is no such page.");
    return await show(route);
  } catch (error) {
    return [heading("Nothing to show"), h("p", { class: "card empty", role: "alert" }, error.message)];
  }
}

function markSection({ view, query }) {
  const section = OTHER_VIEWS.has(view) ? view : "catalog";
  for (const link of document.querySelectorAll("header nav a")) {
    link.ariaCurrent = link.dataset.section === section ? "page" : null;
  }
  if (document.activeElement !== searchBox) searchBox.value = query.q ?? "";
}

/** Puts in new content, and leaves the keyboard at the same control if it is still there. */
function replaceContent(content) {
  const focused = main.contains(document.activeElement) ? document.activeElement : null;
  main.replaceChildren();
  fill(main, { "aria-busy": "false" }, content);
  document.title = `${main.querySelector("h1").textContent} · Skep`;
  if (!focused) return;
  const twin = focused.id && document.getElementById(focused.id);
  if (twin instanceof HTMLInputElement) {
    twin.replaceWith(focused);  // It may hold more typing by now.
    focused.focus();
  } else {
    (twin || main).focus({ preventScroll: true });
  }
}

async function render({ isRefresh = false } = {}) {
  const own = ++latest;
  const route = currentRoute();
  clearTimeout(refresh);
  markSection(route);
  if (!isRefresh) main.ariaBusy = "true";
  const content = await contentOf(route);
  if (own !== latest) return;
  replaceContent(content);
  if (!isRefresh && document.activeElement.id !== "prefix") scrollTo(0, 0);
  if (route.view === "activity") refresh = setTimeout(render, REFRESH_MILLIS, { isRefresh: true });
}

/** Typing makes one entry in the history, not one for each letter. */
function follow(input) {
  const { view, query } = currentRoute();
  if (input !== searchBox) {
    location.replace(address(view, { ...query, from: "", prefix: input.value }));
    return;
  }
  const q = input.value.trim();
  location[view === "search" ? "replace" : "assign"](address(q && "search", { q }));
}

addEventListener("input", ({ target }) => {
  clearTimeout(typing);
  typing = setTimeout(follow, TYPING_MILLIS, target);
});

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "/" && !(event.target instanceof HTMLInputElement)) {
    event.preventDefault();
    searchBox.focus();
    searchBox.select();
  } else if (event.target === searchBox && (event.key === "Enter" || event.key === "ArrowDown")) {
    event.preventDefault();
    main.querySelector("a")?.focus();
  }
});

addEventListener("hashchange", () => render());
render();
