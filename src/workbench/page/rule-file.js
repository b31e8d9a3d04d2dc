// The model's rule file, and this tab's draft of it.
//
// A draft is a `base` text with `edits` of single wordings, which the server writes into it. It also holds the `stamp`
// of the stored rules that it began from, so that it never overturns a later change unseen.

import { ask, call, listAll } from "./api.js";
import { superseding } from "./dom.js";
import { versionOf } from "./models.js";

/** How long typing must pause before a draft is checked. */
const PAUSE_MS = 150;

/** Fires `replace` when `listed` is another list, and `check` when anything else in `ruleFile` has changed. */
export const ruleEvents = new EventTarget();

export const ruleFile = {
  /** The model's name, and its stored `text`, `revision`, `corrections` and `stamp`. */
  model: undefined,
  stored: undefined,
  /** The wordings of the draft's base, each with its `rule` and `index`. Nothing if that is not TOML. */
  listed: [],
  /** The edited wordings, by `keyOf`. */
  edits: {},
  /** The draft with its edits, the places of its wordings, and its RuleFaults. */
  text: "",
  placed: [],
  faults: [],
  /** The RuleFaults that do not keep it from being used. */
  warnings: [],
  /** Whether the last four lag behind what was typed. */
  isPending: false,
};

const [nextLoad, nextCheck] = [superseding(), superseding()];
let base, stamp, loaded, listedBase;

export const keyOf = ({ rule, index }) => `${rule} ${index}`;

/** Tells a wording from the others wherever it stands in its rule. */
export const identityOf = ({ rule, plan, say, when }) => JSON.stringify([rule, plan, say, when]);

export const isEdited = () => Object.keys(ruleFile.edits).length > 0 || base !== ruleFile.stored?.text;

export const isOutdated = () => isEdited() && stamp !== ruleFile.stored.stamp;

/** The text to say rows with: the draft, if it is edited and sound. */
export const soundDraft = () => (isEdited() && ruleFile.faults.length === 0 ? ruleFile.text : undefined);

/** What goes by the stored rules, or changes them, would pass over a draft. */
export function requireNoEdits() {
  if (isEdited()) throw new Error("Approve or discard your edits of the rules first.");
}

const storageKey = () => `rules ${ruleFile.model}`;

/** Follows the stored rules. A draft with edits stays as it is. */
export async function load(model) {
  if (loaded === versionOf(model)) return;
  loaded = versionOf(model);
  const signal = nextLoad();
  const isAnother = model.name !== ruleFile.model;
  if (isAnother) forget(model.name);
  const [{ ruleFile: text, revision }, corrections] = await Promise.all([
    call("GetRuleFile", { model: model.name }, signal),
    listAll("ListCorrections", { model: model.name }, "corrections", signal),
  ]);
  const kept = ruleFile.stored ? isEdited() && draft() : JSON.parse(sessionStorage.getItem(storageKey()));
  ruleFile.stored = { text, revision, corrections, stamp: `${corrections.map(({ id }) => id)}\n${text}` };
  await (kept ? restore(kept) : discard());
}

function forget(model) {
  nextCheck();
  base = listedBase = undefined;
  Object.assign(ruleFile, { model, stored: undefined, listed: [], edits: {}, text: "" });
  Object.assign(ruleFile, { placed: [], faults: [], warnings: [], isPending: true });
  for (const type of ["replace", "check"]) ruleEvents.dispatchEvent(new Event(type));
}

const draft = () => ({ base, stamp, edits: ruleFile.edits });

function restore(kept) {
  if (JSON.stringify(kept.edits) !== JSON.stringify(ruleFile.edits)) listedBase = undefined;
  [base, stamp, ruleFile.edits] = [kept.base, kept.stamp, kept.edits];
  return check(0);
}

export const discard = () => restore({ base: ruleFile.stored.text, stamp: ruleFile.stored.stamp, edits: {} });

/** `original` is the wording as it is listed, or nothing for one that is added. Without `edited`, the edit is undone. */
export function editWording(key, original, edited) {
  if (!isEdited()) stamp = ruleFile.stored.stamp;
  if (edited) ruleFile.edits[key] = { ...edited, was: original && identityOf(original) };
  else delete ruleFile.edits[key];
  return check(PAUSE_MS);
}

/** Makes a whole text the draft. One that `isFresh` owes nothing to the draft before it. */
export function editText(text, isFresh = false) {
  if (isFresh || !isEdited()) stamp = ruleFile.stored.stamp;
  if (Object.keys(ruleFile.edits).length > 0) listedBase = undefined;
  [base, ruleFile.edits] = [text, {}];
  return check(isFresh ? 0 : PAUSE_MS);
}

/** Only edits of single wordings can be carried over to other rules. */
export const canRedo = () => stamp?.slice(stamp.indexOf("\n") + 1) === base;

/** Makes the edits again on the stored rules, and returns those whose wordings are no longer there. */
export async function redo() {
  const { text, stamp } = ruleFile.stored;
  const { wordings } = await outline(text, []);
  const [edits, lost] = [{}, []];
  for (const edit of Object.values(ruleFile.edits)) {
    const { rule, was } = edit;
    const found = wordings.find((it) => (was ? identityOf(it) === was : it.rule === rule));
    const index = was ? found?.index : indexAfter([...wordings, ...Object.values(edits)], rule);
    if (found) edits[keyOf({ rule, index })] = { ...edit, index };
    else lost.push(edit);
  }
  await restore({ base: text, stamp, edits });
  return lost;
}

/** The index of a wording that is added to a rule. */
export const indexAfter = (wordings, rule) =>
  wordings.reduce((next, it) => (it.rule === rule ? Math.max(next, it.index + 1) : next), 0);

const outline = (text, edits, signal) => ask("outline", JSON.stringify({ text, edits }), signal);

async function check(pause) {
  const signal = nextCheck();
  ruleFile.isPending = true;
  keep();
  await new Promise((resolve) => setTimeout(resolve, pause));
  signal.throwIfAborted();
  const edits = Object.values(ruleFile.edits);
  const [edited, unedited] = await Promise.all([
    outline(base, edits, signal),
    listedBase !== base && edits.length > 0 && outline(base, [], signal),
  ]);
  const found = isEdited() ? (await call("CheckRuleFile", { ruleFile: edited.text }, signal)).faults : [];
  const [faults, warnings] = [false, true].map((isWarning) => found.filter(({ warning }) => warning === isWarning));
  Object.assign(ruleFile, { text: edited.text, placed: edited.wordings ?? [], faults, warnings, isPending: false });
  if (listedBase !== base) {
    [listedBase, ruleFile.listed] = [base, (unedited || edited).wordings];
    ruleEvents.dispatchEvent(new Event("replace"));
  }
  ruleEvents.dispatchEvent(new Event("check"));
}

/** A draft outlives a reload, but not its tab, so the browser asks before the page is left. */
function keep() {
  sessionStorage.removeItem(storageKey());
  onbeforeunload = isEdited() ? (event) => event.preventDefault() : null;
  try {
    if (isEdited()) sessionStorage.setItem(storageKey(), JSON.stringify(draft()));
  } catch {
    // It is too large to be stored.
  }
}

/** The wording that stands at a place in the draft's text. Of several on one line, `pick` chooses. */
export function wordingAt(line, pick) {
  const onLine = ruleFile.placed.filter((it) => it.line <= line && line <= it.lastLine);
  return onLine.findLast(pick) ?? onLine[0];
}
