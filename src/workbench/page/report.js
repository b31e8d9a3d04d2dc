// What a model has understood of its examples, and what it could not.

import { call, unless } from "./api.js";
import { byId, counted, figure, fill, html, keepingFocus, superseding } from "./dom.js";
import { findings } from "./lists.js";
import { isTraining, versionOf } from "./models.js";

const nextReport = superseding();

/** The version of the model that the report is of, and the upload whose skipped rows are listed. */
let reported, listed;

/** The model never gets the rows that an upload skips, so only this tab can list them. */
export function keepSkippedRows({ instance, faults, faultCount }) {
  sessionStorage.setItem("skipped rows", JSON.stringify({ instance, faults, faultCount }));
}

export async function showReport(model) {
  showSkippedRows(model);
  const version = model.exampleCount > 0 && !isTraining(model) ? versionOf(model) : undefined;
  if (version === reported) return;
  const isSameModel = version && reported?.startsWith(`${model.name} ${model.instance} `);
  reported = version;
  const signal = nextReport();
  const show = (...parts) => keepingFocus(() => fill(byId("report"), ...parts), byId("report-title"));
  if (!isSameModel) show(Boolean(version) && html("p", { class: "note" }, "Checking the rules against the examples…"));
  if (!version) return;
  const { report } = await call("GetReport", { model: model.name }, signal).catch(unless("READ_ONLY_REPLICA", {}));
  show(report && parts(report, model));
}

function showSkippedRows({ instance }) {
  if (instance === listed) return;
  listed = instance;
  const upload = JSON.parse(sessionStorage.getItem("skipped rows"));
  const { faults, faultCount = 0 } = upload?.instance === instance ? upload : {};
  fill(byId("skipped-rows"), findings(`${counted(faultCount, "row")} of the file skipped`, faults, faultCount, true));
}

function parts({ replay, labels, ...report }, model) {
  const list = (count, noun, fate, items, isOpen) => findings(`${counted(count, noun)} ${fate}`, items, count, isOpen);
  const leftOut = report.leftOut.map(({ unexplained, sentence, ...place }) => ({
    ...place,
    message: `No column explains ${unexplained.join(", ")}.`,
    text: sentence,
  }));
  const choices = (replay?.unexplainedChoices ?? []).map(({ rule, wordings }) => ({
    source: rule,
    message: wordings.map((wording) => `“${wording}”`).join(", "),
  }));
  return [
    replay && [scores(replay), warnings(replay, model)],
    list(report.skippedCount, "example", "skipped", report.skipped, true),
    list(replay?.contradictedCount ?? 0, "example", "that the rules contradict", replay?.contradicted, true),
    list(replay?.unsaidCount ?? 0, "example", "that the rules cannot say", replay?.unsaid, true),
    list(report.leftOutCount, "sentence", "left out", leftOut),
    list(report.doubtfulCount, "example", "learned from in part", report.doubtful),
    list(choices.length, "choice", "of words that no column predicts: synonyms, or a column is missing", choices),
    labels.length > 0 && html("details", {}, html("summary", { "data-key": "columns" }, "Columns"), columns(labels)),
  ];
}

function scores({ planCount, unsaidCount, contradictedCount, heldOutCount, heldOutRightCount, heldOutRefusedCount }) {
  const score = (part, whole, caption) =>
    whole > 0 && html("p", {}, html("strong", {}, `${figure(part)} of ${figure(whole)}`), " ", caption);
  return html(
    "div",
    { class: "scores" },
    score(planCount - unsaidCount - contradictedCount, planCount, "examples are said in agreement with their texts"),
    score(heldOutRightCount, heldOutCount, "came out right when they were held out from learning"),
    score(heldOutRefusedCount, heldOutCount, "were refused when they were held out"),
  );
}

function warnings({ unfit, likelyLanguage }, { settings }) {
  const language = `The texts write their figures as ${likelyLanguage} does, and the model's language is ${
    settings.language || "not set"
  }. Train again in that language.`;
  return [unfit, likelyLanguage && language].filter(Boolean).map((text) => html("p", { class: "problem" }, text));
}

function columns(labels) {
  const row = ({ label, exampleCount, forms, conditions }) =>
    html(
      "li",
      {},
      html("code", {}, label),
      ` is in ${counted(exampleCount, "example")}.`,
      [...forms, ...conditions].map((fact) => html("p", { class: "note" }, fact)),
    );
  return html("ul", { class: "rows" }, labels.map(row));
}
