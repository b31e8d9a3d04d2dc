// Shows the step that the address names, and reports whatever fails.

import { Unreachable } from "./api.js";
import { announce, byId, fill } from "./dom.js";
import { currentModel, isTraining, modelEvents, refreshModels } from "./models.js";
import "./own-plan.js";
import { showReport } from "./report.js";
import { showRules } from "./rule-pane.js";
import { showRows } from "./rows.js";
import { showRun } from "./run.js";
import { resumeUpload } from "./upload.js";

/** Each step, with what brings it up to date for a model. */
const STEPS = { examples: [], report: [showRun, showReport], rules: [showRules, showRows] };

/** A model that cannot be opened has only its report, which says why. */
function route() {
  const model = currentModel();
  const open = Object.keys(STEPS).slice(0, !model ? 1 : model.error ? 2 : 3);
  const wanted = location.hash.slice(1);
  const step = open.includes(wanted) ? wanted : model && isTraining(model) ? "report" : open.at(-1);
  // With the step in the address, neither a reload nor a change in the model leaves it.
  if (step !== wanted) history.replaceState(null, "", `#${step}`);
  const focused = document.activeElement;
  for (const name of Object.keys(STEPS)) {
    byId(`${name}-view`).hidden = name !== step;
    const link = document.querySelector(`nav a[href="#${name}"]`);
    link.ariaCurrent = name === step ? "step" : null;
    link.hidden = !open.includes(name);
  }
  if (focused.closest("[hidden]")) byId(`${step}-view`).querySelector("h2").focus({ preventScroll: true });
  return Promise.all(STEPS[step].map((show) => show(model)));
}

/** The first click of a double one may move things, so that the second would press another button. */
function ignoreSecondClick(event) {
  if (event.detail < 2 || !event.target.closest("button")) return;
  event.preventDefault();
  event.stopPropagation();
}

/** The address names the step, so a link within a step only moves the focus. */
function skip(event) {
  event.preventDefault();
  byId(event.target.hash.slice(1)).focus();
}

for (const link of document.querySelectorAll(".skip")) link.addEventListener("click", skip);
addEventListener("click", ignoreSecondClick, { capture: true });
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  if (event.reason.name === "AbortError") return;
  announce();
  // The next poll that is answered takes the first of these away.
  fill(byId(event.reason instanceof Unreachable ? "offline" : "problem"), event.reason.message);
});
addEventListener("hashchange", () => {
  announce();
  return route();
});
modelEvents.addEventListener("change", route);
refreshModels().then(resumeUpload);
