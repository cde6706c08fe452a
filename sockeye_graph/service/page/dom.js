// Small helpers for the document. Strings become text nodes, so nothing that a user wrote is read as markup.

export const byId = (id) => document.getElementById(id);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function count(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

export function showNotes(id, notes) {
  byId(id).replaceChildren(...notes.map((note) => element("li", {}, note)));
}

// The text, with each of the marks wrapped by `wrap(mark, words)`. Spans count code points, and overlaps are dropped.
export function marked(text, marks, wrap) {
  const characters = [...text], parts = [];
  let place = 0;
  for (const mark of marks.toSorted((a, b) => a.span[0] - b.span[0] || a.span[1] - b.span[1])) {
    const [start, end] = mark.span;
    if (start < place) continue;
    parts.push(characters.slice(place, start).join(""), wrap(mark, characters.slice(start, end).join("")));
    place = end;
  }
  return [...parts, characters.slice(place).join("")];
}

export function save(blob, name) {
  const link = element("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

// The button opens the file input, and `take` gets the file.
export function onFile(button, input, take) {
  byId(button).addEventListener("click", () => byId(input).click());
  byId(input).addEventListener("change", ({ target }) => {
    if (target.files.length) take(target.files[0]);
    target.value = "";
  });
}
