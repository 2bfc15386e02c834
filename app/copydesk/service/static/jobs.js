// Work that waits for the server. Each job has a line that says how far it is, and can be cancelled.

import { Refusal } from "./api.js";
import { button, byId, element } from "./dom.js";
import { forEditors } from "./wording.js";

const running = {};

/** Jobs of different kinds run side by side, and a new one replaces that of its own kind. True if it failed. */
export async function run(kind, status, work) {
  cancel(kind);
  byId("problem").hidden = true;
  const { signal } = (running[kind] = new AbortController());
  const [words, bar] = [element("span", {}, status), element("progress", { "aria-hidden": true })];
  const line = element("p", {}, words, bar, button("Cancel", () => cancel(kind)));
  const say = (status, done) => {
    words.textContent = status;
    if (done !== undefined) bar.value = done;
  };
  signal.addEventListener("abort", () => line.remove());
  byId("jobs").append(line);
  try {
    await work({ signal, say });
  } catch (failure) {
    if (signal.aborted) return false;
    complain(failure instanceof Refusal ? forEditors(failure.error) : failure.message);
    return true;
  } finally {
    line.remove();
  }
  return false;
}

export function cancel(kind) {
  running[kind]?.abort();
}

export function complain(message) {
  byId("problem").hidden = false;
  byId("problem").textContent = message;
  byId("problem").scrollIntoView({ block: "nearest" });
}
