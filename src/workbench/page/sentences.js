// The sentences that say a row, each to be approved or rejected by itself.

import { call } from "./api.js";
import { announce, button, byId, fill, html, keepingFocus } from "./dom.js";
import { refreshModels } from "./models.js";
import { isEdited, requireNoEdits, ruleFile } from "./rule-file.js";
import { notation } from "./text.js";

const list = byId("sentences");

export const forgetSentences = () => fill(list);

/** A draft is approved as a whole, and some models have no sentences, so the list may stay empty. */
export async function showSentences({ plan, context }, signal) {
  const request = { model: ruleFile.model, inputs: [{ plan, context }] };
  const none = (error) => (error.code ? {} : Promise.reject(error));
  const { sentences = [], revision } = isEdited() ? {} : await call("ListSentences", request, signal).catch(none);
  const items = sentences.map((sentence, at) => sentenceItem(sentence, at, revision));
  keepingFocus(() => fill(list, items), byId("retype"));
}

function sentenceItem(sentence, at, expectedRevision) {
  const judge = async (verdict, outcome) => {
    requireNoEdits();
    await call("JudgeSentences", {
      model: ruleFile.model,
      sentences: [{ id: sentence.id, verdict }],
      expectedRevision,
    });
    announce(`“${sentence.pattern}” is ${outcome}.`);
    await refreshModels();
  };
  const offer = (label, verdict, outcome) =>
    sentence.verdict === verdict
      ? html("span", { class: "badge good", tabindex: -1, "data-key": `${label} ${at}` }, outcome)
      : button(label, () => judge(verdict, outcome), { "data-key": `${label} ${at}` });
  const when = Boolean(sentence.when) && html("p", { class: "note code" }, "when ", notation(sentence.when));
  return html(
    "li",
    { class: "bar" },
    html("div", { class: "wide" }, html("p", { class: "code" }, notation(sentence.pattern)), when),
    html(
      "div",
      { class: "bar" },
      offer("Approve", "VERDICT_APPROVE", "approved"),
      offer("Reject", "VERDICT_REJECT", "rejected"),
    ),
  );
}
