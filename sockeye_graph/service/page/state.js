// The user's work. It is kept in this browser, apart for each open tab, so that a reload loses none of it.

const EMPTY = {
  input: "",       // what is pasted
  data: null,      // what was read: {input} or {file, name}, and perhaps {sheet}
  reading: null,   // what the server made of it: {rows, sheets, warnings}
  wording: "",
  earlier: null,   // the wording that Undo brings back
  rewrites: {},    // texts that are being rewritten, by the row's number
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

let shelf;  // the start of this tab's keys

// Whether no other open tab has that shelf. This one then keeps it until it closes.
function claim(name, options) {
  return new Promise((resolve) => navigator.locks.request(`shelf ${name}`, options, (lock) => {
    resolve(Boolean(lock));
    return lock && new Promise(() => {});
  }).catch(() => resolve(false)));
}

async function freeShelf() {
  const own = sessionStorage.shelf;
  if (!navigator.locks) return own ?? `${Math.random()} `;  // the page came over plain HTTP
  if (own !== undefined && await claim(own, { signal: AbortSignal.timeout(1000) })) return own;
  for (let name = ""; ; name += "+") if (await claim(name, { ifAvailable: true })) return name;
}

export async function restore() {
  sessionStorage.shelf = shelf = await freeShelf();
  await transact("readonly", (store) => {
    for (const key of Object.keys(state)) {
      store.get(shelf + key).onsuccess = ({ target }) => { state[key] = target.result ?? state[key]; };
    }
  }).catch(warn);
}

export function update(changes) {
  Object.assign(state, changes);
  return transact("readwrite", (store) => {
    for (const [key, value] of Object.entries(changes)) store.put(value, shelf + key);
  }).catch(warn);
}

export const forget = () => update(structuredClone(EMPTY));

function warn() {
  document.getElementById("data-error").textContent = "This browser cannot keep your work, so save the wording before you reload.";
}
