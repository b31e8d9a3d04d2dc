// The pane of rules: its two views, its mistakes, and approving, discarding, downloading and uploading the file.

import "./corrections.js";
import { announce, button, byId, confirmed, counted, fill, html, keepingFocus } from "./dom.js";
import { download, onFile, readText } from "./files.js";
import { propose } from "./preview.js";
import * as rules from "./rule-file.js";
import { lightLine, showSource } from "./source.js";
import { HIGH_DOUBT, lightWording, wordingWith } from "./wordings.js";

const { ruleFile, ruleEvents } = rules;
const [source, asFile, picker] = [byId("source"), byId("as-file"), byId("upload-rules")];

/** Where the focus came from when a word was picked, and goes back to on Escape. */
let wayBack;

export const showRules = rules.load;

function showAsFile(isFile) {
  asFile.ariaPressed = String(isFile);
  source.hidden = !isFile;
  byId("wordings").hidden = byId("find").disabled = isFile;
  showSource();
}

/** Lights the wording of one of Explain's rules at its `site`, or none. Returns the field in which it can be edited. */
export function lightRule(rule) {
  const first = rule && rules.wordingAt(rule.line, ({ say }) => say === rule.wording.say);
  // Equal wordings of several rules have one id, and so one line.
  const own = first && rules.identityOf({ ...first, rule: rule.site });
  const wording = (own && ruleFile.placed.find((it) => rules.identityOf(it) === own)) ?? first;
  return source.hidden ? lightWording(wording) : lightLine(wording?.line ?? rule?.line, wording?.column);
}

/** Puts the focus on a rule's wording. `back` finds the element that Escape returns it to. */
export function goToRule(rule, back) {
  const field = lightRule(rule);
  if (!field) return announce("No wording of the rule file wrote this.");
  wayBack = back;
  field.focus();
}

function goToFault(fault) {
  const wording = wordingWith(fault);
  if (!wording) showAsFile(true);
  (source.hidden ? lightWording(wording) : lightLine(fault.line || 1, fault.column))?.focus();
}

function showState() {
  const faultItem = (fault, at) => {
    const place = button(fault.line ? `Line ${fault.line}` : "The file", () => goToFault(fault), { class: "quiet" });
    place.dataset.key = `fault ${at}`;
    return html("li", {}, place, " ", fault.message);
  };
  const items = [...ruleFile.faults, ...ruleFile.warnings].map(faultItem);
  keepingFocus(() => fill(byId("faults"), items), byId("rules-title"));
  byId("faults").classList.toggle("mild", ruleFile.faults.length === 0);
  byId("discard").hidden = !rules.isEdited();
  byId("outdated").hidden = !rules.isOutdated();
  byId("redo").hidden = !rules.canRedo();
}

/** Waits until all that was typed has been checked. */
async function checked() {
  while (ruleFile.isPending)
    await new Promise((resolve) => ruleEvents.addEventListener("check", resolve, { once: true }));
}

async function approve() {
  await checked();
  if (rules.isOutdated())
    throw new Error("The stored rules have changed. Redo your edits on them, or discard your edits.");
  if (ruleFile.faults.length > 0) {
    goToFault(ruleFile.faults[0]);
    throw new Error(`Nothing is approved, since the rules have ${counted(ruleFile.faults.length, "mistake")}.`);
  }
  const doubtful = ruleFile.placed.filter(({ doubt }) => doubt >= HIGH_DOUBT).length;
  const subject = [
    `All ${counted(ruleFile.placed.length, "wording")} become yours, and no training will change them.`,
    doubtful > 0 ? ` That includes ${doubtful} with a doubt of ${HIGH_DOUBT} or more.` : "",
  ];
  const change = { draftRuleFile: ruleFile.text };
  await propose("Approve these rules", subject.join(""), change, { onApplied: rules.discard });
}

const mayDropEdits = (question, verb) => confirmed(question, "The edits that you have not approved are lost.", verb);

async function discard() {
  if (!(await mayDropEdits("Discard your edits?", "Discard"))) return;
  announce();
  byId("approve").focus();
  await rules.discard();
}

async function redo() {
  byId("approve").focus();
  const lost = await rules.redo();
  announce("Your edits are made on the new rules.");
  const quoted = lost.map(({ say }) => `“${say}”`).join(", ");
  if (lost.length > 0) throw new Error(`The rules no longer have the wordings that you changed to ${quoted}.`);
}

async function upload(file) {
  const text = await readText(file).finally(() => (picker.value = ""));
  if (rules.isEdited() && !(await mayDropEdits(`Replace your draft with ${file.name}?`, "Replace"))) return;
  await rules.editText(text, true);
  if (!ruleFile.listed) showAsFile(true);
  announce(`${file.name} is now your draft. Nothing is stored until you approve it.`);
}

async function downloadRules() {
  await checked();
  download(`${ruleFile.model}.toml`, [ruleFile.text], "application/toml");
}

ruleEvents.addEventListener("check", showState);
asFile.addEventListener("click", () => checked().then(() => showAsFile(source.hidden)));
byId("approve").addEventListener("click", approve);
byId("discard").addEventListener("click", discard);
byId("redo").addEventListener("click", redo);
byId("download-rules").addEventListener("click", downloadRules);
byId("rule-scroller").addEventListener("keydown", ({ key }) => key === "Escape" && wayBack?.()?.focus());
onFile(picker, byId("rule-pane"), upload);
