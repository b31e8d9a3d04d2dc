// Browsing rules, and following one to its examples.

import { call } from "./api.js";
import { propose } from "./corrections.js";
import { button, byId, counted, fill, html, onSubmit, spelled, superseding } from "./dom.js";

const [form, rows, panel] = [byId("search"), byId("rule-rows"), byId("rule")];
const [nextList, nextRule] = [superseding(), superseding()];

/** The description of the model whose rules are listed, and the request for the next page. */
let listed, nextPage;

export async function showRules(model, ruleId) {
  const signal = nextRule();
  fill(panel, html("p", { class: "note" }, "Choose a rule to see the examples that teach it."));
  if (model !== listed) await search(model);
  for (const link of rows.querySelectorAll("a")) link.ariaCurrent = link.hash === location.hash ? "true" : null;
  if (!ruleId) return;
  const { rule, examples } = await call("GetRule", { model: model.name, ruleId }, signal);
  fill(panel, describeRule(rule, examples)).focus();
}

async function search(model) {
  const { label, words } = form.elements;
  await list({ model: model.name, label: label.value.trim(), words: words.value.trim(), pageSize: 50 });
  listed = model;
}

async function list(request) {
  const { rules, nextPageToken, totalSize } = await call("ListRules", request, nextList());
  if (!request.pageToken) fill(rows);
  rows.append(...rules.map(ruleRow));
  fill(byId("rule-total"), counted(totalSize, "rule"));
  nextPage = { ...request, pageToken: nextPageToken };
  byId("more-rules").hidden = !nextPageToken;
}

const probability = (rule) => (rule.probability < 0.001 ? "< 0.001" : rule.probability.toFixed(3));

function badges({ banned, preferred, origin }) {
  const names = [banned && "banned", preferred && "preferred", spelled(origin, "RULE_ORIGIN_")];
  return names.filter((name) => name && name !== "learned").map((name) => html("span", { class: "badge" }, name));
}

function ruleRow(rule) {
  const link = html("a", { class: "code", href: `#rules/${rule.id}` }, rule.template);
  return html(
    "tr",
    {},
    html("td", {}, link, badges(rule), html("div", { class: "note" }, rule.conditions.join("; "))),
    html("td", { class: "number" }, rule.exampleCount.toLocaleString("en")),
    html("td", { class: "number" }, probability(rule)),
  );
}

/** `asked` is the plan on show, if any, which previews then cover too. */
export function describeRule(rule, examples, asked) {
  const offer = (verb, change) => button(`${verb}…`, () => propose(`${verb} this rule`, rule.template, change, asked));
  const facts = [`Taught by ${counted(rule.exampleCount, "example")}`, `probability ${probability(rule)}`];
  return [
    html(
      "div",
      { class: "bar" },
      html("h2", {}, "Rule", badges(rule)),
      !rule.preferred && offer("Prefer", { preferRule: rule.id }),
      !rule.banned && offer("Ban", { banRule: rule.id }),
    ),
    html("p", { class: "code template", title: `Rule ${rule.id}` }, rule.template),
    html("p", { class: "note" }, [...facts, ...rule.conditions].join(" · ")),
    html("ul", { class: "rows" }, examples.map(exampleRow)),
  ];
}

function exampleRow({ id, plan, text, metadata }) {
  return html(
    "li",
    {},
    html("p", { dir: "auto" }, text),
    html("p", { class: "note code brief", title: plan.notation }, `${metadata.$source ?? `example ${id}`}  ${plan.notation}`),
  );
}

onSubmit(form, () => search(listed));
byId("more-rules").addEventListener("click", () => list(nextPage));
