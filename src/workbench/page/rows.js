// The pane of rows: choosing, filtering and listing them, and downloading their approved texts.

import { difference } from "./changes.js";
import { describe, offerSheets } from "./columns.js";
import { announce, button, byId, counted, figure, fill, html, keepingFocus, spelled } from "./dom.js";
import { closeExplanation, explain, explained, panel } from "./explanation.js";
import { download, onFile } from "./files.js";
import { longList } from "./lists.js";
import { currentModel } from "./models.js";
import { isEdited, requireNoEdits, ruleEvents, ruleFile, soundDraft } from "./rule-file.js";
import { approvedTexts, chooseRows, sayRows, sheet, sheetEvents } from "./sheet.js";
import { notation, prose } from "./text.js";
import { HIGH_DOUBT } from "./wordings.js";

/** While rows come in, the list is drawn at most this often. */
const REDRAW_MS = 120;

const [list, filter, picker, sheetChoice] = ["rows", "filter", "row-file", "row-sheet"].map(byId);

/** The chosen file, and the timer of the next drawing. */
let file, drawing;

export const showRows = (model) => sayRows(model, model.name === ruleFile.model ? soundDraft() : undefined);

const trustOf = ({ trust }) => (trust ? spelled(trust, "TRUST_") : "unsaid");

/** A row that cannot be said counts as the most doubtful. */
const doubtOf = (at) => sheet.stored[at]?.doubt ?? 2;

const isChanged = (at) =>
  Boolean(sheet.drafted?.[at] && sheet.stored[at]) && sheet.drafted[at].text !== sheet.stored[at].text;

/** The positions of the rows that pass the filter, and of the one that is open. */
function filtered() {
  const { trust, doubt, sorted, changed } = filter.elements;
  const [wanted, least, isOnlyChanged] = [trust.value, doubt.valueAsNumber || 0, sheet.drafted && changed.checked];
  const hasTrust = (found) => wanted === "any" || wanted === found || (wanted === "unapproved" && found !== "approved");
  const passes = (at) =>
    at < sheet.stored.length &&
    hasTrust(trustOf(sheet.stored[at])) &&
    doubtOf(at) >= least &&
    (!isOnlyChanged || isChanged(at));
  const positions = [...sheet.rows.keys()].filter((at) => passes(at) || at === explained()?.row);
  return sorted.checked ? positions.sort((a, b) => doubtOf(b) - doubtOf(a)) : positions;
}

function draw() {
  clearTimeout(drawing);
  drawing = undefined;
  const isSaying = !sheet.failure && [sheet.stored, sheet.drafted].some((it) => it && it.length !== sheet.total);
  list.ariaBusy = isSaying ? "true" : null;
  byId("only-changed").hidden = !sheet.drafted;
  fill(byId("rows-state"), summary(isSaying)).className = sheet.failure ? "problem" : "";
  // The texts on show are dimmed until the first new ones come, so that the list keeps its place.
  list.classList.toggle("stale", isSaying && sheet.rows.length > 0 && sheet.stored.length === 0);
  if (list.classList.contains("stale")) return;
  const open = explained();
  if (open?.row !== undefined && sheet.rows[open.row]?.plan !== open.plan.notation) closeExplanation();
  const scroller = list.parentElement;
  const [atLeast, { scrollTop }] = [list.childElementCount, scroller];
  keepingFocus(() => fill(byId("more-rows"), longList(list, filtered(), rowItem, { atLeast })), filter.elements.trust);
  scroller.scrollTop = scrollTop;
}

function summary(isSaying) {
  const { name, total, stored, drafted, failure } = sheet;
  if (failure) return failure;
  if (total === undefined) return "Reading the rows…";
  if (total === 0) return name ? `${name} has no rows.` : "Choose a file of rows to say.";
  const rows = name ? `${counted(total, "row")} of ${name}` : `The first ${counted(total, "example")}`;
  if (isSaying) return `${rows}: saying… ${figure(Math.min(stored.length, drafted?.length ?? total))} so far.`;
  const count = (trust) => figure(stored.filter((said) => trustOf(said) === trust).length);
  const changes = drafted
    ? ` Your edits change ${counted([...stored.keys()].filter(isChanged).length, "row")}.`
    : isEdited() && " Mend the mistakes in the rules to see which rows change.";
  return [
    `${rows}: ${count("approved")} approved, ${count("unsaid")} cannot be said.`,
    changes && html("strong", {}, changes),
  ];
}

