// From files to rows with verdicts, and from those to a CSV.

import * as api from "./api.js";
import { element } from "./dom.js";
import { count } from "./wording.js";

const MEBIBYTE = 2 ** 20;
// About a second's work for the server, which is how often the progress moves.
const BATCH_CHARS = 200_000;

export const rowsOf = (files) => files.flatMap((file) => file.rows);

/** Its `rows`, `tables` and `columns`. A file that cannot be read has one row, which says why. */
export async function readFile(job, file, column = "") {
  const { name } = file;
  job.say(`Reading ${name}…`);
  let contents, rows, tables, columns;
  try {
    contents = file.contents ?? (await contentsOf(file));
    ({ rows, tables } = await api.readRows(job, name, contents, column));
    columns = [...new Set(tables.flatMap((table) => table.columns))];
  } catch (failure) {
    if (!(failure instanceof api.Refusal)) throw failure;
    rows = [{ source: name, text: null, fields: [], result: { error: failure.error } }];
    [tables, columns] = [[], failure.error.columns ?? file.columns ?? []];
  }
  // The contents are kept for reading another column, even if the file is saved again meanwhile.
  return { name, rows, tables, columns, contents: columns.length ? contents : null };
}

async function contentsOf(file) {
  const limit = api.server.limits.max_body_bytes;
  if (file.size > limit) {
    const [size, most] = [file.size, limit].map((bytes) => Number((bytes / MEBIBYTE).toPrecision(3)));
    const message = `${file.name} has ${size} MiB and the limit is ${most} MiB. Split it into smaller files.`;
    throw new api.Refusal({ code: "file_too_large", message });
  }
  return file.arrayBuffer().catch(() => {
    const message = `${file.name} could not be opened. If it is a folder, pick the files in it.`;
    throw new api.Refusal({ code: "unreadable_file", message });
  });
}

/** Copies of the files, with a new `result` for each row that has a text. */
export async function scoreFiles(job, files, options) {
  const copies = files.map((file) => ({ ...file, rows: file.rows.map((row) => ({ ...row })) }));
  const rows = rowsOf(copies).filter((row) => row.text !== null);
  let done = 0;
  for (const batch of batchesOf(rows)) {
    job.say(`Checked ${done.toLocaleString("en")} of ${count(rows.length, "article")}…`, done / rows.length);
    const results = await api.classify(job, batch, options);
    batch.forEach((row, index) => (row.result = results[index]));
    done += batch.length;
  }
  return copies;
}

function* batchesOf(rows) {
  const { max_batch, max_body_bytes } = api.server.limits;
  // In JSON a character takes up to six bytes, and an article a dozen more.
  const room = Math.min(BATCH_CHARS, max_body_bytes / 20);
  let [batch, chars] = [[], 0];
  for (const row of rows) {
    if (batch.length === max_batch || (batch.length && chars + row.text.length > room)) {
      yield batch;
      [batch, chars] = [[], 0];
    }
    batch.push(row);
    chars += row.text.length;
  }
  if (batch.length) yield batch;
}

export async function download(job, files) {
  const csv = await api.writeCsv(job, rowsOf(files)).catch((failure) => {
    if (!["body_too_large", "too_many_values"].includes(failure.error?.code)) throw failure;
    throw new Error("This list is too large for one download. Check fewer articles at a time.");
  });
  const href = URL.createObjectURL(csv);
  const name = files.length === 1 ? files[0].name.replace(/\.[^.]*$/, "") : "articles";
  element("a", { href, download: `${name}-copydesk.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
