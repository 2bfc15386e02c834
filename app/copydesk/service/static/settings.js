// The options that a reader may change. One that is left at the server's default is not sent.

import { server } from "./api.js";
import { byId, element, recall, remember } from "./dom.js";
import { KINDS, exactPercent, languageName } from "./wording.js";

const SHARES = ["prior", "threshold"];
const fields = () => [...byId("settings").querySelectorAll("input, select")];
const property = (field) => (field.type === "checkbox" ? "checked" : "value");

/** What the fields hold, valid or not. */
export const typedSettings = () => Object.fromEntries(fields().map((field) => [field.id, field[property(field)]]));

export function offerSettings() {
  byId("language").append(...Object.keys(server.languages).map((code) => new Option(languageName(code), code)));
  for (const name of SHARES) byId(name).placeholder = exactPercent(server[name]);
  for (const kind of server.kinds) {
    const box = element("input", { type: "checkbox", id: kind, checked: "" });
    byId("checks").append(element("label", {}, box, KINDS[kind].name));
  }
  const defaults = typedSettings();
  const kept = { ...defaults, ...recall("settings") };
  for (const field of fields()) field[property(field)] = kept[field.id];
  // Settings that outlive a reload must not do so unseen.
  if (JSON.stringify(kept) !== JSON.stringify(defaults)) toggle();
  byId("settings").addEventListener("input", () => remember("settings", typedSettings()));
}

export function chosenOptions() {
  const options = {};
  if (byId("language").value) options.language = byId("language").value;
  for (const name of SHARES) {
    const field = byId(name);
    if (!field.validity.valid) {
      throw new Error(`In Settings, “${field.labels[0].textContent.trim()}” must be from ${field.min} to ${field.max}.`);
    }
    if (field.value && field.value !== field.placeholder) options[name] = field.valueAsNumber / 100;
  }
  const checks = server.kinds.filter((kind) => byId(kind).checked);
  if (!checks.length) throw new Error("In Settings, tick at least one thing to look for.");
  if (checks.length < server.kinds.length) options.checks = checks;
  return options;
}

function toggle() {
  byId("settings").hidden = !byId("settings").hidden;
  byId("toggle-settings").ariaExpanded = !byId("settings").hidden;
}

byId("toggle-settings").addEventListener("click", toggle);
