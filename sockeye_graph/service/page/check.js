// Checking the user's own texts, typed or in a column, against the first rows.

import { act, ask, withData } from "./api.js";
import { byId, count, element, marked } from "./dom.js";
import { state, update } from "./state.js";

const KINDS = { omitted: "omitted", wrong: "stated wrongly", unsupported: "in no cell", broken: "broken" };
const MOST_ROWS = 200;  // of a column

let turn = 0;

// A fact's message starts with its subject, which the page can do without.
function findings({ text, findings }) {
  return findings.map(({ kind, span, message, is_sure }) => {
    const words = kind === "unsupported" ? `“${[...text].slice(...span).join("")}”` : message.replace(/^.*? \| /, "").replace(" | ", " = ");
    const title = (is_sure ? "" : "perhaps ") + KINDS[kind];
    return { words: `${title[0].toUpperCase()}${title.slice(1)}: ${words}`, span, kind };
  });
}

function item(verdict, index) {
  if (!verdict) return element("li", {}, `Row ${index + 1} has no facts or no text.`);
  const found = findings(verdict), marks = found.filter((each) => each.span);
  const parts = marked(verdict.text, marks, (mark, words) => element("mark", { className: mark.kind, title: mark.words }, words));
  const notes = element("ul", { className: "notes" }, ...found.map((each) => element("li", {}, each.words)));
  return element("li", {}, element("p", {}, element("b", {}, `Row ${index + 1}: ${verdict.verdict}. `), ...parts), notes);
}

export function dropVerdicts() {
  turn++;
  for (const id of ["verdicts", "check-status", "check-error"]) byId(id).replaceChildren();
}

async function check() {
  const own = turn, column = byId("text-column").value, texts = state.own.trimEnd().split("\n");
  if (!column && !state.own.trim()) throw new Error("Type or paste a text above first.");
  const fields = column ? { text_column: column, first: MOST_ROWS } : { texts, first: texts.length };
  const { results } = await ask("check", withData({ ...fields, wording: state.wording, allow_omissions: byId("summary").checked }));
  if (own !== turn) return "";
  byId("verdicts").replaceChildren(...results.map(item));
  const counts = ["right", "unsure", "wrong"].map((verdict) => `${results.filter((each) => each?.verdict === verdict).length} ${verdict}`);
  const checks = results.some((each) => each?.checks.includes("meaning")) ? "values and meaning" : "values only";
  return `The first ${count(results.length, "row")}: ${counts.join(", ")}. Checked: ${checks}.`;
}

export function startChecking() {
  byId("own").oninput = ({ target }) => {
    dropVerdicts();
    update({ own: target.value });
  };
  byId("summary").onchange = byId("text-column").onchange = () => {
    dropVerdicts();
    byId("own-entry").hidden = Boolean(byId("text-column").value);
  };
  byId("check").onclick = () => act("check", "Checking… The first check loads a model, and can take a minute.", check);
}
