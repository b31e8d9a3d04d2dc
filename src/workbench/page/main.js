// Shows the view that the address names, and reports whatever fails.

import { showCorrections } from "./corrections.js";
import { announce, byId, fill } from "./dom.js";
import { currentModel, modelEvents, refreshModels } from "./models.js";
import { showRules } from "./rules.js";
import { showSay } from "./say.js";
import { showTrain } from "./train.js";

const VIEWS = new Map([["train", showTrain], ["say", showSay], ["rules", showRules], ["corrections", showCorrections]]);

/** An address is `#view`, or `#rules/ID` for one rule. Without a model there is only training. */
function route() {
  const model = currentModel();
  const [wanted, argument] = location.hash.slice(1).split("/");
  const view = !model ? "train" : VIEWS.has(wanted) ? wanted : "say";
  for (const name of VIEWS.keys()) {
    byId(`${name}-view`).hidden = name !== view;
    const link = document.querySelector(`nav a[href="#${name}"]`);
    link.ariaCurrent = name === view ? "page" : null;
    link.hidden = !model && name !== view;
  }
  return VIEWS.get(view)(model, argument);
}

addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  if (event.reason.name === "AbortError") return;
  announce();
  fill(byId("problem"), event.reason.message).scrollIntoView({ block: "nearest" });
});
addEventListener("hashchange", () => {
  announce();
  return route();
});
modelEvents.addEventListener("change", route);
refreshModels();
