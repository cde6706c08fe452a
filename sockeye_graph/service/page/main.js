// From data to a draft, and from each change of the wording to the texts beside it.

import { act, ask, inOurWords, MOST_FILE_BYTES, withData } from "./api.js";
import { dropVerdicts, startChecking } from "./check.js";
import { showColumns, showSheets } from "./columns.js";
import { byId, count, onFile, save, showNotes } from "./dom.js";
import { onEdit, showLooks, showMistake, showWording } from "./editor.js";
import { dropSuggestions, pinnedRows, showRows } from "./preview.js";
import { cancel, noteOutdated, showResults } from "./results.js";
import { forget, restore, state, update } from "./state.js";

const SAMPLE = `name,category,weight (kg),price ($),waterproof,made_in
Terra Lamp,desk lamp,0.6,19.00,TRUE,Vietnam
Volt Drill,cordless drill,1.4,89.90,FALSE,
Moss Apron,oilcloth apron,N/A,31.00,TRUE,Norway`;

let sample = null;      // the server's key to the first rows
let understood = null;  // what the last good preview said of the columns
let previews = 0, edits = 0;

const word = (fields, data) => ask("word", withData({ keep: true, ...fields }, data));

async function askForPreview(given) {
  const fields = () => ({ sample, wording: state.wording, rows: pinnedRows(), ...given });
  try {
    if (sample) return await ask("preview", fields());
  } catch (failure) {
    if (failure.status !== 410) throw failure;
  }
  ({ sample } = await word({}));
  return ask("preview", fields());
}

const rewriting = {
  tryOut: (number, text) => askForPreview({ examples: { [number]: text } }),
  accept: (wording) => act("preview", "", async () => {
    await setWording(wording);
    return "The sentence is in the wording. “Undo” takes it out.";
  }),
};

function dropOutdated() {
  edits++;
  dropVerdicts();
  dropSuggestions();
  byId("preview-status").textContent = "";
}

// On a mistake, the last good texts stay.
async function refresh() {
  const turn = ++previews;
  noteOutdated();
  const [reply, failure] = await askForPreview().then((reply) => [reply], (failure) => [null, failure]);
  if (turn !== previews) return;
  showMistake(failure);
  byId("preview").classList.toggle("stale", Boolean(failure));
  if (failure) return;
  understood = reply;
  showRows(reply.rows, rewriting);
  showLooks(reply.looks);
  showColumns(reply, change);
}

// The wording that it replaces is kept for Undo, which so undoes itself too.
async function setWording(wording, earlier = state.wording) {
  dropOutdated();
  showWording(wording);
  byId("undo").hidden = false;
  await update({ wording, earlier });
  await refresh();
}

// Has the server add to the wording or change it. What was typed in the meantime is not overwritten.
async function revise(fields, earlier) {
  const before = edits, reply = await word({ wording: state.wording, ...fields });
  requireUnchanged(before);
  sample = reply.sample;
  await setWording(reply.wording, earlier);
}

function requireUnchanged(before) {
  if (before !== edits) throw new Error("The wording was edited in the meantime, so this was not applied. Try again.");
}

async function change(fields) {
  await act("data", "Changing the wording…", async () => { await revise(fields); return summary(); });
  if (understood) showColumns(understood, change);  // puts a control back if its change failed
}

function summary() {
  return `${state.data.name ?? "Pasted data"}: ${count(state.reading.rows, "row")}.`;
}

// What was made of pasted rows is shown only while they are as they were read.
function showWork() {
  const isOutdated = state.data?.input !== undefined && state.data.input !== state.input;
  byId("outdated").hidden = !isOutdated;
  byId("understood").hidden = byId("work").hidden = !state.data || isOutdated;
}

function showData() {
  const { data, reading } = state;
  showWork();
  byId("forget").hidden = !data;
  byId("undo").hidden = !state.earlier;
  byId("sample").hidden = Boolean(data);
  byId("data-entry").hidden = byId("read").hidden = Boolean(data?.file);
  byId("read").textContent = data ? "Read again" : "Draft a wording";
  byId("input").value = state.input;
  byId("own").value = state.own;
  dropOutdated();
  showSheets(reading?.sheets ?? [], data?.sheet ?? reading?.sheets[0]);
  showNotes("data-warnings", reading?.warnings.map(inOurWords) ?? []);
  showWording(state.wording);
  showResults();
}

