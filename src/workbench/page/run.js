// How far a model has been trained, and deleting it.

import { call, stream, Unreachable } from "./api.js";
import { chart } from "./chart.js";
import { announce, byId, confirmed, counted, fill, superseding } from "./dom.js";
import { currentModel, isOpening, isTraining, refreshModels } from "./models.js";

const REDRAW_MS = 200;

const nextWatch = superseding();

/** The run that the charts show. */
let charted;

/** What is said of a model comes from its description, which is polled. A run's stream feeds only the charts. */
export function showRun(model) {
  fill(byId("report-title"), `Training of ${model.name}`);
  fill(byId("run-state"), state(model));
  fill(byId("run"), isTraining(model) ? "Stop" : "Train more").hidden = !model.exampleCount;
  byId("onward").hidden = !model.ruleCount || isTraining(model);
  return showCharts(model);
}

function state(model) {
  if (isOpening(model)) return "The server is still opening this model…";
  if (model.error) return `This model cannot be opened. The server says: ${model.error.message}`;
  const { run, epoch, exampleCount, ruleCount } = model;
  if (run?.state === "RUN_STATE_QUEUED") return "Waiting for another model's run to end…";
  if (isTraining(model)) return run.progress ? `Epoch ${run.progress.epoch}${timeLeft(run.progress)}.` : "Starting…";
  if (run?.error) return `The run failed: ${run.error.message}`;
  if (exampleCount === 0) return "This model has no examples.";
  if (ruleCount === 0) return "Nothing could be learned from these examples, so the model can say nothing.";
  const ending = run?.state === "RUN_STATE_CANCELLED" ? "Stopped after" : "Trained for";
  return run || epoch > 0 ? `${ending} ${counted(epoch, "epoch")}.` : "Not trained yet.";
}

const timeLeft = (progress) =>
  progress.timeLeft ? `, with about ${Math.ceil(parseFloat(progress.timeLeft))} s to go` : "";

async function showCharts(model) {
  const run = model.run && `${model.name} ${model.instance} ${model.run.id}`;
  if (run === charted) return;
  charted = run;
  const signal = nextWatch();
  fill(byId("charts"));
  if (!run) return;
  const epochs = new Map();
  const redraw = setInterval(() => drawCharts(epochs), REDRAW_MS);
  try {
    for await (const news of stream("WatchRun", { model: model.name }, signal)) {
      const { progress } = news.run;
      if (progress) epochs.set(progress.epoch, progress);
    }
    drawCharts(epochs);
  } catch (error) {
    // A server that restarts resumes the run, and the next description starts another watch.
    if (!signal.aborted) charted = null;
    if (!(error instanceof Unreachable || error.code)) throw error;
    return;
  } finally {
    clearInterval(redraw);
  }
  await refreshModels();
}

function drawCharts(epochs) {
  if (epochs.size === 0) return;
  const series = (measure) => Array.from(epochs, ([epoch, progress]) => [epoch, progress[measure]]);
  fill(
    byId("charts"),
    chart("Log-likelihood", series("logLikelihood")),
    chart("Examples that were cut anew", series("changedCount")),
  );
}

/** A run goes on without its caller, so this only starts one. */
async function train(model) {
  const caller = new AbortController();
  await stream("Train", { model }, caller.signal).next();
  caller.abort();
}

async function trainOrStop() {
  const model = currentModel();
  await (isTraining(model) ? call("CancelRun", { model: model.name }) : train(model.name));
  await refreshModels();
}

async function deleteModel() {
  const { name } = currentModel();
  const loss = "Its examples, rules and corrections go with it. This cannot be undone.";
  if (!(await confirmed(`Delete ${name}?`, loss, "Delete"))) return;
  await call("DeleteModel", { model: name });
  announce(`${name} is deleted.`);
  await refreshModels();
}

byId("run").addEventListener("click", trainOrStop);
byId("delete").addEventListener("click", deleteModel);
