// The panel that explains the open row or a typed plan: its best texts, and the wording behind each word.

import { call } from "./api.js";
import { arrowKeys, byId, fill, html, keepingFocus, reveal, spelled, stopAt, superseding } from "./dom.js";
import { retype } from "./preview.js";
import { ruleEvents, ruleFile, soundDraft } from "./rule-file.js";
import { goToRule, lightRule } from "./rule-pane.js";
import { forgetSentences, showSentences } from "./sentences.js";
import { direction, notation, prose } from "./text.js";
import { colour, drawTrees, nest } from "./trees.js";

const BEST_TEXTS = 4;
/** The options with which Explain is tried again after a refusal, by its reason. */
const RETRIES = { NO_REALIZER: { form: "OUTPUT_FORM_LOGICAL_FORM" }, WITHHELD: { maxDoubt: 1 } };

/** Whoever asks for an explanation puts this in its place. It fires `move` when it is for another row, or for none. */
export const panel = byId("explanation");
const [words, derivation, trees, lesson, failure] = ["words", "derivation", "trees", "lesson", "failure"].map(byId);
const [outputs, more, retypeButton] = ["outputs", "derivation-details", "retype"].map(byId);
const [caveatList, nextExplanation] = [byId("caveats"), superseding()];

/** What is explained: a `plan` and its `context`, with the position of its `row` if it has one, for this `model`. */
let asked;
/** The ExplainResponse on show, and the chosen one of its explanations. */
let response, explanation;

export const explained = () => asked;

/** With an `offset`, goes on to the wording of the word at that code point. */
export async function explain(subject, offset) {
  asked = { ...subject, model: ruleFile.model };
  clear();
  panel.hidden = false;
  panel.dispatchEvent(new Event("move"));
  await refresh();
  const at = explanation?.spans.findLastIndex(({ start }) => start <= offset) ?? -1;
  if (at >= 0) pick(words.querySelectorAll("button")[at]);
}

export function closeExplanation() {
  nextExplanation();
  [asked, panel.hidden] = [undefined, true];
  lightRule();
  panel.dispatchEvent(new Event("move"));
}

function clear() {
  response = explanation = undefined;
  for (const part of [words, caveatList, lesson, failure]) fill(part);
  more.hidden = retypeButton.hidden = true;
  forgetSentences();
}

async function refresh() {
  const signal = nextExplanation();
  const { model, plan, context, guess } = asked;
  const attempt = (options) =>
    call("Explain", { model, plan, context, options, draftRuleFile: soundDraft() }, signal).catch((error) => {
      const retry = RETRIES[error.reason];
      if (!retry || Object.keys(retry).every((name) => name in options)) throw error;
      return attempt({ ...options, ...retry }).then((answer) => ({ ...answer, refusal: error }));
    });
  try {
    response = await attempt({ nBest: BEST_TEXTS, guess });
  } catch (error) {
    if (signal.aborted) throw error;
    keepingFocus(clear, byId("rows-title"));
    fill(failure, error.message);
    retypeButton.hidden = !["UNKNOWN_LABEL", "UNKNOWN_VALUE", "NO_DERIVATION", "WITHHELD"].includes(error.reason);
    return;
  }
  keepingFocus(() => {
    fill(failure, response.refusal?.reason === "WITHHELD" && response.refusal.message);
    fill(outputs, response.explanations.map(outputChoice));
    choose(0);
  }, retypeButton);
  showSentences(asked, signal);
}

function outputChoice({ output }, index) {
  const radio = html("input", { type: "radio", name: "output", value: index, "data-key": `output ${index}` });
  radio.checked = index === 0;
  return html("label", {}, radio, prose("span", output.text ?? `Logical form ${index + 1}`, asked.plan.notation));
}

function choose(index) {
  explanation = response.explanations[index];
  const { output, steps, spans } = explanation;
  const [text, plan] = [output.text ?? "", asked.plan.notation];
  // A realizer does not say which wording wrote which word.
  fill(words, spans.length > 0 ? wordButtons(text, spans) : Boolean(text) && prose("span", text, plan));
  words.dir = direction(text, plan);
  fill(caveatList, caveats(output).join(" "));
  fill(lesson);
  fill(derivation, nest(steps).map(stepButton));
  fill(trees, Boolean(output.logicalForm?.tree?.nodes.length) && drawTrees(response.plan, explanation));
  for (const toolbar of [words, derivation]) stopAt(toolbar, toolbar.querySelector("button"));
  more.hidden = false;
  more.open ||= spans.length === 0;
  retypeButton.hidden = output.text === undefined;
}

