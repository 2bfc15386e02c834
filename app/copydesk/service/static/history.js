// Each view is an entry in the tab's history, so Back, Forward and a reload find it without the server.

import { rowsOf } from "./files.js";

// A browser copies the whole entry at each step, and some refuse one that is larger.
const MOST_KEPT = 16 * 2 ** 20;
const tooLarge = new Map();

export function pushView(view) {
  try {
    if (sizeOf(view) <= MOST_KEPT) return history.pushState(view, "");
  } catch {
    // This browser's limit is lower.
  }
  const key = Math.random();
  tooLarge.set(key, view);
  history.pushState({ key }, "");
}

/** The view of the present entry. Null if it was too large to outlive a reload. */
export function currentView() {
  return history.state?.key ? (tooLarge.get(history.state.key) ?? null) : (history.state ?? {});
}

function sizeOf({ files = [] }) {
  const bytes = files.reduce((sum, file) => sum + (file.contents?.byteLength ?? 0), 0);
  const cells = rowsOf(files).flatMap((row) => [row.text, ...row.fields.flat()]);
  return cells.reduce((sum, cell) => sum + (cell?.length ?? 0), bytes);
}

// The list and the article each bring the right place into sight.
history.scrollRestoration = "manual";
