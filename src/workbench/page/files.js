// The files that the user chooses, drops and downloads.

import { html } from "./dom.js";

const MAX_BYTES = 256 << 20;
/** How each kind of file that can hold no rows is named, by the start of its media type. */
const NOT_DATA = {
  "image/": "a picture",
  "audio/": "a sound file",
  "video/": "a video",
  "application/pdf": "a PDF document",
};

/** The bytes of each file. One that was not chosen gives none. */
export async function readFiles(...files) {
  files.filter(Boolean).forEach(check);
  if (files.reduce((sum, file) => sum + (file?.size ?? 0), 0) > MAX_BYTES) {
    throw new Error("The files hold more than 256 MiB. Gzip them, or use the command line.");
  }
  const unreadable = ({ name }) =>
    Promise.reject(new Error(`${name} cannot be read. If it has changed, choose it again.`));
  return Promise.all(files.map((file) => file?.arrayBuffer().catch(() => unreadable(file)) ?? new ArrayBuffer(0)));
}

function check({ name, size, type }) {
  if (size === 0) throw new Error(`${name} is empty.`);
  const [, kind] = Object.entries(NOT_DATA).find(([start]) => type.startsWith(start)) ?? [];
  if (kind) throw new Error(`${name} is ${kind}. Choose a spreadsheet or a file of text, such as CSV or JSON Lines.`);
}

/** The body of a request that carries files: a line of JSON, and then their bytes. */
export const withFiles = (request, contents) => new Blob([JSON.stringify(request), "\n", ...contents]);

export async function readText(file) {
  const [bytes] = await readFiles(file);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`${file.name} is not text in UTF-8.`);
  }
}

/** Calls `action` with each file that is chosen in an input, or dropped on a part of the page. */
export function onFile(input, dropZone, action) {
  input.addEventListener("change", () => input.files[0] && action(input.files[0]));
  dropZone.addEventListener("drop", ({ dataTransfer: { files } }) => {
    if (files.length > 1) return Promise.reject(new Error("Drop one file at a time."));
    if (files.length === 0) return;
    input.files = files;
    return action(files[0]);
  });
}

export function download(name, parts, type) {
  const href = URL.createObjectURL(new Blob(parts, { type }));
  html("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

// A browser would otherwise leave the page for a file that is dropped on it.
for (const type of ["dragover", "drop"]) {
  addEventListener(type, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
}
