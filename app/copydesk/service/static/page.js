// What happens when the reader pastes, drops or picks something.

import * as api from "./api.js";
import { showArticle } from "./article.js";
import { button, byId, recall, remember } from "./dom.js";
import { download, readFile, rowsOf, scoreFiles } from "./files.js";
import { currentView, pushView } from "./history.js";
import { cancel, complain, run } from "./jobs.js";
import { chosenOptions, offerSettings, typedSettings } from "./settings.js";
import { showTable } from "./table.js";
import { unusualSettings } from "./wording.js";

// What is shown: an `article`, or else the list of `files`. `text` and `settings` are the form that it answers.
let view = {};
let samples = [];

function open(next) {
  pushView(next);
  show(next);
}

function show(next) {
  cancel("row");
  view = next ?? {};
  if (!next) complain("That list was too large to keep through a reload. Open its files again.");
  const { article, files, options } = view;
  byId("result").hidden = !article;
  byId("table").hidden = !files || Boolean(article);
  byId("back").hidden = !view.isRow;
  for (const note of document.querySelectorAll(".unusual")) note.textContent = unusualSettings(options ?? {});
  markIfOutdated();
  if (article) showArticle(article, options);
  else if (files) showTable(view, { onOpen: openRow, onColumn: useColumn });
}

const textHasChanged = () => byId("text").value !== view.text;

function markIfOutdated() {
  const settingsHaveChanged = () => JSON.stringify(typedSettings()) !== JSON.stringify(view.settings);
  byId("outdated").hidden = !(view.id && (textHasChanged() || settingsHaveChanged()));
  if (byId("outdated").hidden) return;
  byId("outdated-cause").textContent = textHasChanged()
    ? "The result below is not for the text that is now in the box."
    : "The settings have changed since the result below.";
}

/** Asks the server about itself, unless that is known, and then brings back what the tab had. */
async function connect(job) {
  if (api.server.bundle) return;
  const info = await api.info(job);
  // Another job may have asked meanwhile.
  if (api.server.bundle) return;
  Object.assign(api.server, info);
  byId("bundle").textContent = `Model ${info.bundle}`;
  offerSettings();
  show(currentView());
  addEventListener("popstate", () => {
    byId("problem").hidden = true;
    show(currentView());
  });
}

/** Opens the view that `work` gives. If it fails, the last one goes, lest it be read as the answer. */
async function check(kind, status, work) {
  const last = view;
  const failed = await run(kind, status, async (job) => {
    await connect(job);
    const [settings, options] = [typedSettings(), chosenOptions()];
    const found = await work(job, options);
    open({ id: Math.random(), text: byId("text").value, settings, options, ...found });
  });
  if (failed && view === last && view.id) open({});
}

async function explained(job, text, origin, options) {
  return { text, origin, verdict: await api.explain(job, text, options) };
}

function checkText() {
  const text = byId("text").value;
  if (!text.trim()) return complain("Paste an article first, or open files.");
  check("text", "Checking the article…", async (job, options) => {
    const origin = samples.find((sample) => sample.text === text)?.credit ?? "Your text";
    return { text, article: await explained(job, text, origin, options) };
  });
}

function checkFiles(picked) {
  check("files", "Reading…", async (job, options) => {
    const files = [];
    for (const file of picked) files.push(file.rows ? file : await readFile(job, file));
    const [row, another] = rowsOf(files);
    if (another || files[0].columns.length) return { files: await scoreFiles(job, files, options) };
    if (row.text === null) throw new api.Refusal(row.result.error);
    return { files, article: await explained(job, row.text, row.source, options) };
  });
}

function useColumn(file, column) {
  const { files, settings, options } = view;
  // With the list's own settings, which its other files were checked under.
  check("column", "Reading…", async (job) => {
    const [again] = await scoreFiles(job, [await readFile(job, file, column)], options);
    return { settings, options, files: files.map((other) => (other === file ? again : other)) };
  });
}

function openRow({ text }, origin) {
  run("row", "Opening the article…", async (job) => {
    const article = await explained(job, text, origin, view.options);
    // The files stay with the list, which is the entry before this one.
    open({ ...view, files: undefined, isRow: true, article });
  });
}

function checkAgain() {
  if (textHasChanged()) return checkText();
  if (!view.isRow) return view.files ? checkFiles(view.files) : checkText();
  addEventListener("popstate", checkAgain, { once: true });
  history.back();
}

async function offerSamples() {
  samples = await (await fetch("static/samples.json")).json();
  const trySample = ({ text }) => {
    // Not `value =`, which would wipe the undo history and with it the reader's own text.
    byId("text").focus({ preventScroll: true });
    byId("text").select();
    if (!document.execCommand("insertText", false, text)) byId("text").value = text;
    byId("text").scrollTop = 0;
    checkText();
  };
  const table = samples.map(({ name, text }) => JSON.stringify({ title: name, text })).join("\n");
  byId("samples").append(
    ...samples.map((sample) => button(sample.name, () => trySample(sample))),
    button("All, as a list", () => checkFiles([new File([table], "samples.jsonl")])),
  );
}

byId("form").addEventListener("submit", (event) => {
  event.preventDefault();
  checkText();
});
byId("form").addEventListener("input", markIfOutdated);
byId("text").addEventListener("input", () => remember("text", byId("text").value));
byId("text").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) checkText();
});
byId("open").addEventListener("click", () => byId("file").click());
byId("file").addEventListener("change", ({ target }) => {
  if (target.files.length) checkFiles([...target.files]);
  // Or picking the same file again would do nothing.
  target.value = "";
});
byId("again").addEventListener("click", checkAgain);
byId("download").addEventListener("click", () => run("csv", "Writing the CSV…", (job) => download(job, view.files)));
byId("back").addEventListener("click", () => history.back());

for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", type === "dragover");
    if (type === "drop" && event.dataTransfer.files.length) checkFiles([...event.dataTransfer.files]);
  });
}

byId("text").value ||= recall("text") ?? "";
offerSamples();
// So that a key is asked for, and the settings filled in, before the first article.
run("connect", "Connecting…", connect);
