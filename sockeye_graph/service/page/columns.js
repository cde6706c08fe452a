// What was understood of the data: the sheet, the subject, and each column's type and whether it is said.

import { byId, element } from "./dom.js";

const TYPES = { name: "words", number: "number", year: "year", date: "date", boolean: "yes or no", code: "code", prose: "long text" };

function options(choices, chosen) {
  return choices.map(([value, words]) => element("option", { value, selected: value === chosen }, words));
}

export function showSheets(sheets, chosen) {
  byId("sheet-choice").hidden = sheets.length < 2;
  byId("sheet").replaceChildren(...options(sheets.map((name) => [name, name]), chosen));
}

// `change` gets the fields for the server's /word.
export function showColumns({ columns, subject, headers }, change) {
  const focused = document.activeElement.dataset.control;
  const choices = [["", "nothing: they are events"], ...columns.map(({ header }) => [header, header])];
  if (subject.length > 1) choices.push([subject.join(" "), subject.join(" and ")]);
  byId("subject-choice").hidden = !headers.length;
  byId("subject").replaceChildren(...options(choices, subject.join(" ")));
  byId("text-column").replaceChildren(...options([["", "the box below"], ...headers.map((header) => [header, `the column ${header}`])], byId("text-column").value));
  byId("own-entry").hidden = Boolean(byId("text-column").value);
  byId("subject").onchange = ({ target }) => change({ subject: target.value });
  byId("columns").replaceChildren(...columns.filter(({ header }) => !subject.includes(header)).map((column) => {
    const box = element("input", { type: "checkbox", checked: column.said, ariaLabel: `Say ${column.header}` });
    box.onchange = () => change({ said: { [column.header]: box.checked } });
    const type = element("select", { ariaLabel: `Type of ${column.header}`, hidden: !headers.length }, ...options(Object.entries(TYPES), column.type));
    type.onchange = () => change({ types: { [column.header]: type.value } });
    for (const control of [box, type]) control.dataset.control = control.ariaLabel;
    return element("li", { title: `For example: ${column.example}` }, element("label", {}, box, ` ${column.header}`), type);
  }));
  [...document.querySelectorAll("[data-control]")].find((each) => each.dataset.control === focused)?.focus();
}
