// The rules as lists of wordings, whose words and conditions can be edited in place.

import { button, byId, counted, fill, html, keepingFocus, reveal } from "./dom.js";
import { editWording, identityOf, indexAfter, keyOf, ruleEvents, ruleFile, wordingAt } from "./rule-file.js";

/** Rules start open until they hold this many wordings together. The others are drawn when they are opened. */
const OPEN_WORDINGS = 200;
/** From here on a doubt is shown as a warning. */
export const HIGH_DOUBT = 0.2;
/** What an empty field means. */
const BLANKS = { say: "(no words)", when: "always" };

const [list, find] = [byId("wordings"), byId("find")];

/** What draws the wordings of each rule on show, by the rule's name. */
let openers = new Map();
/** The mistakes of the draft, by the key of their wording. */
let mistakes = new Map();

const elementOf = (key) => list.querySelector(`[data-wording="${CSS.escape(key)}"]`);

function draw() {
  const added = Object.values(ruleFile.edits).filter(({ was }) => !was);
  const sought = find.value.trim().toLowerCase();
  const isSought = (wording) => {
    const { rule, plan, say, when } = ruleFile.edits[keyOf(wording)] ?? wording;
    return [rule, plan, say, when].some((text) => text.toLowerCase().includes(sought));
  };
  const found = [...(ruleFile.listed ?? []), ...added].filter(isSought);
  let count = 0;
  openers = new Map();
  const section = ([rule, wordings]) => ruleSection(rule, wordings, (count += wordings.length) <= OPEN_WORDINGS);
  const none = !ruleFile.listed
    ? "The file is not TOML as it stands. Edit it as a file."
    : sought && "No wording has that.";
  const sections = Array.from(
    Map.groupBy(found, ({ rule }) => rule),
    section,
  );
  keepingFocus(() => fill(list, found.length > 0 ? sections : html("p", { class: "note" }, none)), find);
}

function ruleSection(rule, wordings, isOpen) {
  const items = html("ul", {});
  const add = () => {
    const index = indexAfter([...ruleFile.listed, ...Object.values(ruleFile.edits)], rule);
    const { plan, isForm } = wordings.at(-1);
    const wording = { rule, index, plan, isForm, say: "", when: "", says: [] };
    items
      .appendChild(wordingItem(wording, Boolean(plan)))
      .querySelector(".say")
      .focus();
    return editWording(keyOf(wording), undefined, wording);
  };
  const count = html("span", { class: "note" }, counted(wordings.length, "wording"));
  const section = html(
    "details",
    { class: "rule" },
    html("summary", { "data-key": `rule ${rule}` }, html("strong", {}, rule), " ", count),
    items,
    button("Add a wording", add, {
      class: "quiet",
      "aria-label": `Add a wording to ${rule}`,
      "data-key": `add ${rule}`,
    }),
  );
  const open = () => {
    const hasPlans = wordings.some(({ plan }) => plan);
    if (!items.hasChildNodes()) fill(items, ...wordings.map((wording) => wordingItem(wording, hasPlans)));
    section.open = true;
  };
  section.addEventListener("toggle", () => section.open && open());
  openers.set(rule, open);
  if (isOpen) open();
  return section;
}

