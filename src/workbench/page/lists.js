// Lists that are too long to show at once. None of them stops without saying so.

import { button, figure, fill, html } from "./dom.js";

const STEP = 100;

/**
 * Fills `list` with a `row` for each of the first items, and returns a footer that offers the others.
 * `total` may count more than there are `items`. At first it shows `atLeast` so many, and a hundred at the least.
 */
export function longList(list, items, row, { total = items.length, atLeast = 0 } = {}) {
  const footer = html("div", { class: "bar more" });
  const extend = (count) => {
    const start = list.childElementCount;
    list.append(...items.slice(start, start + count).map(row));
    const shown = list.childElementCount;
    const hasMore = shown < items.length;
    const note = `Showing ${figure(shown)} of ${figure(total)}.${hasMore ? "" : " The server lists no more."}`;
    fill(footer, shown < total && [html("span", { class: "note" }, note), hasMore && more]);
  };
  const showMore = () => {
    extend(STEP);
    if (more.isConnected) more.focus({ preventScroll: true });
  };
  const more = button("Show more", showMore, { "data-key": `more ${list.id}` });
  fill(list);
  extend(Math.max(STEP, atLeast));
  return footer;
}

/** What is wrong with some rows or examples, under a heading that counts them all. */
export function findings(heading, items, total, isOpen = false) {
  const row = ({ source, exampleId, message, text }) =>
    html(
      "li",
      {},
      html("code", {}, source || `example ${exampleId}`),
      " ",
      message,
      Boolean(text) && html("p", { class: "note", dir: "auto" }, text),
    );
  const list = html("ul", { class: "rows" });
  const summary = html("summary", { "data-key": heading.replace(/^[\d,]+/, "") }, heading);
  return total > 0 && html("details", isOpen ? { open: "" } : {}, summary, list, longList(list, items, row, { total }));
}
