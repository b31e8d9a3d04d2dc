// The server's models, and which of them the views show.

import { listAll } from "./api.js";
import { announce, byId, counted, fill, html } from "./dom.js";

const chooser = byId("model");
let models = [];

/** Fires `change` when another model is chosen, or the chosen one may say other things. */
export const modelEvents = new EventTarget();

/** The chosen model as it was last described, if there is one. */
export const currentModel = () => models.find(({ name }) => name === chooser.value);

export async function refreshModels(wanted = sessionStorage.getItem("model")) {
  models = await listAll("ListModels", {}, "models");
  fill(chooser, models.map(({ name }) => html("option", name === wanted ? { selected: "" } : {}, name)));
  chooser.parentElement.hidden = models.length === 0;
  sessionStorage.setItem("model", chooser.value);
  const model = currentModel();
  const summary = model && `${counted(model.exampleCount, "example")} · ${counted(model.ruleCount, "rule")}`;
  fill(byId("model-summary"), model?.error?.message ?? summary);
  modelEvents.dispatchEvent(new Event("change"));
}

chooser.addEventListener("change", () => {
  announce();
  return refreshModels(chooser.value);
});
