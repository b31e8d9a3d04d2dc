// Previewing, applying, listing and undoing corrections.

import { call, listAll } from "./api.js";
import { announce, button, byId, counted, fill, html, onSubmit, superseding } from "./dom.js";
import { currentModel, refreshModels } from "./models.js";

const [dialog, wording, apply] = [byId("correct"), byId("wording"), byId("apply")];
const [nextList, nextPreview] = [superseding(), superseding()];

/** The plan whose text is being retyped. */
let retyped;
/** The AddCorrectionRequest that the preview on show stands for. */
let previewed;

export async function showCorrections({ name }) {
  const corrections = await listAll("ListCorrections", { model: name }, "corrections", nextList());
  const none = html("li", { class: "note" }, "None yet. Retype a text, ban or prefer a rule, or ban a phrase.");
  fill(byId("corrections"), corrections.length > 0 ? corrections.map(correctionRow) : none);
}

function correctionRow({ id, say, banPhrase, banRule, template }) {
  const undo = async () => {
    await call("DeleteCorrections", { model: currentModel().name, ids: [id] });
    announce(`Correction ${id} is undone.`);
    byId("corrections").focus();
    await refreshModels();
  };
  const kind = say ? "say" : banPhrase ? "ban phrase" : banRule ? "ban rule" : "prefer rule";
  const subject = html(
    "div",
    { class: "wide" },
    html("p", { dir: "auto", class: template ? "code" : "" }, say?.text ?? banPhrase ?? template),
    html("p", { class: "note code" }, say?.plan.notation),
  );
  const action = button("Undo", undo, { "aria-label": `Undo correction ${id}` });
  return html("li", { class: "bar" }, html("span", { class: "badge" }, kind), subject, action);
}

/** Shows what a correction would change, and offers to apply it. `asked` is the plan on show, if any. */
export function propose(title, subject, correction, asked) {
  open(title, subject, { hasWording: false });
  return preview(correction, asked);
}

export function retype(asked, text) {
  retyped = asked;
  wording.elements.text.value = text;
  open("Give the right text", asked.plan.notation, { hasWording: true });
}

function open(title, subject, { hasWording }) {
  fill(byId("correct-title"), title);
  fill(byId("correct-subject"), subject);
  wording.hidden = !hasWording;
  forgetPreview();
  dialog.showModal();
}

function forgetPreview() {
  for (const id of ["refusal", "preview-summary", "changes"]) fill(byId(id));
  apply.disabled = true;
  return nextPreview();
}

function refuse(error) {
  if (error.name === "AbortError") return;
  forgetPreview();
  fill(byId("refusal"), error.message);
}

async function preview(correction, asked) {
  const signal = forgetPreview();
  const { name: model, exampleCount } = currentModel();
  const compare = (inputs) => call("Preview", { model, correction, inputs, options: asked?.options }, signal);
  fill(byId("preview-summary"), "Finding the texts that would change…");
  try {
    const own = asked && (await compare([{ plan: asked.plan, context: asked.context }]));
    const others = await compare([]);
    previewed = { model, correction, expectedRevision: (own ?? others).revision };
    const plans = counted(others.planCount, "training plan");
    fill(
      byId("preview-summary"),
      own && (own.changes.length > 0 ? "This plan's best text changes. " : "This plan's best text stays. "),
      `${counted(others.changes.length, "text")} would change among the ${exampleCount > 1000 ? "first " : ""}${plans}.`,
    );
    fill(byId("changes"), own?.changes.map(changeRow), others.changes.map(changeRow));
    apply.disabled = false;
  } catch (error) {
    refuse(error);
  }
}

function changeRow({ input, before, after }) {
  const [old, fresh] = [before, after].map(({ outputs: [best], error }) => {
    const text = error ? `Cannot be said: ${error.message}` : (best.text ?? "(a logical form)");
    return text.match(/\s*(?:\p{P}|[^\s\p{P}]+)/gu) ?? [];
  });
  const [keptOld, keptFresh] = commonSubsequence(...[old, fresh].map((words) => words.map((word) => word.trim())));
  const line = (words, kept, tag) => {
    // The space before a changed word is marked only inside a run of them.
    const marked = (word, at) =>
      word.startsWith(" ") && kept.has(at - 1) ? [" ", html(tag, {}, word.slice(1))] : html(tag, {}, word);
    return html("p", { class: tag, dir: "auto" }, words.flatMap((word, at) => (kept.has(at) ? word : marked(word, at))));
  };
  const plan = html("p", { class: "note code" }, input.plan.notation);
  return html("li", {}, plan, line(old, keptOld, "del"), line(fresh, keptFresh, "ins"));
}

/** The positions, in each of two lists, of their longest common subsequence. */
function commonSubsequence(a, b) {
  const longest = Array.from({ length: a.length + 1 }, () => new Uint16Array(b.length + 1));
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1; j >= 0; j--) {
      longest[i][j] = a[i] === b[j] ? longest[i + 1][j + 1] + 1 : Math.max(longest[i + 1][j], longest[i][j + 1]);
    }
  }
  const [inA, inB] = [new Set(), new Set()];
  for (let i = 0, j = 0; i < a.length && j < b.length; ) {
    if (a[i] === b[j]) {
      inA.add(i++);
      inB.add(j++);
    } else if (longest[i + 1][j] >= longest[i][j + 1]) i++;
    else j++;
  }
  return [inA, inB];
}

async function applyPreviewed() {
  apply.disabled = true;
  const { correction } = await call("AddCorrection", previewed);
  dialog.close();
  announce(`Correction ${correction.id} is in force.`);
  await refreshModels();
}

onSubmit(wording, ({ text }) => preview({ say: { plan: retyped.plan, context: retyped.context, text: text.value } }, retyped));
onSubmit(byId("ban-phrase"), ({ phrase }) => propose("Ban this phrase", phrase.value, { banPhrase: phrase.value }));
wording.addEventListener("input", forgetPreview);
dialog.addEventListener("close", forgetPreview);
apply.addEventListener("click", () => applyPreviewed().catch(refuse));
byId("cancel").addEventListener("click", () => dialog.close());