function wordingItem(wording, hasPlan) {
  const key = keyOf(wording);
  // Only a wording of the file has a line.
  const original = wording.line ? wording : undefined;
  const shown = ruleFile.edits[key] ?? wording;
  const field = (name, label, value) => {
    const names = { class: name, "aria-label": label, "data-key": `${name} ${identityOf(wording)}` };
    if (name in BLANKS) names.placeholder = BLANKS[name];
    return growingField(value, { ...names, dir: name === "say" ? "auto" : "ltr", spellcheck: name === "say" });
  };
  const [plan, say] = [field("plan", "Plan pattern", shown.plan), field("say", "Wording", shown.say)];
  const [when, says] = [field("when", "Condition", shown.when), field("says", "Also says", shown.says.join(", "))];
  const valueOf = (grower) => grower.firstElementChild.value;
  let isRemoved = Boolean(shown.isRemoved);

  const save = () => {
    const edited = { rule: wording.rule, index: wording.index, isForm: wording.isForm, isRemoved };
    Object.assign(edited, { plan: valueOf(plan).trim(), say: valueOf(say), when: valueOf(when).trim() });
    edited.says = valueOf(says)
      .split(/[\s,]+/)
      .filter(Boolean);
    const isSame = original && identityOf(edited) === identityOf(original) && `${edited.says}` === `${original.says}`;
    const saving = editWording(key, original, isSame && !isRemoved ? undefined : edited);
    showState();
    return saving;
  };
  const toggle = () => {
    isRemoved = !isRemoved;
    return save();
  };
  const remove = button("", toggle, { class: "quiet", "data-key": `remove ${identityOf(wording)}` });
  const labelled = (label, grower) => html("label", {}, html("span", { class: "note" }, label), grower);
  const item = html(
    "li",
    { class: "wording", "data-wording": key },
    hasPlan && html("div", { class: "terms" }, labelled("plan", plan)),
    say,
    html("div", { class: "terms" }, labelled("when", when), labelled("says", says), standing(wording), remove),
    html("p", { class: "fault", id: `fault ${key}`.replaceAll(" ", "-") }),
  );
  const showState = () => {
    item.classList.toggle("edited", key in ruleFile.edits);
    item.classList.toggle("removed", isRemoved);
    fill(remove, isRemoved ? "Restore" : "Remove");
  };
  item.addEventListener("input", save);
  showState();
  mark(item);
  return item;
}

/** A text area that is as tall as its text. The style sheet lays a hidden copy of the text under it. */
function growingField(value, attributes) {
  const area = html("textarea", { rows: 1, ...attributes }, value);
  const grower = html("span", { class: `grower ${attributes.class}-field`, "data-copy": value }, area);
  area.addEventListener("input", () => (grower.dataset.copy = area.value));
  return grower;
}

/** Whether a wording is the user's or learned, and how sure. */
function standing({ line, doubt, reason }) {
  if (!line) return html("span", { class: "badge" }, "new");
  if (doubt === null) return html("span", { class: "badge good" }, "approved");
  const badge = html("span", { class: `badge ${doubt >= HIGH_DOUBT ? "bad" : ""}` }, `doubt ${doubt.toFixed(2)}`);
  badge.title = reason;
  return [badge, doubt >= HIGH_DOUBT && Boolean(reason) && html("span", { class: "note reason" }, reason)];
}

function mark(item) {
  const [messages, note] = [mistakes.get(item.dataset.wording) ?? [], item.querySelector(".fault")];
  fill(note, messages.map(({ message }) => message).join("\n") || false);
  item.classList.toggle("faulty", messages.length > 0);
  for (const area of item.querySelectorAll("textarea")) area.setAttribute("aria-describedby", note.id);
}

/** The wording that a RuleFault is in, if any. */
export const wordingWith = ({ line, column }) => wordingAt(line, (it) => it.line < line || it.column <= column);

function markAll() {
  const placed = ruleFile.faults.filter(wordingWith);
  mistakes = Map.groupBy(placed, (fault) => keyOf(wordingWith(fault)));
  list.querySelectorAll(".wording").forEach(mark);
}

/** Lights a wording, or none, and scrolls its pane to it. Returns its field of words. */
export function lightWording(wording) {
  list.querySelector(".lit")?.classList.remove("lit");
  if (!wording) return undefined;
  if (find.value && !elementOf(keyOf(wording))) {
    find.value = "";
    draw();
  }
  openers.get(wording.rule)?.();
  const item = elementOf(keyOf(wording));
  item?.classList.add("lit");
  reveal(byId("rule-scroller"), item);
  return item?.querySelector(".say");
}

find.addEventListener("input", draw);
ruleEvents.addEventListener("replace", draw);
ruleEvents.addEventListener("check", markAll);
