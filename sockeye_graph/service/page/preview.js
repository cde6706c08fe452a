// The texts of a few rows. A value shows its cell, and a rewritten text becomes a sentence to accept.

import { act } from "./api.js";
import { byId, element, marked } from "./dom.js";
import { state, update } from "./state.js";

const forms = new Map();  // by row; they outlive a new preview

function keep(number, text) {
  const rewrites = { ...state.rewrites, [number]: text };
  if (text === undefined) delete rewrites[number];
  return update({ rewrites });
}

function close(number) {
  forms.get(number)?.remove();
  forms.delete(number);
  keep(number);
  byId(`rewrite-${number}`)?.focus();
}

function suggestion({ sentences, doubts, rows }, accept) {
  const list = (items, className) => element("ul", { className }, ...items.map((each) => element("li", {}, each)));
  if (!sentences.length) return [element("p", {}, "No sentence of that text holds a cell of its row, so there is nothing to suggest.")];
  return [
    list(sentences.map((sentence) => element("code", {}, sentence)), "sentences"),
    list(doubts, "notes"),
    element("p", { className: "hint" }, "Is it true of these rows too?"),
    list(rows.map((row) => `Row ${row.number}: ${row.text}`), "trial"),
    element("button", { type: "button", className: "primary", onclick: accept }, "Accept for all rows"),
  ];
}

// `tryOut(number, text)` asks for the sentences, and `accept(wording)` takes them.
function rewriteForm(number, { tryOut, accept }) {
  const area = element("textarea", { value: state.rewrites[number], rows: 3, ariaLabel: `Your text for row ${number}` });
  const buttons = [element("button", {}, "Suggest a sentence"), element("button", { type: "button", onclick: () => close(number) }, "Leave it")];
  const answer = element("div", { className: "suggestion" });
  const form = element("form", {}, area, element("div", { className: "controls" }, ...buttons), answer);
  area.oninput = () => {
    answer.replaceChildren();
    keep(number, area.value);
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    act("preview", "Looking for the cells…", async () => {
      const text = area.value, wording = state.wording;
      if (!text.trim()) throw new Error("Write the text that this row should have.");
      const trial = await tryOut(number, text);
      if (text !== area.value || wording !== state.wording) return;
      answer.replaceChildren(...suggestion(trial, () => {
        close(number);
        accept(trial.wording);
      }));
    });
  };
  return forms.set(number, form).get(number);
}

function item(row, actions) {
  const cell = element("span", { role: "status" }), { number } = row;
  const parts = marked(row.text, row.values, (value, words) => {
    const about = `${value.column}: ${value.cell}${value.doubt ? " (unlike the other values of its column)" : ""}`;
    const show = () => { cell.textContent = about; };
    return element("span", { className: value.doubt ? "value odd" : "value", tabIndex: 0, title: about, onmouseenter: show, onfocus: show }, words);
  });
  const button = element("button", { id: `rewrite-${number}` }, `Rewrite row ${number}`);
  const made = element("li", {}, element("p", {}, ...parts), element("div", { className: "controls" }, button, cell));
  const open = () => made.append(forms.get(number) ?? rewriteForm(number, actions));
  if (number in state.rewrites) open();
  button.onclick = () => {
    keep(number, state.rewrites[number] ?? row.text);
    open();
    forms.get(number).querySelector("textarea").focus();
  };
  return made;
}

// Those that must stay among the rows that are shown.
export const pinnedRows = () => Object.keys(state.rewrites).map(Number);

export function dropSuggestions() {
  for (const [number, form] of forms) {
    form.querySelector(".suggestion").replaceChildren();
    if (!(number in state.rewrites)) forms.delete(number);
  }
}

export function showRows(rows, actions) {
  const focused = document.activeElement;
  byId("preview").replaceChildren(...rows.map((row) => item(row, actions)));
  if (byId("preview").contains(focused)) focused.focus();
}
