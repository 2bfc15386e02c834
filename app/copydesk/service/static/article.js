// One article: its verdict, its text with the passages and phrases marked, and the evidence.

import { byId, element, reveal } from "./dom.js";
import { FINDINGS, KINDS, STRENGTH, againstLine, count, languageName, percent } from "./wording.js";

let nextMark = 0;

export function showArticle({ text, verdict, origin }, options) {
  const { tone, side, headline, meaning } = FINDINGS[verdict.finding];
  // Figures and marks for too short a text would only be relied on.
  const isJudged = verdict.finding !== "too_short";
  const { passages = [], phrases = [], reasons = [], share_generated: share } = isJudged ? verdict : {};
  byId("result").dataset.tone = tone;
  byId("origin").textContent = origin;
  byId("headline").textContent = headline;
  byId("meaning").textContent = meaning;
  byId("facts").textContent = `${count(verdict.words, "word")} · ${languageName(verdict.language)}`;
  byId("chance").hidden = byId("evidence").hidden = byId("passages-title").hidden = !isJudged;
  byId("probability").textContent = percent(verdict.probability_fake);
  fill(byId("meter"), verdict.probability_fake);
  byId("line").textContent = againstLine(verdict, options);
  byId("strength").textContent = side ? `${STRENGTH[verdict.confidence]} evidence ${side}` : "";
  byId("share").textContent = share ? `${Math.max(1, Math.round(share * 100))}% of its words are in machine-written passages.` : "";

  byId("passages-title").textContent = passages.length ? count(passages.length, "suspect passage") : "No passage stands out";
  byId("next-passage").hidden = !passages.some((passage) => passage.start > 0);
  nextMark = 0;
  byId("article").lang = verdict.language;
  byId("article").replaceChildren(...marked(text, passages, phrases));

  byId("why").hidden = !reasons.length;
  byId("underlined").hidden = !phrases.length;
  byId("reasons").replaceChildren(...reasons.map((reason) => element("li", {}, reason)));
  const kinds = Object.keys(verdict.kinds).sort((a, b) => verdict.kinds[b] - verdict.kinds[a]);
  byId("kinds").replaceChildren(...kinds.map((kind, rank) => evidence(verdict, kind, rank === 0)));
  reveal(byId("result"));
}

byId("next-passage").addEventListener("click", () => {
  const marks = byId("article").querySelectorAll("mark");
  marks[nextMark++ % marks.length].focus();
});

function marked(text, passages, phrases) {
  // The service counts code points, while a string's own indices count UTF-16 units.
  const points = Array.from(text);
  const plain = (start, end) => [points.slice(start, end).join("")];
  const underlined = wrapping(phrases, plain, ({ contribution }, nodes) => {
    return element("u", { "data-tone": toneOf(contribution), title: `Points towards ${toneOf(contribution)}` }, ...nodes);
  });
  const highlighted = wrapping(passages, underlined, ({ kind, probability_fake }, nodes) => {
    return element("mark", { tabindex: 0, "data-note": `${KINDS[kind].name} ${percent(probability_fake)}` }, ...nodes);
  });
  return highlighted(0, points.length);
}

/** Like `nodesOf`, which gives the nodes for a range of the text, but with each of `spans` wrapped. */
function wrapping(spans, nodesOf, wrap) {
  const ordered = spans.toSorted((a, b) => a.start - b.start);
  return (done, last) => {
    const nodes = [];
    for (const span of ordered) {
      const [start, end] = [Math.max(span.start, done), Math.min(span.end, last)];
      if (start >= end) continue;
      nodes.push(...nodesOf(done, start), wrap(span, nodesOf(start, end)));
      done = end;
    }
    return [...nodes, ...nodesOf(done, last)];
  };
}

function evidence(verdict, kind, open) {
  const features = verdict.features.filter((feature) => feature.kind === kind);
  const sums = new Map();
  for (const { group, contribution } of features) sums.set(group, (sums.get(group) ?? 0) + contribution);
  const groups = [...sums].sort((a, b) => Math.abs(b[1]) - Math.abs(a[1]));
  // A bar is never full for less than one unit of log odds, so that faint evidence looks faint.
  const widest = Math.max(1, ...[...sums.values()].map(Math.abs));
  const ends = ["← real", "fake →"].map((end) => element("span", {}, end));
  const scale = element("li", { "aria-hidden": true }, element("span", {}), element("span", { class: "scale" }, ...ends));
  return element(
    "details",
    open ? { open: "" } : {},
    element("summary", {}, `${KINDS[kind].name} `, element("span", {}, percent(verdict.kinds[kind]))),
    element("ul", {}, scale, ...groups.map(([group, sum]) => groupRow(group, sum, widest))),
    element("details", { class: "raw" }, element("summary", {}, "Details"), rawTable(features)),
  );
}

function groupRow(group, sum, widest) {
  const label = `Moves the log odds ${Math.abs(sum).toFixed(2)} towards ${toneOf(sum)}`;
  const bar = element("span", { class: "push", "data-tone": toneOf(sum), role: "img", "aria-label": label, title: label });
  fill(bar, Math.abs(sum) / widest);
  return element("li", {}, element("span", {}, `${group[0].toUpperCase()}${group.slice(1)}`), bar);
}

function rawTable(features) {
  const row = (tag, ...cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  return element(
    "table",
    {},
    element("caption", {}, "The bars are sums of these. They offset each other, so one alone says little."),
    row("th", "Measurement", "Value", "Log odds"),
    ...features.map(({ name, value, contribution }) => row("td", name, value.toFixed(2), contribution.toFixed(2))),
  );
}

const toneOf = (contribution) => (contribution > 0 ? "fake" : "real");

function fill(bar, share) {
  bar.style.setProperty("--share", `${share * 100}%`);
}
