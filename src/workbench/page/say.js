// A plan's best texts, and the cause of each word.

import { call, CallError } from "./api.js";
import { retype } from "./corrections.js";
import { arrowKeys, byId, fill, html, onSubmit, spelled, superseding } from "./dom.js";
import { currentModel } from "./models.js";
import { describeRule } from "./rules.js";
import { colour, drawTrees, nest } from "./trees.js";

const form = byId("ask");
const answer = byId("answer");
const nextAsk = superseding();

/** The model that the form was filled in for. */
let modelName;
/** The plan, context and options that were last asked about. */
let asked;
/** The ExplainResponse on show, and the chosen one of its explanations. */
let response, explanation;
/** What stays lit while nothing is pointed at, and what is lit now. */
let pinned, lit;

export async function showSay(model) {
  if (model.name !== modelName) {
    answer.hidden = byId("failure").hidden = true;
    const { examples } = await call("ListExamples", { model: model.name, pageSize: 1 }, nextAsk()).catch((error) => {
      // A replica has no examples to start from.
      if (error.reason === "READ_ONLY_REPLICA") return { examples: [] };
      throw error;
    });
    modelName = model.name;
    form.elements.plan.value = examples[0]?.plan.notation ?? "";
    form.elements.context.value = Object.entries(examples[0]?.context ?? {}).map((pair) => pair.join("=")).join(", ");
  }
  if (form.elements.plan.value) await ask(form.elements);
}

async function ask({ plan, context, count, guess }) {
  const options = { nBest: count.valueAsNumber || 1, guess: guess.checked };
  asked = { plan: { notation: plan.value }, context: parseContext(context.value), options };
  try {
    response = await explain(nextAsk());
  } catch (error) {
    if (!(error instanceof CallError)) throw error;
    [answer.hidden, byId("failure").hidden, byId("teach").hidden] = [true, false, error.reason === "INVALID_PLAN"];
    return fill(byId("failure").firstElementChild, error.message);
  }
  [answer.hidden, byId("failure").hidden] = [false, true];
  fill(byId("outputs"), response.explanations.map(outputRow));
  choose(0);
}

function parseContext(text) {
  const pairs = text.split(",").filter((pair) => pair.trim());
  return Object.fromEntries(
    pairs.map((pair) => {
      const [name, ...value] = pair.split("=");
      if (value.length === 0) throw new Error(`The context needs name=value, not “${pair.trim()}”.`);
      return [name.trim(), value.join("=").trim()];
    }),
  );
}

/** Without a realizer, a model of OpenCCG's logical forms can still show those. */
function explain(signal) {
  const attempt = () => call("Explain", { model: currentModel().name, ...asked }, signal);
  return attempt().catch((error) => {
    if (error.reason !== "NO_REALIZER") throw error;
    asked.options.form = "OUTPUT_FORM_LOGICAL_FORM";
    return attempt();
  });
}

function outputRow({ output }, index) {
  return html(
    "label",
    {},
    html("input", { type: "radio", name: "output", value: index, ...(index === 0 && { checked: "" }) }),
    html("span", { dir: "auto" }, output.text ?? `Logical form ${index + 1}`),
    html("span", { class: "note", title: "Score: higher is better" }, output.score.toFixed(2)),
  );
}

function choose(index) {
  explanation = response.explanations[index];
  const { output, steps, spans } = explanation;
  fill(byId("sentence"), words(output.text ?? "", spans));
  fill(byId("caveats"), caveats(output).join(" "));
  fill(byId("trees"), drawTrees(response.plan, explanation));
  fill(byId("derivation"), nest(steps).map(stepRow));
  byId("retype").hidden = output.text === undefined;
  pin(answer.querySelector("[data-step]"));
}

function words(text, spans) {
  const codePoints = [...text];
  const slice = (start, end) => codePoints.slice(start, end).join("");
  const word = ({ start, end, step, planNode, logicalFormNode }, index) => {
    const cause = { "data-step": step, "data-plan": planNode, "data-form": logicalFormNode };
    const element = html("button", { class: colour(step), tabindex: index ? -1 : 0, ...cause }, slice(start, end));
    return [slice(spans[index - 1]?.end ?? 0, start), element];
  };
  return [...spans.flatMap(word), slice(spans.at(-1)?.end ?? 0)];
}

function caveats({ text, values, backOffs }) {
  const doubtful = values.filter(({ outcome }) => ["OUTCOME_SILENT", "OUTCOME_GUESSED"].includes(outcome));
  return [
    ...(text === undefined ? ["This model's logical forms need a realizer to become text."] : []),
    ...doubtful.map(({ label, value, outcome }) => `${label}=${value} is ${spelled(outcome, "OUTCOME_")}.`),
    ...new Set(backOffs.map(({ label, step }) => `Back-off at ${label}: ${spelled(step, "BACK_OFF_STEP_")}.`)),
  ];
}

const ruleOf = (step) => response.rules.find(({ id }) => id === explanation.steps[step].ruleId);

function stepRow({ index, depth }) {
  const attributes = { class: `code ${colour(index)}`, tabindex: index ? -1 : 0, "data-step": index };
  const row = html("button", attributes, ruleOf(index).template);
  row.style.marginLeft = `${Math.min(depth, 8) * 12}px`;
  return row;
}

function pin(element) {
  light((pinned = element));
}

/** Lights all that the element's rule says and writes, and marks the element's own nodes. */
function light(element) {
  if (element === lit) return;
  const { step, plan, form } = (lit = element).dataset;
  for (const other of answer.querySelectorAll("[data-step]")) {
    const { dataset } = other;
    const isSame = dataset.form === undefined ? plan && dataset.plan === plan : dataset.form === form;
    other.classList.toggle("lit", dataset.step === step);
    other.classList.toggle("pointed", Boolean(isSame));
  }
  const rule = ruleOf(step);
  const examples = response.examples.filter(({ id }) => rule.exampleIds.includes(id)).slice(0, 2);
  const more = rule.exampleCount > examples.length && html("a", { href: `#rules/${rule.id}` }, "More examples");
  fill(byId("cause"), describeRule(rule, examples, asked), more);
}

const target = (event) => event.target.closest("[data-step]");

answer.addEventListener("pointerover", (event) => light(target(event) ?? pinned));
answer.addEventListener("pointerleave", () => light(pinned));
for (const type of ["click", "focusin"]) answer.addEventListener(type, (event) => target(event) && pin(target(event)));
arrowKeys(byId("sentence"));
arrowKeys(byId("derivation"));
byId("outputs").addEventListener("change", (event) => choose(event.target.value));
byId("retype").addEventListener("click", () => retype(asked, explanation.output.text));
byId("teach").addEventListener("click", () => retype(asked, ""));
onSubmit(form, ask);