function rowItem(at) {
  const [row, said, isOpen] = [sheet.rows[at], sheet.stored[at] ?? { text: "" }, at === explained()?.row];
  const names = { "aria-label": `Row ${row.number}`, "aria-expanded": isOpen, "data-key": `row ${at}` };
  const number = button(row.number, () => toggle(at), { class: "number quiet", ...names });
  number.disabled = !row.plan;
  const textOf = ({ text, error }) => text ?? (error ? `Cannot be said: ${error}` : "(a logical form)");
  const texts = isChanged(at)
    ? difference(textOf(said), textOf(sheet.drafted[at]), row.plan ?? "")
    : [said.error ? html("p", { class: "fault" }, said.error) : prose("p", textOf(said), row.plan ?? "")];
  const shown = texts.at(-1);
  shown.addEventListener(
    "click",
    (event) => row.plan && getSelection().isCollapsed && open(at, offsetAt(shown, event)),
  );
  const body = [!(isOpen && texts.length === 1) && texts, cells(row, isOpen), isOpen && panel];
  return html("li", { class: "row" }, number, html("div", {}, body), badges(said));
}

function cells({ cells, plan }, isWhole) {
  const named = cells.map((cell, at) => cell && `${sheet.columns[at] ?? ""}=${cell}`).filter(Boolean);
  return html("p", { class: `note code ${isWhole ? "" : "brief"}` }, notation(named.join(", ") || (plan ?? "")));
}

function badges(said) {
  const tone = said.trust === "TRUST_APPROVED" ? "good" : said.doubt >= HIGH_DOUBT ? "bad" : "";
  const badge = html("span", { class: `badge ${tone}` }, trustOf(said));
  const doubt = tone !== "good" && html("span", { class: "note doubt" }, `doubt ${said.doubt?.toFixed(2)}`);
  return html("div", { class: "standing" }, Boolean(said.trust) && [badge, doubt]);
}

/** How many code points of an element's text stand before the pointer. */
function offsetAt(element, { clientX, clientY }) {
  const caret = document.caretPositionFromPoint?.(clientX, clientY);
  if (!caret || !element.contains(caret.offsetNode)) return undefined;
  const range = new Range();
  range.setStart(element, 0);
  range.setEnd(caret.offsetNode, caret.offset);
  return [...range.toString()].length;
}

function open(at, offset) {
  const { plan, context } = sheet.rows[at];
  return explain({ row: at, plan: { notation: plan }, context }, offset);
}

const toggle = (at) => (at === explained()?.row ? closeExplanation() : open(at));

async function choose(chosen) {
  announce();
  // The same file may be chosen again after it was edited.
  picker.value = "";
  offerSheets(sheetChoice, (await describe(chosen, "").catch(() => undefined)) ?? undefined);
  file = chosen;
  await chooseRows(file, sheetChoice.value);
}

async function downloadTexts() {
  requireNoEdits();
  announce("Saying the rows with the approved rules alone…");
  const { lines, said, total } = await approvedTexts();
  if (said === 0) throw new Error("No row has an approved text yet. Approve the rules, or the sentences of some rows.");
  download(`${sheet.name?.replace(/(\.\w+)?(\.gz)?$/, "") ?? currentModel().name}-texts.csv`, lines, "text/csv");
  const rest = said < total ? " The others have no text, and their error column says why." : "";
  announce(`Downloaded ${counted(total, "row")}, ${figure(said)} with an approved text.${rest}`);
}

sheetEvents.addEventListener("change", () => (drawing ??= setTimeout(draw, REDRAW_MS)));
ruleEvents.addEventListener("check", () => {
  drawing ??= setTimeout(draw, REDRAW_MS);
  return currentModel()?.name === ruleFile.model && showRows(currentModel());
});
panel.addEventListener("move", draw);
filter.addEventListener("input", ({ target }) => target === sheetChoice || draw());
filter.addEventListener("submit", (event) => event.preventDefault());
sheetChoice.addEventListener("change", () => chooseRows(file, sheetChoice.value));
byId("download-texts").addEventListener("click", downloadTexts);
onFile(picker, byId("row-pane"), choose);
