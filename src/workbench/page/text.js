// Showing texts and plans that mix scripts of both directions.
//
// A browser takes a paragraph's direction from its first letter, and lets a value of the other direction pull the
// numbers and marks beside it along. So the words that are no values give the direction, and values are isolated.

import { html } from "./dom.js";

const SCRIPTS = ["Arabic", "Hebrew", "Syriac", "Thaana", "Nko", "Adlam"];
const RIGHT_TO_LEFT = new RegExp(`[${SCRIPTS.map((script) => `\\p{Script=${script}}`).join("")}]`, "u");
/** A label or a value in a plan's notation or a rule's template, without the spaces around it. */
const ATOM = /("(?:[^"\\]|\\.)*"|[^\s(),=[\]{}<>"](?:[^(),=[\]{}<>"]*[^\s(),=[\]{}<>"])?)/u;

const isRightToLeft = (text) => RIGHT_TO_LEFT.test(text);

/** The atoms of a plan in notation that are neither keys nor labels of nodes. */
function valuesOf(plan) {
  const parts = plan.split(ATOM);
  return parts.filter((_, at) => at % 2 === 1 && !/^\s*[=(]/.test(parts[at + 1])).map((it) => it.replace(/^"|"$/g, ""));
}

/** The direction of most of the words of a text that are not in its plan's values. */
export function direction(text, plan = "") {
  const [words, values] = [text.match(/[\p{L}\p{M}]+/gu) ?? [], valuesOf(plan).join(" ")];
  const own = words.filter((word) => !values.includes(word));
  const voters = own.length > 0 ? own : words;
  return 2 * voters.filter(isRightToLeft).length > voters.length ? "rtl" : "ltr";
}

/** Cuts a text into pieces. Those at odd positions are values of the plan that run the other way. */
export function pieces(text, plan = "") {
  const wanted = direction(text, plan) === "ltr";
  const values = valuesOf(plan).filter((value) => /\p{L}/u.test(value) && isRightToLeft(value) === wanted);
  if (values.length === 0) return [text];
  const patterns = values.sort((a, b) => b.length - a.length).map((it) => it.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return text.split(new RegExp(`(?<![A-Za-z])(${patterns.join("|")})(?![A-Za-z])`));
}

export const isolated = (text) => html("bdi", {}, text);

/** An element that holds a text. */
export function prose(tag, text, plan) {
  const children = pieces(text, plan).map((piece, at) => (at % 2 === 1 ? isolated(piece) : piece));
  return html(tag, { class: "text", dir: direction(text, plan) }, children);
}

/** The children of an element that holds a plan or a template, whose marks always run from left to right. */
export const notation = (text) =>
  isRightToLeft(text) ? text.split(ATOM).map((piece) => (isRightToLeft(piece) ? isolated(piece) : piece)) : text;
