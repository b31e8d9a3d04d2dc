// The server's models, and which of them the views show. Others may change them at any time, so they are polled.

import { listAll } from "./api.js";
import { announce, byId, counted, fill, html } from "./dom.js";

const POLL_MS = 1500;
/** How the name of a model starts while an upload is still making it. */
const UNFINISHED = "unfinished-upload.";

const [chooser, locked] = [byId("model"), byId("locked")];
let models = [];
/** The chosen model's description as the views were last told it. */
let told;
/** Counts the refreshes that were begun and names the latest that was shown, since answers may overtake each other. */
let [begun, shown] = [0, 0];
let nextPoll;
/** How often the server has come back. What a view asked for while it was away has to be asked again. */
let returns = 0;

/** Fires `change` when another model is chosen or the chosen one's description changes. */
export const modelEvents = new EventTarget();

/** The chosen model as it was last described, if there is one. */
export const currentModel = () => models.find(({ name }) => name === chooser.value);

export const isTraining = ({ run }) => ["RUN_STATE_QUEUED", "RUN_STATE_RUNNING"].includes(run?.state);

export const isOpening = ({ error }) => error?.reason === "MODEL_OPENING";

/** Differs between two descriptions if the models may say different things. */
export const versionOf = ({ name, instance, revision }) => `${name} ${instance} ${revision} ${returns}`;

export function chooseModel(name) {
  sessionStorage.setItem("model", name);
  // A listing that is already under way may lack a new model.
  shown = begun + 1;
  return refreshModels();
}

export async function refreshModels() {
  const turn = ++begun;
  clearTimeout(nextPoll);
  const listed = await listAll("ListModels", {}, "models").catch((error) => {
    if (error.reason === "BAD_TOKEN") return showLock();
    fill(byId("offline"), error.message);
  });
  // After a refusal, polling would ask for a token again and again.
  if (turn === begun && (listed || locked.hidden)) nextPoll = setTimeout(refreshModels, POLL_MS);
  if (!listed || turn < shown) return;
  shown = turn;
  if (byId("offline").textContent) [returns, told] = [returns + 1, undefined];
  fill(byId("offline"));
  locked.hidden = true;
  show(listed.filter(({ name }) => !name.startsWith(UNFINISHED)));
}

function showLock() {
  locked.hidden = false;
  locked.querySelector("button").focus();
}

function show(listed) {
  const names = (list) => list.map(({ name }) => name);
  const options = names(listed).map((name) => html("option", {}, name));
  if (String(names(listed)) !== String(names(models))) fill(chooser, options);
  models = listed;
  const index = Math.max(0, names(models).indexOf(sessionStorage.getItem("model")));
  if (chooser.selectedIndex !== index) chooser.selectedIndex = index;
  chooser.parentElement.hidden = models.length === 0;
  const model = currentModel();
  sessionStorage.setItem("model", chooser.value);
  fill(byId("model-summary"), model && summary(model));
  const description = JSON.stringify(model ?? null);
  if (description === told) return;
  told = description;
  modelEvents.dispatchEvent(new Event("change"));
}

function summary(model) {
  if (model.error) return isOpening(model) ? "Opening…" : "Cannot be opened";
  const state = isTraining(model) ? " · training…" : model.ruleCount === 0 ? " · nothing learned" : "";
  return counted(model.exampleCount, "example") + state;
}

locked.querySelector("button").addEventListener("click", refreshModels);
chooser.addEventListener("change", () => {
  announce();
  return chooseModel(chooser.value);
});
