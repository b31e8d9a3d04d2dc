// The rows on show, with their texts under the stored rules and under the draft. Without a file they are the examples.

import { post, unless } from "./api.js";
import { superseding } from "./dom.js";
import { readFiles, withFiles } from "./files.js";
import { versionOf } from "./models.js";

/** Fires `change` whenever more of `sheet` is known. */
export const sheetEvents = new EventTarget();

export const sheet = {
  /** The chosen file's name, if there is one, and its header. */
  name: undefined,
  columns: [],
  /** Each has its `number`, `cells`, `plan` and `context`. `total` also counts those that have not come yet. */
  rows: [],
  total: undefined,
  /** For each row that has been said: its `text`, `trust` and `doubt`, or its `error`. */
  stored: [],
  /** Likewise, while there is a draft. */
  drafted: undefined,
  /** Why the rows cannot be read or said at all. */
  failure: undefined,
};

const nextSaying = { stored: superseding(), drafted: superseding() };
/** The chosen file: its `fileName`, `sheet` and `bytes`. */
let chosen;
/** What was last said: the `model`, its `version`, and the `draft`. */
let said = {};

export async function chooseRows(file, sheetName) {
  const [bytes] = await readFiles(file);
  chosen = { fileName: file.name, sheet: sheetName, bytes };
  Object.assign(sheet, { name: file.name, columns: [], rows: [] });
  const { model, draft } = said;
  said = {};
  return sayRows(model, draft);
}

/** Says the rows again if the model or the draft is not the one that said them. */
export function sayRows(model, draft) {
  const last = said;
  said = { model, version: versionOf(model), draft };
  const isNewModel = said.version !== last.version;
  if (!chosen && model.instance !== last.model?.instance) sheet.rows = [];
  return Promise.all([isNewModel && say("stored"), (isNewModel || draft !== last.draft) && say("drafted", draft)]);
}

function request(options, signal) {
  const { bytes, ...file } = chosen ?? {};
  return post("rows", withFiles({ model: said.model.name, ...file, ...options }, bytes ? [bytes] : []), signal);
}

async function say(side, draftRuleFile) {
  const signal = nextSaying[side]();
  const isStored = side === "stored";
  const results = (sheet[side] = isStored || draftRuleFile !== undefined ? [] : undefined);
  if (isStored) sheet.total = sheet.failure = undefined;
  sheetEvents.dispatchEvent(new Event("change"));
  if (!results) return;
  const receive = async () => {
    const answer = isStored ? "rows" : "texts";
    for await (const { header, rows = [], texts = [] } of request({ answer, draftRuleFile }, signal)) {
      if (isStored && header) Object.assign(sheet, header, { rows: sheet.rows.slice(0, header.total) });
      rows.forEach((row, at) => (sheet.rows[results.length + at] = row));
      results.push(...texts);
      sheetEvents.dispatchEvent(new Event("change"));
    }
  };
  // The next poll finds the new revision, and the rows are then said again.
  await receive()
    .catch(unless("REVISION_CHANGED"))
    .catch((error) => {
      if (signal.aborted) return;
      sheet.failure = error.message;
      sheetEvents.dispatchEvent(new Event("change"));
    });
}

/** What `generate --trust approved --output csv` writes: its `lines`, and how many of the `total` rows are `said`. */
export async function approvedTexts() {
  const file = { lines: [], said: 0, total: 0 };
  for await (const { header, csv, saidCount = 0 } of request({ answer: "approved" })) {
    file.lines.push(csv);
    file.said += saidCount;
    file.total += header?.total ?? 0;
  }
  return file;
}
