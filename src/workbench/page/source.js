// The rule file as text. A copy of its lines lies under the text area, to number them and to mark their mistakes.

import { byId, html, reveal } from "./dom.js";
import { editText, ruleEvents, ruleFile } from "./rule-file.js";

const source = byId("source");
const [lines, area] = source.children;

/** Brings the text area up to date, unless it is hidden or ahead of the draft. */
export function showSource() {
  if (source.hidden || ruleFile.isPending) return;
  // A text area has no carriage returns.
  if (area.value !== ruleFile.text.replaceAll("\r", "")) area.value = ruleFile.text;
  copyLines();
  for (const line of lines.querySelectorAll(".faulty")) line.classList.remove("faulty");
  for (const { line } of ruleFile.faults) lines.children[line - 1]?.classList.add("faulty");
}

function copyLines() {
  const texts = area.value.split("\n");
  while (lines.childElementCount > texts.length) lines.lastElementChild.remove();
  texts.forEach((text, at) => {
    const line = lines.children[at] ?? lines.appendChild(html("div", {}));
    if (line.textContent !== text) line.textContent = text;
  });
}

/** Lights a line, from 1, or none, and scrolls its pane to it. Returns the text area, with the caret on that line. */
export function lightLine(number, column = 1) {
  lines.querySelector(".lit")?.classList.remove("lit");
  const line = lines.children[number - 1];
  if (!line) return undefined;
  line.classList.add("lit");
  reveal(byId("rule-scroller"), line);
  const before = area.value.split("\n", number - 1).reduce((sum, text) => sum + text.length + 1, 0);
  const caret = before + [...line.textContent].slice(0, Math.max(column - 1, 0)).join("").length;
  if (document.activeElement !== area) area.setSelectionRange(caret, caret);
  return area;
}

area.addEventListener("input", () => {
  copyLines();
  return editText(area.value);
});
ruleEvents.addEventListener("check", showSource);
