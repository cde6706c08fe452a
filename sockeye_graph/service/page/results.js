// Running all rows, and copying or saving their texts.

import { act, Failure, inOurWords, post, withData } from "./api.js";
import { byId, count, element, save, showNotes } from "./dom.js";
import { state, update } from "./state.js";

const MOST_SHOWN = 200;
let running = null;

export function showResults() {
  const { texts = [], notes = [] } = state.results ?? {};
  const rest = texts.length > MOST_SHOWN ? [`The first ${MOST_SHOWN} texts are shown. Copying and saving give all of them.`] : [];
  byId("results").hidden = !texts.length;
  byId("results").replaceChildren(...texts.slice(0, MOST_SHOWN).map((text) => element("li", {}, text)));
  showNotes("results-notes", [...notes, ...rest]);
}

export function noteOutdated() {
  if (state.results && !running && state.results.wording !== state.wording) {
    byId("results-status").textContent = "These texts are of an earlier wording. Copying and saving use the new one.";
  }
}

export const cancel = () => running?.abort();

// One job at a time, with the progress bar and Cancel.
function job(busy, work) {
  if (running) {
    byId("results-status").textContent = "Still working. Wait, or press Cancel.";
    return;
  }
  running = new AbortController();
  byId("progress").removeAttribute("value");
  byId("progress").hidden = byId("cancel").hidden = false;
  return act("results", busy, () => work(running.signal)).finally(() => {
    if (document.activeElement === byId("cancel")) byId("run").focus();
    byId("progress").hidden = byId("cancel").hidden = true;
    running = null;
  });
}

async function* lines(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", part; !(part = await reader.read()).done;) {
    const whole = (rest + part.value).split("\n");
    rest = whole.pop();
    yield* whole.map((line) => JSON.parse(line));
  }
}

// The earlier results stay until the new ones are whole.
async function run(signal) {
  const wording = state.wording, texts = [];
  for await (const line of lines(await post("translate", withData({ wording, output: "stream" }), signal))) {
    if (line.detail) throw new Failure(422, line);
    if (line.notes) {
      const notes = [...line.warnings.map(inOurWords), ...line.notes.map((note) => `Look at: ${note}.`)];
      await update({ results: { texts, notes, wording } });
      showResults();
      return `${count(texts.filter(Boolean).length, "text")}. Nothing has checked the words between the values, so read some.`;
    }
    texts.push(...line.texts);
    Object.assign(byId("progress"), { max: line.total, value: texts.length });
  }
  throw new Error("The server stopped before the last row.");
}

// Pasted into a spreadsheet, it is one cell, and no formula.
function asCell(text) {
  const line = text.replace(/[\t\r\n]+/g, " ");
  return /^\s*[=+\-@"]/.test(line) ? `'${line}` : line;
}

async function copy(signal) {
  if (state.results?.wording !== state.wording) await run(signal);
  const text = state.results.texts.map(asCell).join("\n");
  if (navigator.clipboard) {
    await navigator.clipboard.writeText(text).catch(() => { throw new Error("The browser did not allow copying. Press “Copy texts” again, or save the table."); });
  } else {  // the page came over plain HTTP
    document.addEventListener("copy", (event) => { event.clipboardData.setData("text/plain", text); event.preventDefault(); }, { once: true });
    if (!document.execCommand("copy")) throw new Error("The browser did not allow copying. Press “Copy texts” again, or save the table.");
  }
  return `Copied ${count(state.results.texts.length, "line")}.`;
}

async function saveTable(output, signal) {
  const response = await post("translate", withData({ wording: state.wording, output }), signal);
  const name = `${state.data.name?.replace(/\.[^.]*$/, "") ?? "table"}-texts.${output}`;
  const isPasted = output === "csv" && !state.data.file;  // Excel misreads its accents without a BOM; a file keeps its own
  save(new Blob([isPasted ? "\ufeff" : "", await response.blob()]), name);
  return `Saved ${name}.`;
}

byId("run").onclick = () => job("Writing…", run);
byId("copy").onclick = () => job("Copying…", copy);
byId("save-csv").onclick = () => job("Making the file…", (signal) => saveTable("csv", signal));
byId("save-xlsx").onclick = () => job("Making the workbook…", (signal) => saveTable("xlsx", signal));
byId("cancel").onclick = cancel;
