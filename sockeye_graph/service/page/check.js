// Checking the user's own texts against the first rows.

import { act, ask, withData } from "./api.js";
import { byId, count, element, marked } from "./dom.js";
import { state, update } from "./state.js";

const KINDS = { omitted: "Omitted", wrong: "Stated wrongly", unsupported: "In no cell", broken: "Broken" };

// A fact's message starts with its subject, which the page can do without.
function findings({ text, findings }) {
  return findings.map(({ kind, span, message }) => {
    const words = kind === "unsupported" ? `“${[...text].slice(...span).join("")}”` : message.replace(/^.*? \| /, "").replace(" | ", " = ");
    return { words: `${KINDS[kind]}: ${words}`, span, kind };
  });
}

function item(verdict, index) {
  if (!verdict) return element("li", {}, `Row ${index + 1} could not be read.`);
  const found = findings(verdict), marks = found.filter((each) => each.span);
  const parts = marked(verdict.text, marks, (mark, words) => element("mark", { className: mark.kind, title: mark.words }, words));
  const notes = element("ul", { className: "notes" }, ...found.map((each) => element("li", {}, each.words)));
  return element("li", {}, element("p", {}, element("b", {}, `Row ${index + 1}: ${found.length ? count(found.length, "finding") : "no finding"}. `), ...parts), notes);
}

export function startChecking() {
  byId("own").oninput = ({ target }) => update({ own: target.value });
  byId("check").onclick = () => act("check", "Checking… The first check loads a model, and can take a minute.", async () => {
    if (!state.own.trim()) throw new Error("Type or paste a text above first.");
    const texts = state.own.trimEnd().split("\n");
    const { results } = await ask("check", withData({ texts, first: true, wording: state.wording, allow_omissions: byId("summary").checked }));
    byId("verdicts").replaceChildren(...results.map(item));
    const checks = results.some((each) => each?.checks.includes("meaning")) ? "values and meaning" : "values only";
    return `${results.filter((each) => each && !each.ok).length} of ${count(results.length, "text")} with findings. Checked: ${checks}.`;
  });
}
