// Many articles, as a list that can be sorted.

import { button, byId, element, recall, remember, reveal } from "./dom.js";
import { FINDINGS, count, forEditors, listed, percent } from "./wording.js";

const OPENING_CHARS = 90;
const headers = [...byId("table").querySelectorAll("th")];
let entries = [];
// The reader's place in the list with this `id`: its order, and the row that was opened last.
let place = recall("place");

/** `onOpen` gets a row and the words that name it. `onColumn` gets a file and one of its columns. */
export function showTable({ id, files }, { onOpen, onColumn }) {
  const rows = files.flatMap((file) => file.rows.map((row) => ({ row, home: homeOf(file, row) })));
  const isMixed = rows.some(({ home }) => home !== rows[0].home);
  entries = rows.map(({ row, home }, index) => entry(row, home, index, isMixed, onOpen));
  byId("table-title").textContent = files.length === 1 ? files[0].name : count(files.length, "file");
  byId("table-summary").textContent = summary(rows.map(({ row }) => row.result));
  const tables = files.filter((file) => file.columns.length);
  byId("columns").replaceChildren(...tables.map((file) => columnForm(file, files.length > 1, onColumn)));

  if (place?.id !== id) place = { id, key: "probability", descending: true };
  const opened = entries[place.opened]?.node;
  sort();
  if (!opened) return reveal(byId("table"));
  opened.ariaCurrent = "true";
  opened.querySelector("button").focus({ preventScroll: true });
  opened.scrollIntoView({ block: "center" });
}

for (const header of headers) {
  const { key } = header.dataset;
  header.querySelector("button").addEventListener("click", () => {
    remember("place", (place = { ...place, key, descending: key === place.key ? !place.descending : key === "probability" }));
    sort();
  });
}

function summary(results) {
  const having = (test, words) => results.some(test) && `${results.filter(test).length.toLocaleString("en")} ${words}`;
  const parts = [
    having(({ finding }) => FINDINGS[finding]?.tone === "fake", "flagged") || "none flagged",
    having(({ finding }) => finding === "partly_generated", "partly machine-written"),
    having(({ finding }) => finding === "unclear", "unclear"),
    having(({ finding }) => finding === "too_short", "too short to judge"),
    having(({ error }) => error, "could not be checked"),
  ];
  if (results.every(({ error }) => error)) return "Nothing could be checked.";
  return `${count(results.length, "article")}: ${parts.filter(Boolean).join(", ")}. Pick one to see why.`;
}

/** Says which column of which sheets was read, and offers the others. */
function columnForm(file, isNamed, onColumn) {
  const read = Map.groupBy(file.tables.filter((table) => table.text_column !== null), (table) => table.text_column);
  const parts = [...read].map(([column, tables]) => {
    const sheets = tables.filter(({ sheet }) => sheet).map(({ sheet }) => `“${sheet}”`);
    return `the column “${column}”${sheets.length ? ` of the sheet${sheets.length > 1 ? "s" : ""} ${listed(sheets)}` : ""}`;
  });
  const said = parts.length ? `Read ${parts.join(", and ")}.` : "Which column holds the articles?";
  const options = file.columns.map((column) => new Option(column, column, false, read.has(column)));
  const select = element("select", { "aria-label": `Column of ${file.name} that holds the articles` }, ...options);
  const use = button("Use this column", () => onColumn(file, select.value));
  return element("p", {}, element("span", {}, isNamed ? `${file.name}: ${said}` : said), select, use);
}

function entry(row, home, index, isMixed, onOpen) {
  const { error, finding, words, probability_fake } = row.result;
  const { tone, headline } = error ? { tone: "none", headline: "Not checked" } : FINDINGS[finding];
  const probability = finding === "too_short" ? undefined : probability_fake;
  const opening = openingOf(row);
  const notes = [(isMixed || !opening) && home, error && forEditors(error)].filter(Boolean);
  const open = () => {
    remember("place", (place = { ...place, opened: index }));
    onOpen(row, row.number ? `Row ${row.number} of ${home}` : home);
  };
  const node = element(
    "tr",
    { "data-tone": tone },
    element("td", { class: "number muted" }, row.number ?? ""),
    element("td", {}, error ? opening : button(opening, open), ...notes.map((note) => element("small", {}, note))),
    element("td", {}, headline),
    element("td", { class: "number wide-only" }, words?.toLocaleString("en") ?? ""),
    element("td", { class: "number" }, probability === undefined ? "" : percent(probability)),
  );
  return { node, index, opening, headline, words, probability };
}

/** The file, sheet or attachment that a row is in. */
function homeOf(file, { sheet, source, number }) {
  if (sheet) return `${file.name}, sheet “${sheet}”`;
  return number ? source.replace(/:\d+$/, "") : source;
}

/** The row's headline if it has one, or else its first words. */
function openingOf({ text, fields }) {
  const title = fields.find(([name, value]) => /^(title|headline)$/i.test(name) && value?.trim());
  const points = Array.from((title?.[1] ?? text ?? "").trim().slice(0, 4 * OPENING_CHARS).replace(/\s+/g, " "));
  return points.slice(0, OPENING_CHARS).join("") + (points.length > OPENING_CHARS ? "…" : "");
}

function sort() {
  const { key, descending } = place;
  const compare = (a, b) => (typeof a === "string" ? a.localeCompare(b) : a - b) * (descending ? -1 : 1);
  // Rows with no value go last in either direction.
  const missing = (item) => item[key] === undefined;
  entries.sort((a, b) => missing(a) - missing(b) || compare(a[key], b[key]) || a.index - b.index);
  for (const header of headers) {
    header.ariaSort = header.dataset.key === key ? (descending ? "descending" : "ascending") : null;
  }
  const sorted = new DocumentFragment();
  for (const item of entries) sorted.append(item.node);
  byId("rows").replaceChildren(sorted);
}
