// Saying a plan that is typed in.

import { byId, onSubmit } from "./dom.js";
import { Draft } from "./drafts.js";
import { explain, panel } from "./explanation.js";
import { ruleEvents, ruleFile } from "./rule-file.js";

const form = byId("ask");
const draft = new Draft(form);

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

ruleEvents.addEventListener("check", () => draft.open(ruleFile.model));
onSubmit(form, ({ plan, context, guess }) => {
  const asked = { plan: { notation: plan.value }, context: parseContext(context.value), guess: guess.checked };
  byId("own-answer").append(panel);
  return explain(asked);
});
