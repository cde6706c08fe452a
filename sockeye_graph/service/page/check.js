// Checking the user's own texts against the first rows.

import { act, ask, withData } from "./api.js";
import { byId, count, element, marked } from "./dom.js";
import { state, update } from "./state.js";

function placesOf(words, text) {
  const pattern = new RegExp(`(?<![\\p{L}\\p{N}])${words.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")}(?![\\p{L}\\p{N}])`, "gu");
  const length = (part) => [...part].length;
  return [...text.matchAll(pattern)].map(({ index }) => [length(text.slice(0, index)), length(text.slice(0, index) + words)]);
}

function findings({ text, facts, unsupported, faults }) {
  return [
    ...facts.filter((fact) => fact.doubtful).map((fact) => ({
      words: fact.span ? `${fact.predicate}: ${fact.reason}` : `${fact.predicate} (${fact.object}) is left out or changed`,
      spans: [fact.value_span ?? fact.span].filter(Boolean),
      kind: "doubtful",
    })),
    ...unsupported.map((words) => ({ words: `“${words}” is in no cell`, spans: placesOf(words, text), kind: "unsupported" })),
    ...faults.map((fault) => ({ words: `the text ${fault}`, spans: [] })),
  ];
}

function item(verdict, index) {
  if (!verdict) return element("li", {}, `Row ${index + 1} could not be read.`);
  const found = findings(verdict), marks = found.flatMap((each) => each.spans.map((span) => ({ ...each, span })));
  const parts = marked(verdict.text, marks, (mark, words) => element("mark", { className: mark.kind, title: mark.words }, words));
  const notes = element("ul", { className: "notes" }, ...found.map((each) => element("li", {}, each.words)));
  return element("li", {}, element("p", {}, element("b", {}, `Row ${index + 1}: ${found.length ? count(found.length, "finding") : "no finding"}. `), ...parts), notes);
}

export function startChecking(skippedColumns) {
  byId("own").oninput = ({ target }) => update({ own: target.value });
  byId("check").onclick = () => act("check", "Checking… The first check loads a model, and can take a minute.", async () => {
    if (!state.own.trim()) throw new Error("Type or paste a text above first.");
    const texts = state.own.trimEnd().split("\n");
    const { results } = await ask("check", withData({ texts, first: true, skip_columns: skippedColumns() }));
    byId("verdicts").replaceChildren(...results.map(item));
    const checks = results.some((each) => each?.checks.includes("meaning")) ? "values and meaning" : "values only";
    return `${results.filter((each) => each && !each.ok).length} of ${count(results.length, "text")} with findings. Checked: ${checks}.`;
  });
}
