// Listing and undoing corrections, and banning a phrase.

import { call } from "./api.js";
import { announce, button, byId, counted, fill, html, keepingFocus, onSubmit, spelled } from "./dom.js";
import { Draft } from "./drafts.js";
import { refreshModels } from "./models.js";
import { propose } from "./preview.js";
import { requireNoEdits, ruleEvents, ruleFile } from "./rule-file.js";
import { notation, prose } from "./text.js";

const [form, list] = [byId("ban-phrase"), byId("corrections")];
const draft = new Draft(form);

/** The corrections on show. */
let listed;

function showCorrections() {
  draft.open(ruleFile.model);
  const corrections = ruleFile.stored?.corrections ?? [];
  if (corrections === listed) return;
  listed = corrections;
  fill(byId("history").firstElementChild, `${counted(corrections.length, "correction")}, and banning a phrase`);
  keepingFocus(() => fill(list, corrections.map(correctionRow)), form.elements.phrase);
}

async function undo(id) {
  requireNoEdits();
  await call("DeleteCorrections", { model: ruleFile.model, ids: [id] });
  announce(`Correction ${id} is undone.`);
  await refreshModels();
}

function correctionRow({ id, sayOnly, say = sayOnly, sentence, banPhrase, banRule, template }) {
  const kinds = { "say only": sayOnly, say, "ban phrase": banPhrase, "ban rule": banRule, "prefer rule": template };
  const kind = sentence ? spelled(sentence.verdict, "VERDICT_") : Object.keys(kinds).find((name) => kinds[name]);
  const plan = say?.plan.notation;
  const detail = plan ?? sentence?.when;
  const subject = template
    ? html("p", { class: "code" }, notation(template))
    : prose("p", say?.text ?? sentence?.pattern ?? banPhrase ?? "", plan);
  return html(
    "li",
    { class: "bar" },
    html("span", { class: "number", title: "The number by which the command line knows it" }, id),
    html("span", { class: "badge" }, kind),
    html("div", { class: "wide" }, subject, Boolean(detail) && html("p", { class: "note code" }, notation(detail))),
    button("Undo", () => undo(id), { "aria-label": `Undo correction ${id}`, "data-key": `undo ${id}` }),
  );
}

ruleEvents.addEventListener("check", showCorrections);
onSubmit(form, ({ phrase }) => {
  requireNoEdits();
  return propose(
    "Ban this phrase",
    phrase.value,
    { correction: { banPhrase: phrase.value } },
    { onApplied: () => draft.discard() },
  );
});
