// The wording's text, with its line numbers, its mistake and its looks.

import { byId, element } from "./dom.js";

const area = byId("wording");
let looks = [], faultyLine = null;

function drawGutter() {
  const marked = new Set(looks.map((look) => look.line));
  const numbers = area.value.split("\n").map((_, index) => {
    const line = index + 1;
    return element("div", { className: line === faultyLine ? "fault" : marked.has(line) ? "look" : "" }, line);
  });
  byId("gutter").replaceChildren(...numbers);
  byId("gutter").scrollTop = area.scrollTop;
}

function goTo(line) {
  const lines = area.value.split("\n");
  const start = lines.slice(0, line - 1).reduce((sum, each) => sum + each.length + 1, 0);
  area.focus();
  area.setSelectionRange(start, start);
  area.scrollTop = (line - 4) * parseFloat(getComputedStyle(area).lineHeight);
}

export function showWording(text) {
  if (area.value !== text) area.value = text;
  drawGutter();
}

export function showLooks(found) {
  looks = found;
  byId("looks").replaceChildren(...looks.map(({ line, about, reason }) => {
    const words = about && about !== `line ${line}` ? `Line ${line}, ${about}: ${reason}` : about ? `Line ${line}: ${reason}` : reason;
    return element("li", {}, element("button", { onclick: () => goTo(line) }, words[0].toUpperCase() + words.slice(1)));
  }));
  drawGutter();
}

export function showMistake(failure) {
  faultyLine = failure?.about === "wording" ? failure.line : null;
  byId("wording-error").textContent = failure?.message ?? "";
  area.ariaInvalid = String(Boolean(failure));
  drawGutter();
}

export function onEdit(listener) {
  area.addEventListener("input", () => {
    drawGutter();
    listener(area.value);
  });
}

area.addEventListener("scroll", () => { byId("gutter").scrollTop = area.scrollTop; });