/** Words and marks with no space between them stay on one line if they fit. */
function wordButtons(text, spans) {
  const codePoints = [...text];
  const slice = (start, end) => codePoints.slice(start, end).join("");
  const parts = [];
  spans.forEach(({ start, end, step, planNode, logicalFormNode }, at) => {
    const gap = slice(spans[at - 1]?.end ?? 0, start);
    if (gap || at === 0) parts.push(gap, html("span", { class: "joined" }));
    const origin = { "data-step": step, "data-plan": planNode, "data-form": logicalFormNode, "data-key": `word ${at}` };
    parts.at(-1).append(html("button", { class: colour(step), dir: "auto", ...origin }, slice(start, end)));
  });
  return [...parts, slice(spans.at(-1).end)];
}

function caveats({ text, values, trust, doubt, reasons }) {
  const doubtful = values.filter(({ outcome }) => ["OUTCOME_SILENT", "OUTCOME_GUESSED"].includes(outcome));
  return [
    soundDraft()
      ? "This is the text with your edits."
      : `Trust: ${spelled(trust, "TRUST_")}. Doubt: ${doubt.toFixed(2)}.`,
    ...reasons.map((reason) => reason.replace(/\.?$/, ".")),
    ...(text === undefined ? ["This model's logical forms need a realizer to become text."] : []),
    ...doubtful.map(({ label, value, outcome }) => `${label}=${value} is ${spelled(outcome, "OUTCOME_")}.`),
  ];
}

const ruleOf = (step) => response.rules.find(({ id }) => id === explanation.steps[step].ruleId);

/** A step's rule, with the name in the `site` that it fills. */
function ruleAtSite(step) {
  const node = nest(explanation.steps)[step];
  const around = node.parent ? ruleOf(node.parent.index).wording.say.replaceAll("{{", "") : "{Text}";
  const sites = around.match(/(?<=\{\s*)\p{Lu}[\p{L}\p{N}_]*/gu) ?? [];
  return { ...ruleOf(step), site: sites[node.parent?.children.indexOf(node) ?? 0] };
}

function stepButton({ index, depth }) {
  const attributes = { class: `code ${colour(index)}`, "data-step": index, "data-key": `step ${index}` };
  const element = html("button", attributes, notation(ruleOf(index).template));
  element.style.marginLeft = `${Math.min(depth, 8) * 12}px`;
  return element;
}

/** Lights all that the element's wording says and writes, and marks the element's own nodes. */
function light(element) {
  const { step, plan, form } = element.dataset;
  for (const other of panel.querySelectorAll("[data-step]")) {
    const { dataset } = other;
    const isSame = dataset.form === undefined ? plan && dataset.plan === plan : dataset.form === form;
    other.classList.toggle("lit", dataset.step === step);
    other.classList.toggle("pointed", Boolean(isSame) && other.tagName !== "BUTTON");
  }
  reveal(trees, trees.querySelector(".node.pointed[data-plan]") ?? trees.querySelector(".node.lit"));
  const rule = ruleAtSite(step);
  const example = response.examples.find(({ id }) => rule.exampleIds.includes(id));
  const source = example && `Taught by ${example.metadata.$source ?? `example ${example.id}`}: `;
  fill(lesson, example && [source, prose("span", example.text ?? "", example.plan.notation)]);
  lightRule(rule);
}

function pick(element) {
  const { step, key } = element.dataset;
  light(element);
  goToRule(ruleAtSite(step), () => panel.querySelector(`[data-key="${key}"]`) ?? words.querySelector("button"));
}

const onStep = (type, action) =>
  panel.addEventListener(type, ({ target }) => target.closest("[data-step]") && action(target.closest("[data-step]")));

// Under the pointer nothing may move between press and release.
onStep("focusin", (element) => element.matches(":focus-visible") && light(element));
onStep("click", pick);
arrowKeys(words);
arrowKeys(derivation);
outputs.addEventListener("change", ({ target }) => choose(target.value));
retypeButton.addEventListener("click", () => retype(asked, explanation?.output.text ?? ""));
ruleEvents.addEventListener("check", () => asked && (asked.model === ruleFile.model ? refresh() : closeExplanation()));
