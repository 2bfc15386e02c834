// Calls to the service. Addresses are relative, so the page works behind a proxy that adds a prefix.

import { byId } from "./dom.js";

const KEY_ITEM = "copydesk-key";
const BUSY_RETRIES = 30;
const LONGEST_WAIT_SECONDS = 30;
// Longer than the service gives one task by default.
const PATIENCE_MINUTES = 3;

/** What /info says, once the page has asked. */
export const server = {};

/** A fault in what was sent, so that sending it again would not help. `error` is in the service's shape. */
export class Refusal extends Error {
  constructor(error) {
    super(error.message);
    this.error = error;
  }
}

export const info = (job) => send(job, "info", {});

export const explain = (job, text, options) => send(job, "classify", json({ text, ...options, explain: true }));

export async function classify(job, rows, options) {
  const articles = rows.map(({ text }) => ({ text }));
  return (await send(job, "classify/batch", json({ articles, ...options }))).results;
}

export function readRows(job, name, body, column) {
  return send(job, `page/rows?${new URLSearchParams({ name, text_column: column })}`, { method: "POST", body });
}

export function writeCsv(job, rows) {
  const scored = rows.map(({ source, fields, result }) => ({ source, fields, result }));
  return send(job, "page/csv", json({ rows: scored }), "blob");
}

function json(fields) {
  return { method: "POST", body: JSON.stringify(fields), headers: { "Content-Type": "application/json" } };
}

async function send(job, path, request, form = "json") {
  for (let retries = 0; ; ) {
    const key = sessionStorage.getItem(KEY_ITEM);
    const headers = { ...request.headers, ...(key && { Authorization: `Bearer ${key}` }) };
    const signal = AbortSignal.any([job.signal, AbortSignal.timeout(PATIENCE_MINUTES * 60_000)]);
    const unanswered = () => {
      const cause = signal.aborted ? `gave no answer in ${PATIENCE_MINUTES} minutes` : "could not be reached";
      throw new Error(`The server ${cause}. Check your connection and try again.`);
    };
    const response = await fetch(path, { ...request, headers, signal }).catch(unanswered);
    if (response.ok) return response[form]().catch(unanswered);
    if (response.status === 401) await askForKey(key !== null);
    else if (response.status !== 429) throw await failureIn(response);
    else if (retries++ < BUSY_RETRIES) await waitAsAsked(job, response);
    else throw new Error("The server is still busy. Try again in a minute.");
  }
}

async function failureIn(response) {
  // A proxy's error page is not in our shape, and a 408 or a 503 is no fault of what was sent.
  const error = (await response.json().catch(() => null))?.error;
  if (error && response.status <= 500 && response.status !== 408) return new Refusal(error);
  return new Error(`The server could not take this (error ${response.status}). Try again, or tell whoever runs it.`);
}

function waitAsAsked(job, response) {
  const seconds = Math.min(Number(response.headers.get("Retry-After")) || 1, LONGEST_WAIT_SECONDS);
  job.say("The server is busy. Waiting for a turn…");
  return new Promise((resolve) => setTimeout(resolve, seconds * 1000));
}

async function askForKey(refused) {
  const dialog = byId("key-dialog");
  sessionStorage.removeItem(KEY_ITEM);
  byId("key-message").textContent = refused
    ? "That key was refused. Check it and try again."
    : "Ask whoever runs it. The key is kept until you close this tab.";
  byId("key").value = dialog.returnValue = "";
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  if (!dialog.returnValue) throw new Error("Nothing can be checked without this server's key.");
  sessionStorage.setItem(KEY_ITEM, byId("key").value.trim());
}
