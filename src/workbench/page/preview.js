// The dialog that shows what a correction or a rule file would change, and applies it.

import { call } from "./api.js";
import { difference } from "./changes.js";
import { announce, byId, counted, fill, html, onSubmit, superseding } from "./dom.js";
import { Draft } from "./drafts.js";
import { longList } from "./lists.js";
import { currentModel, modelEvents, refreshModels } from "./models.js";
import { requireNoEdits, ruleFile } from "./rule-file.js";
import { direction, notation } from "./text.js";

const [dialog, rightText, apply] = [byId("correct"), byId("right-text"), byId("apply")];
const draft = new Draft(rightText);
const nextPreview = superseding();

/**
 * What the dialog is open for: its `model`, the `revision` that the page showed, the row that was `asked` about if any,
 * and what to do `onApplied`.
 */
let task;
/** The change that the preview on show stands for: a `correction` or a `draftRuleFile`. */
let previewed;

/** Shows what a change would do, and offers to apply it. */
export function propose(title, subject, change, details) {
  rightText.hidden = true;
  open(title, subject, details);
  return preview(change);
}

/** Asks for the right text of a row, starting from what was typed for it before or else from `text`. */
export function retype(asked, text) {
  requireNoEdits();
  const field = rightText.elements.text;
  draft.open(JSON.stringify([ruleFile.model, asked.plan, asked.context]));
  if (draft.isBlank) field.value = text;
  field.dir = text ? direction(text, asked.plan.notation) : "auto";
  rightText.hidden = false;
  open("Give the right text", notation(asked.plan.notation), { asked, onApplied: () => draft.discard() });
}

function open(title, subject, details) {
  task = { model: currentModel(), revision: ruleFile.stored.revision, ...details };
  announce();
  fill(byId("correct-title"), title);
  fill(byId("correct-subject"), subject);
  forgetPreview();
  dialog.showModal();
}

function forgetPreview() {
  for (const id of ["refusal", "added", "preview-summary", "changes", "more-changes"]) fill(byId(id));
  apply.disabled = true;
  return nextPreview();
}

function refuse(error) {
  if (error.name === "AbortError") return;
  forgetPreview();
  const isLate = error.reason === "REVISION_CHANGED";
  fill(
    byId("refusal"),
    isLate ? "Nothing was stored: the model has changed meanwhile. Cancel, and look again." : error.message,
  );
}

async function preview(change) {
  const signal = forgetPreview();
  const { model, asked } = task;
  const compare = (inputs) => call("Preview", { model: model.name, ...change, inputs }, signal);
  fill(byId("preview-summary"), "Finding the texts that would change…");
  try {
    const own = asked && (await compare([{ plan: asked.plan, context: asked.context }]));
    const others = await compare([]);
    previewed = change;
    const examples = `${model.exampleCount > others.planCount ? "first " : ""}${counted(others.planCount, "example")}`;
    fill(byId("added"), others.wordings.map(addedWording));
    fill(
      byId("preview-summary"),
      own && (own.changes.length > 0 ? "This row's text changes. " : "This row's text stays. "),
      `${counted(others.changes.length, "text")} would change among the ${examples}.`,
    );
    fill(byId("more-changes"), longList(byId("changes"), [...(own?.changes ?? []), ...others.changes], changeRow));
    apply.disabled = false;
  } catch (error) {
    refuse(error);
  }
}

const addedWording = ({ say, when }) =>
  html(
    "li",
    {},
    "Adds ",
    html("code", {}, notation(say)),
    Boolean(when) && [" when ", html("code", {}, notation(when))],
  );

/** Takes a TextChange. */
function changeRow({ input: { plan }, before, after }) {
  const text = ({ outputs: [best], error }) =>
    error ? `Cannot be said: ${error.message}` : (best.text ?? "(a logical form)");
  const cells = html("p", { class: "note code brief" }, notation(plan.notation));
  return html("li", {}, cells, difference(text(before), text(after), plan.notation));
}

async function applyPreviewed() {
  apply.disabled = true;
  const { correction, draftRuleFile } = previewed;
  const request = { model: task.model.name, expectedRevision: task.revision };
  const answer = correction
    ? await call("AddCorrection", { ...request, correction })
    : await call("ApplyRuleFile", { ...request, ruleFile: draftRuleFile });
  dialog.close();
  announce(correction ? `Correction ${answer.correction.id} is in force.` : "The rules are approved.");
  await Promise.all([task.onApplied(), refreshModels()]);
}

onSubmit(rightText, ({ text, only }) => {
  const { plan, context } = task.asked;
  return preview({ correction: { [only.checked ? "sayOnly" : "say"]: { plan, context, text: text.value } } });
});
rightText.addEventListener("input", forgetPreview);
dialog.addEventListener("close", () => dialog.open || forgetPreview());
apply.addEventListener("click", () => applyPreviewed().catch(refuse));
byId("cancel").addEventListener("click", () => dialog.close());
addEventListener("hashchange", () => dialog.close());
modelEvents.addEventListener("change", () => currentModel()?.instance === task?.model.instance || dialog.close());
