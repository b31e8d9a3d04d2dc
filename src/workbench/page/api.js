// The calls of PlannerService, with messages in protobuf's JSON mapping.

import { byId, fill, onSubmit } from "./dom.js";

const TOKEN_PROMPTS = { BAD_TOKEN: "This server needs a valid token", READ_ONLY_TOKEN: "This needs a read-write token" };

/** A failed call, with the `code`, `reason` and `metadata` of the contract's Error. */
export class CallError extends Error {
  constructor({ message, ...facts }) {
    super(message);
    Object.assign(this, facts);
  }
}

/** Makes a call that has one request and one response. */
export async function call(method, request, signal) {
  const [response] = await Array.fromAsync(stream(method, [request], signal));
  return response;
}

/** Yields a call's responses as they come. A call that lacks leave asks for a token and is made again. */
export async function* stream(method, requests, signal) {
  const body = new Blob(requests.map((request) => JSON.stringify(request)));
  for await (const line of lines(await post(method, body, signal))) {
    signal?.throwIfAborted();
    const { message, error } = JSON.parse(line);
    if (!error) yield message;
    else if (await askForToken(error.reason)) yield* stream(method, requests, signal);
    else throw new CallError(error);
  }
}

/** Everything under `field` on all pages of a listing. */
export async function listAll(method, request, field, signal) {
  const items = [];
  let pageToken = "";
  do {
    const page = await call(method, { ...request, pageSize: 1000, pageToken }, signal);
    items.push(...page[field]);
    pageToken = page.nextPageToken;
  } while (pageToken);
  return items;
}

async function post(method, body, signal) {
  const token = sessionStorage.getItem("token");
  const headers = token ? { authorization: `Bearer ${token}` } : {};
  const response = await fetch(`api/${method}`, { method: "POST", headers, body, signal }).catch((cause) => {
    throw signal?.aborted ? cause : new Error("The server cannot be reached. Is sentplan serve still running?");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

async function* lines(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const whole = (rest + part.value).split("\n");
    rest = whole.pop();
    yield* whole;
  }
}

const dialog = byId("sign-in");

onSubmit(dialog.querySelector("form"), ({ token }) => {
  sessionStorage.setItem("token", token.value.trim());
  token.value = "";
  dialog.close("given");
});

/** Whether another token could help, and the user has given one. */
async function askForToken(reason) {
  if (!TOKEN_PROMPTS[reason]) return false;
  fill(byId("sign-in-title"), TOKEN_PROMPTS[reason]);
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  return dialog.returnValue === "given";
}
