// Small line charts over time.

import { fill, h } from "./elements.js";

const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** The next of 1, 2, 4, 6, 10, 20… at or above the value, so that half of it is round too. */
function ceiling(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * [1, 2, 4, 6, 10].find((step) => step * power >= value * 0.999);
}

/** A point without a value breaks the line, which starts again with the next one's whole span. */
function trace(points, key, minutes, top) {
  const x = (age) => 100 - (100 * age) / (60 * minutes);
  return points.map((point, i) => {
    if (point[key] == null) return "";
    const y = 100 - (100 * point[key]) / top;
    const start = points[i - 1]?.[key] == null ? `M${x(point.age + point.span)} ${y}` : "";
    return `${start}L${x(point.age)} ${y}`;
  }).join("");
}

/**
 * `series` gives the label for each key of the points to draw. A point covers `span` seconds, which
 * ended `age` seconds ago.
 */
export function chart(title, points, series, format) {
  const keys = Object.keys(series);
  const top = ceiling(Math.max(...points.flatMap((point) => keys.map((key) => point[key]))) || 1);
  const minutes = Math.max(1, Math.ceil((points[0].age + points[0].span) / 60));
  const latest = (key) => (points.at(-1)[key] == null ? "–" : format(points.at(-1)[key]));
  const labels = (texts) => texts.map((text) => h("span", {}, text));
  return h("figure", { class: "card" },
    h("figcaption", {}, h("strong", {}, title),
      keys.map((key) => h("span", { class: `legend ${key}` }, `${series[key]} ${latest(key)}`))),
    h("div", { class: "plot", role: "img", "aria-label": `${title}, at most ${format(top)}` },
      h("div", { class: "axis up" }, labels([format(top), format(top / 2), "0"])),
      svg("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none" },
        svg("path", { d: "M0 0h100M0 50h100M0 100h100" }),
        keys.toReversed().map((key) =>
          svg("path", { class: `trace ${key}`, d: trace(points, key, minutes, top) }))),
      h("div", { class: "axis along" }, labels([`${minutes} min ago`, "now"]))));
}