// A wording is kept, and added to, if it has a line for any of the new data's columns.
async function read(data) {
  const before = edits;
  let reply = await word({}, data);
  const { columns } = await ask("preview", { sample: reply.sample, wording: reply.wording });
  const known = new Set(understood?.columns.map((column) => column.header));
  const isAlike = columns.filter((column) => known.has(column.header)).length > columns.length / 2;
  if (state.wording && (isAlike || !understood)) {
    reply = await word({ wording: state.wording }, data);
  } else if (state.wording && state.wording !== state.reading.draft && !confirm("This data has other columns. Put a new draft in the place of your wording?")) {
    return summary();
  }
  requireUnchanged(before);
  cancel();
  sample = reply.sample;
  const earlier = reply.wording === state.wording ? state.earlier : state.wording;
  const draft = isAlike ? state.reading.draft : reply.wording;
  await update({ data, reading: { rows: reply.rows, sheets: reply.sheets, warnings: reply.warnings, draft }, wording: reply.wording, earlier, results: null });
  byId("results-status").textContent = "";
  showData();
  await refresh();
  return summary();
}

function readPasted() {
  return act("data", "Reading…", () => {
    if (!state.input.trim()) throw new Error("Paste some rows first, or open a file.");
    return read({ input: state.input });
  });
}

function readFile(file) {
  return act("data", `Reading ${file.name}…`, async () => {
    if (file.size > MOST_FILE_BYTES) throw new Error(`${file.name} is larger than ${MOST_FILE_BYTES / 1e6} MB, the most that this page takes.`);
    const address = await new Promise((resolve, reject) => {
      const reader = Object.assign(new FileReader(), { onload: () => resolve(reader.result), onerror: () => reject(new Error(`${file.name} cannot be opened.`)) });
      reader.readAsDataURL(file);
    });
    return read({ file: address.slice(address.lastIndexOf(",") + 1), name: file.name });
  });
}

function listen() {
  let timer;
  onEdit((wording) => {
    dropOutdated();
    update({ wording });
    clearTimeout(timer);
    timer = setTimeout(refresh, 150);
  });
  byId("input").oninput = ({ target }) => {
    update({ input: target.value });
    showWork();
  };
  byId("undo").onclick = () => act("wording", "", async () => {
    await setWording(state.earlier);
    return "Undone. Press again to redo.";
  });
  byId("read").onclick = readPasted;
  byId("sample").onclick = () => {
    update({ input: byId("input").value = SAMPLE });
    readPasted();
  };
  byId("sheet").onchange = ({ target }) => act("data", "Reading…", () => read({ ...state.data, sheet: target.value })).then(showData);
  byId("forget").onclick = () => act("data", "", async () => {
    if (!confirm("Forget this data, its wording and its texts?")) return summary();
    cancel();
    await forget();
    sample = understood = null;
    showData();
    byId("input").focus();
    return "Nothing of it is kept in this browser.";
  });
  byId("save-wording").onclick = () => act("wording", "", () => {
    const name = `${state.data.name?.replace(/\.[^.]*$/, "") ?? "wording"}.yaml`;
    save(new Blob([state.wording]), name);
    return `Saved ${name}.`;
  });
  onFile("open", "file", readFile);
  onFile("open-wording", "wording-file", (file) => act("wording", "Opening…", async () => {
    if (file.size > 4e6) throw new Error(`${file.name} is too large to be a wording.`);
    if (state.wording !== state.reading.draft && !confirm(`Put ${file.name} in the place of your wording?`)) return "Your wording stays.";
    await setWording((await file.text()).replace(/\r\n?/g, "\n"));
    if (!byId("wording-error").textContent) await revise({}, state.earlier);  // drafts the columns that it lacks
    return `Opened ${file.name}.`;
  }).then(refresh));
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dropping", type === "dragover");
      if (type === "drop") readFile(event.dataTransfer.files[0]);
    });
  }
  startChecking();
}

await restore();
listen();
showData();
if (state.data) await act("data", "Reading…", async () => { await refresh(); return summary(); });
document.body.dataset.ready = "";
