// Making and wiring elements. Strings become text nodes and are never parsed as markup.

export const byId = (id) => document.getElementById(id);

export const html = (tag, attributes, ...children) => build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return fill(element, ...children);
}

/** Replaces an element's children. Arrays are flattened, and `false` and `undefined` are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(2).filter((child) => child !== false && child !== undefined));
  return element;
}

export function button(label, action, attributes = {}) {
  const element = html("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", action);
  return element;
}

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** `BACK_OFF_STEP_MINIMAL_RULE` without `BACK_OFF_STEP_` is "minimal rule". */
export const spelled = (constant, prefix) => constant.slice(prefix.length).toLowerCase().replaceAll("_", " ");

export function announce(news = "") {
  fill(byId("problem"));
  fill(byId("news"), news);
}

/** Calls `action` with the form's fields, one submission at a time. Enter submits from a text area too. */
export function onSubmit(form, action) {
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.target.type !== "textarea") return;
    event.preventDefault();
    form.requestSubmit();
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (form.ariaBusy) return;
    announce();
    form.ariaBusy = "true";
    try {
      await action(form.elements);
    } finally {
      form.ariaBusy = null;
    }
  });
}

/** Makes a container's buttons one stop for Tab, with the arrow keys moving among them. */
export function arrowKeys(container) {
  const buttons = () => [...container.querySelectorAll("button")];
  container.addEventListener("focusin", ({ target }) => {
    for (const each of buttons()) each.tabIndex = each === target ? 0 : -1;
  });
  container.addEventListener("keydown", (event) => {
    const all = buttons();
    const at = all.indexOf(event.target);
    const [back, on] = [at - 1, at + 1];
    const next = all[{ ArrowLeft: back, ArrowUp: back, ArrowRight: on, ArrowDown: on, Home: 0, End: all.length - 1 }[event.key]];
    if (!next) return;
    event.preventDefault();
    next.focus();
  });
}

/** Returns a function that abandons the work of its last call, and gives the signal for the next. */
export function superseding() {
  let controller;
  return () => {
    controller?.abort();
    controller = new AbortController();
    return controller.signal;
  };
}
