// The sheets and columns of the chosen examples, and which of them the user has ticked.

import { ask } from "./api.js";
import { byId, fill, html, superseding } from "./dom.js";
import { readFiles, withFiles } from "./files.js";

const [table, sheet] = [byId("columns"), byId("sheet")];
const nextDescription = superseding();

/** The file on show, and the showing of it, which may still be under way. */
let file, showing;

/** The TableDescription of a file, or nothing if it is no spreadsheet. */
export async function describe(file, sheet, signal) {
  const body = withFiles({ fileName: file.name, sheet }, await readFiles(file));
  return (await ask("describe", body, signal)).table;
}

/** Offers a workbook's sheets in a `select`, if it has several. */
export function offerSheets(select, { sheets = [], sheet = "" } = {}) {
  fill(select, ...sheets.map((name) => html("option", { value: name }, name)));
  select.value = sheet;
  select.parentElement.hidden = sheets.length < 2;
}

/** Shows the columns of a file, or none. */
export function showColumns(chosen) {
  file = chosen;
  offerSheets(sheet);
  return (showing = show());
}

async function show() {
  const signal = nextDescription();
  fill(table.tBodies[0]);
  table.hidden = true;
  const description = file && (await describe(file, sheet.value, signal));
  if (!description) return;
  offerSheets(sheet, description);
  // A file without fields has plans of its own.
  if (description.fields.length === 0) return;
  const { columns, fields, firstRow } = description;
  const isField = (column) => fields.some((field) => field.toLowerCase() === column.trim().toLowerCase());
  const text = likelyTextColumn(description);
  const row = (column, at) => columnRow(column, firstRow[at] ?? "", isField(column), column === text);
  fill(table.tBodies[0], columns.map(row));
  table.hidden = false;
  keepTextApart();
}

/** The one named "text", or else the one with the longest first cell. */
function likelyTextColumn({ columns, firstRow }) {
  const length = (column) => firstRow[columns.indexOf(column)]?.length ?? 0;
  return (
    columns.find((it) => it.trim().toLowerCase() === "text") ?? columns.toSorted((a, b) => length(b) - length(a))[0]
  );
}

function columnRow(column, sample, isField, isText) {
  const tick = (type, name, isTicked, label) => {
    const input = html("input", { type, "data-role": name, value: column, "aria-label": `${column} ${label}` });
    Object.assign(input, { checked: isTicked, name: type === "radio" ? name : "" });
    return html("td", { class: "tick" }, input);
  };
  return html(
    "tr",
    {},
    html("th", { scope: "row", dir: "auto" }, column),
    html("td", { class: "note brief", dir: "auto", title: sample }, sample),
    tick("checkbox", "field", isField, "is a field"),
    tick("radio", "text", isText, "holds the texts"),
  );
}

/** The column of texts is never a field as well. */
function keepTextApart() {
  for (const row of table.tBodies[0].rows) {
    const [field, text] = row.querySelectorAll("input");
    if (text.checked || field.disabled) field.checked = !text.checked;
    field.disabled = text.checked;
  }
}

/** The sheet, the fields and the column of texts, once they are on show. */
export async function chosenLayout() {
  await showing;
  const ticked = (role) => Array.from(table.querySelectorAll(`[data-role=${role}]:checked`), ({ value }) => value);
  const layout = { sheet: sheet.value, fields: ticked("field"), textColumn: ticked("text")[0] ?? "" };
  if (!table.hidden && layout.fields.length === 0) throw new Error("Tick at least one column as a field.");
  return layout;
}

table.addEventListener("change", keepTextApart);
sheet.addEventListener("change", () => (showing = show()));
