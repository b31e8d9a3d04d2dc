// The calls of PlannerService, with messages in protobuf's JSON mapping, and the workbench's own.

import { askForToken, authorization } from "./token.js";

/** A failed call, with the `code`, `reason` and `metadata` of the contract's Error. */
class CallError extends Error {
  constructor({ message, ...facts }) {
    super(message);
    Object.assign(this, facts);
  }
}

export class Unreachable extends Error {
  message = "The server cannot be reached. Is sentplan serve still running?";
}

/** Makes a call that has one request and one response. */
export const call = (method, request, signal) => ask(`api/${method}`, JSON.stringify(request), signal);

/** The one message of an answer. */
export async function ask(path, body, signal) {
  const [response] = await Array.fromAsync(post(path, body, signal));
  signal?.throwIfAborted();
  return response;
}

/** Yields a call's responses as they come. */
export const stream = (method, request, signal) => post(`api/${method}`, JSON.stringify(request), signal);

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

/** Yields the messages of an answer. A request that lacks leave asks for a token and is made again. */
export async function* post(path, body, signal) {
  const headers = authorization();
  for await (const line of lines(path, { method: "POST", headers, body, signal })) {
    signal?.throwIfAborted();
    const { message, error } = JSON.parse(line);
    if (!error) yield message;
    else if (await askForToken(error.reason, headers)) yield* post(path, body, signal);
    else throw new CallError(error);
  }
}

async function* lines(path, request) {
  const lost = (cause) => Promise.reject(request.signal?.aborted ? cause : new Unreachable());
  const response = await fetch(path, request).catch(lost);
  if (!response.ok) throw new Error(await response.text());
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let part; !(part = await reader.read().catch(lost)).done;) {
    const whole = (rest + part.value).split("\n");
    rest = whole.pop();
    yield* whole;
  }
}

/** For `catch`: gives `instead` where a call fails for this reason. */
export const unless = (reason, instead) => (error) => (error.reason === reason ? instead : Promise.reject(error));
