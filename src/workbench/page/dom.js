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
  element.replaceChildren(...children.flat(3).filter((child) => child !== false && child !== undefined));
  return element;
}

export function button(label, action, attributes = {}) {
  const element = html("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", action);
  return element;
}

export const figure = (count) => count.toLocaleString("en");

export const counted = (count, noun) => `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;

/** `BACK_OFF_STEP_MINIMAL_RULE` without `BACK_OFF_STEP_` is "minimal rule". */
export const spelled = (constant, prefix) => constant.slice(prefix.length).toLowerCase().replaceAll("_", " ");

export function announce(news = "") {
  fill(byId("problem"));
  fill(byId("news"), news);
}

/** Shows a dialog, and gives the value that it is closed with. Escape gives "". */
export async function answerOf(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  return dialog.returnValue;
}

/** Asks before something is lost. `verb` names the button that goes ahead. */
export async function confirmed(question, loss, verb) {
  fill(byId("confirm-title"), question);
  fill(byId("confirm-loss"), loss);
  fill(byId("confirm-yes"), verb);
  return (await answerOf(byId("confirm"))) === "yes";
}

for (const choice of byId("confirm").querySelectorAll("button")) {
  choice.addEventListener("click", () => byId("confirm").close(choice.value));
}

/**
 * Redraws a part of the page, and leaves the focus where it was: on the same element, or on its successor with the same
 * `data-key`, or else on the `fallback`.
 */
export function keepingFocus(redraw, fallback) {
  const focused = document.activeElement;
  const { dataset, selectionStart, selectionEnd } = focused;
  redraw();
  if (focused === document.activeElement) return;
  const successor = dataset.key && document.querySelector(`[data-key="${CSS.escape(dataset.key)}"]`);
  const target = focused.isConnected ? focused : successor || fallback;
  target?.focus({ preventScroll: true });
  if (typeof selectionStart === "number") target?.setSelectionRange?.(selectionStart, selectionEnd);
}

/** Scrolls a container, and not the page, until one of its elements is in view. */
export function reveal(container, element) {
  if (!element) return;
  const [outer, inner] = [container, element].map((each) => each.getBoundingClientRect());
  const shift = (start, end) =>
    inner[start] >= outer[start] && inner[end] <= outer[end]
      ? 0
      : (inner[start] + inner[end] - outer[start] - outer[end]) / 2;
  container.scrollBy(shift("left", "right"), shift("top", "bottom"));
}

/** Calls `action` with the form's fields. Enter submits from a text area too. */
export function onSubmit(form, action) {
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.target.type !== "textarea") return;
    event.preventDefault();
    form.requestSubmit();
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    announce();
    await action(form.elements);
  });
}

/** Makes this button the one at which Tab stops among those of a container. */
export function stopAt(container, chosen) {
  for (const each of container.querySelectorAll("button")) each.tabIndex = each === chosen ? 0 : -1;
}

/** Makes a container's buttons one stop for Tab, with the arrow keys moving among them. */
export function arrowKeys(container) {
  container.addEventListener("focusin", ({ target }) => stopAt(container, target));
  container.addEventListener("keydown", (event) => {
    const all = [...container.querySelectorAll("button")];
    const at = all.indexOf(event.target);
    const [back, on] = [at - 1, at + 1];
    const next =
      all[{ ArrowLeft: back, ArrowUp: back, ArrowRight: on, ArrowDown: on, Home: 0, End: all.length - 1 }[event.key]];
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
