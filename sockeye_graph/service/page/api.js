// Asking the server, and putting its errors into the page's words.

import { byId } from "./dom.js";
import { state } from "./state.js";

export const MOST_FILE_BYTES = 23_000_000;  // in base64, that is just under the server's limit

// The server's advice names the commands' flags. Here it names a control, or is dropped.
const ADVICE = [
  [/; --subject-column .* names each row by that/, "; choose that column under “Rows are named by”"],
  [/--subject-column picks another/, "“Rows are named by” picks another"],
  [/, which --sheet picks/, ", which “Sheet” picks"],
  [/ \([^()]*--[a-z][^()]*\)|; [^;]*--[a-z]{3}[^;]*| ?--[a-z-]{4,}: /g, ""],
  [/^<input>(?:\.[ct]sv)?:(\d+)(?: \(graph .*?\))?: /i, "Line $1: "],
  [/^<input>(?:\.[ct]sv)?: /i, ""],
];

const NO_ANSWER = "the server did not answer; is it still running?";

export function inOurWords(message) {
  const words = ADVICE.reduce((text, [pattern, replacement]) => text.replace(pattern, replacement), message);
  return words[0].toUpperCase() + words.slice(1) + (/[.?!]$/.test(words) ? "" : ".");
}

export class Failure extends Error {
  constructor(status, reply) {
    const place = reply.line ? `line ${reply.line} of the ${reply.about}: ` : "";
    super(inOurWords(reply.cause ? place + reply.cause : reply.detail));
    Object.assign(this, { status, about: reply.about, line: reply.line });
  }
}

// Shows the form, and waits until a token is typed.
function askForToken(message) {
  byId("token-form").hidden = false;
  byId("token-error").textContent = message;
  byId("token").focus();
  return new Promise((resolve) => byId("token-form").addEventListener("submit", resolve, { once: true }));
}

byId("token-form").addEventListener("submit", (event) => {
  event.preventDefault();
  sessionStorage.token = byId("token").value.trim();
});

export async function post(route, body, signal) {
  for (;;) {
    const headers = { "Content-Type": "application/json" };
    if (sessionStorage.token) headers.Authorization = `Bearer ${unescape(encodeURIComponent(sessionStorage.token))}`;
    const response = await fetch(route, { method: "POST", headers, body: JSON.stringify(body), signal }).catch((error) => {
      throw signal?.aborted ? error : new Failure(0, { detail: NO_ANSWER });
    });
    for (const error of document.querySelectorAll(".error")) {
      if (error.textContent === inOurWords(NO_ANSWER)) error.textContent = "";
    }
    if (response.status === 401) {
      await askForToken(sessionStorage.token ? "That token is wrong." : "A token is needed. Ask whoever runs this server.");
      continue;
    }
    byId("token-form").hidden = true;
    if (response.ok) return response;
    throw new Failure(response.status, await response.json().catch(() => ({ detail: `the server failed (${response.status})` })));
  }
}

export const ask = async (...given) => (await post(...given)).json();

// The fields that send the data. A bad row is named and passed over, a blank one keeps its place, and RDF gives a text for each subject.
export const withData = (fields, data = state.data) => ({ ...data, skip_invalid: true, blank_rows: true, per_subject: true, ...fields });

// Runs an action of one part of the page, which has an element for its status and one for its error.
export async function act(part, busy, action) {
  const [status, error] = [byId(`${part}-status`), byId(`${part}-error`)];
  [status.textContent, error.textContent] = [busy, ""];
  try {
    status.textContent = (await action()) ?? "";
  } catch (failure) {
    const isCancelled = failure.name === "AbortError";
    status.textContent = isCancelled ? "Cancelled." : "";
    error.textContent = isCancelled ? "" : failure.message;
  }
}
