// The texts of a few rows. A value shows its cell, and a text can be rewritten.

import { byId, element, marked } from "./dom.js";
import { state } from "./state.js";

const rewriting = new Map();  // the forms that are open, by row, which outlive a new preview

function rewriteForm(row, teach, close) {
  const area = element("textarea", { value: state.examples[row.number] ?? row.text, rows: 3, ariaLabel: `Your text for row ${row.number}` });
  const buttons = [element("button", { className: "primary" }, "Teach the wording"), element("button", { type: "button", onclick: close }, "Leave it")];
  const form = element("form", {}, area, element("div", { className: "controls" }, ...buttons));
  form.onsubmit = async (event) => {
    event.preventDefault();
    if (await teach(row.number, area.value)) close();
  };
  return form;
}

function item(row, teach) {
  const cell = element("span", { role: "status" });
  const parts = marked(row.text, row.values, (value, words) => {
    const about = `${value.column}: ${value.cell}${value.doubt ? " (unlike the other values of its column)" : ""}`;
    const show = () => { cell.textContent = about; };
    return element("span", { className: value.doubt ? "value odd" : "value", tabIndex: 0, title: about, onmouseenter: show, onfocus: show }, words);
  });
  const button = element("button", { id: `rewrite-${row.number}` }, `Rewrite row ${row.number}`);
  const made = element("li", {}, element("p", {}, ...parts), element("div", { className: "controls" }, button, cell), rewriting.get(row.number) ?? "");
  const close = () => {
    rewriting.get(row.number)?.remove();
    rewriting.delete(row.number);
    byId(button.id)?.focus();
  };
  button.onclick = () => {
    if (!rewriting.has(row.number)) made.append(rewriting.set(row.number, rewriteForm(row, teach, close)).get(row.number));
    rewriting.get(row.number).querySelector("textarea").focus();
  };
  return made;
}

// Those that must stay among the rows that are shown.
export const pinnedRows = () => [...Object.keys(state.examples).map(Number), ...rewriting.keys()];

export function closeForms() {
  rewriting.clear();
}

export function showRows(rows, teach) {
  byId("preview").replaceChildren(...rows.map((row) => item(row, teach)));
}
