// Making a model from examples. The server does it, so the page may be reloaded or closed at any point.

import { post } from "./api.js";
import { chosenLayout, showColumns } from "./columns.js";
import { announce, byId, counted, figure, fill, html, onSubmit } from "./dom.js";
import { Draft } from "./drafts.js";
import { onFile, readFiles, readText, withFiles } from "./files.js";
import { findings } from "./lists.js";
import { chooseModel } from "./models.js";
import { keepSkippedRows } from "./report.js";

/** Only suggestions: any BCP 47 tag may be typed. */
const LANGUAGES = "en-US en-GB de-DE de-CH fr-FR es-ES it-IT nl-NL pt-BR pl cs sv tr ru ar he hi ja ko zh".split(" ");

const [form, state, badRows] = [byId("upload"), byId("upload-state"), byId("bad-rows")];
const draft = new Draft(form);

/** The name that was taken from the file's, which the next file may replace. */
let suggestedName = "";

/** Follows the upload that was under way when the page was reloaded, if there was one. */
export async function resumeUpload() {
  const id = sessionStorage.getItem("upload");
  if (id) await oneAtATime(() => follow(post(`uploads/${id}/watch`)));
}

async function oneAtATime(work) {
  if (form.ariaBusy) return;
  form.ariaBusy = "true";
  await work().finally(() => (form.ariaBusy = null));
}

function choose(file) {
  announce();
  fill(badRows);
  const { model } = form.elements;
  if (!model.value || model.value === suggestedName) {
    model.value = suggestedName = file.name.match(/[A-Za-z0-9][\w-]*/)?.[0] ?? "";
    draft.save();
  }
  return showColumns(file);
}

async function upload({ corpus, entities, parses, rules, model, language, source, skip, epochs }) {
  fill(badRows);
  const contents = await readFiles(corpus.files[0], entities.files[0], parses.files[0]);
  const request = {
    ...(await chosenLayout()),
    model: model.value.trim(),
    fileName: corpus.files[0].name,
    sizes: contents.map(({ byteLength }) => byteLength),
    language: language.value.trim() || undefined,
    ruleFile: rules.files[0] && (await readText(rules.files[0])),
    prefersLogicalForms: source.value === "logical forms",
    skipsBadRows: skip.checked,
    epochs: epochs.valueAsNumber || undefined,
  };
  const id = crypto.randomUUID();
  sessionStorage.setItem("upload", id);
  await follow(post(`uploads/${id}`, withFiles(request, contents)));
}

async function follow(news) {
  let progress;
  fill(state, "Reading the examples…");
  try {
    for await (progress of news) {
      const { stored, total } = progress;
      if (total > 0) fill(state, `Aligning… ${figure(stored)} of ${counted(total, "example")} are in.`);
    }
  } catch (error) {
    // Leaving the page breaks the connection too, and the next page must still find the upload.
    if (error.code) sessionStorage.removeItem("upload");
    if (error.reason === "BAD_ROWS") {
      fill(badRows, findings(counted(progress.faultCount, "bad row"), progress.faults, progress.faultCount, true));
      error.message = "Nothing was stored. Mend the bad rows, or tick “Skip bad rows”.";
    }
    throw error;
  } finally {
    fill(state);
  }
  sessionStorage.removeItem("upload");
  draft.discard();
  showColumns();
  keepSkippedRows(progress);
  history.pushState(null, "", "#report");
  await chooseModel(progress.model);
}

const names = new Intl.DisplayNames("en", { type: "language" });
fill(byId("languages"), ...LANGUAGES.map((tag) => html("option", { value: tag }, names.of(tag))));
draft.open("new model");
onFile(form.elements.corpus, byId("examples-view"), choose);
onSubmit(form, (fields) => oneAtATime(() => upload(fields)));
