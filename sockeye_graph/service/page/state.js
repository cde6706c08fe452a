// The user's work. It is kept in this browser, so that a reload loses none of it.

const EMPTY = {
  input: "",       // what is pasted
  data: null,      // what was read: {input} or {file, name}, and perhaps {sheet}
  reading: null,   // what the server made of it: {rows, sheets, warnings}
  wording: "",
  examples: {},    // rewritten texts, by the row's number
  results: null,   // {texts, notes, wording}
  own: "",         // texts to check
};

export const state = structuredClone(EMPTY);

const database = new Promise((resolve, reject) => {
  const request = indexedDB.open("sockeye-graph");
  request.onupgradeneeded = () => request.result.createObjectStore("work");
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});

async function transact(mode, use) {
  const transaction = (await database).transaction("work", mode);
  use(transaction.objectStore("work"));
  transaction.commit();
  await new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
}

export async function restore() {
  await transact("readonly", (store) => {
    for (const key of Object.keys(state)) {
      store.get(key).onsuccess = ({ target }) => { state[key] = target.result ?? state[key]; };
    }
  }).catch(warn);
}

export function update(changes) {
  Object.assign(state, changes);
  return transact("readwrite", (store) => {
    for (const [key, value] of Object.entries(changes)) store.put(value, key);
  }).catch(warn);
}

export const forget = () => update(structuredClone(EMPTY));

function warn() {
  document.getElementById("data-error").textContent = "This browser cannot keep your work, so save the wording before you reload.";
}
