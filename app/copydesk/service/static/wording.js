// The service's answers in plain words. They describe the writing and never call a story true or false.

import { server } from "./api.js";

export const KINDS = {
  generated: { name: "Machine-written", noun: "machine-written text" },
  ngram: { name: "Word salad", noun: "word salad" },
  fabricated: { name: "Made-up story", noun: "made-up stories" },
};

/** `side` is what the verdict's confidence is evidence of, where that agrees with the headline. */
export const FINDINGS = {
  generated: {
    tone: "fake",
    side: "of a fake",
    headline: "Flagged as machine-written",
    meaning: "Its wording has the habits of a language model. What it says may still be true.",
  },
  ngram: {
    tone: "fake",
    side: "of a fake",
    headline: "Flagged as word salad",
    meaning: "It flows for a few words at a time but does not hold together, like text stitched up by a spam program.",
  },
  fabricated: {
    tone: "fake",
    side: "of a fake",
    headline: "Flagged as a made-up story",
    meaning: "It is told the way that hoaxes and satire are told. This is the least certain check: confirm its sources.",
  },
  partly_generated: {
    tone: "unsure",
    headline: "Partly machine-written",
    meaning: "The article as a whole is not flagged, but the marked text has the habits of a language model.",
  },
  unclear: {
    tone: "unsure",
    headline: "Unclear",
    meaning: "It shows signs of a fake, but its chance is below the line at which an article is flagged.",
  },
  no_sign: {
    tone: "real",
    side: "against a fake",
    headline: "No clear sign of a fake",
    meaning: "The checks found too little in its style to flag it. That does not make it true.",
  },
  too_short: {
    tone: "none",
    headline: "Too short to judge",
    get meaning() {
      return `Copydesk needs at least ${server.few_words} words.`;
    },
  },
};

export const STRENGTH = { low: "Weak", medium: "Fair", high: "Strong" };

export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export const languageName = (code) => new Intl.DisplayNames(["en"], { type: "language" }).of(code);

export const listed = (items, type) => new Intl.ListFormat("en-GB", { type }).format(items);

export const exactPercent = (share) => Number((share * 100).toPrecision(10));

/** Never 0% or 100%, which would claim certainty. Rounded down, so that it never reaches a line that it is under. */
export function percent(probability) {
  if (probability < 0.01) return "<1%";
  return probability > 0.99 ? ">99%" : `${Math.floor(exactPercent(probability))}%`;
}

/** As in "97%, below your line of 99%". */
export function againstLine({ label, probability_fake }, { threshold }) {
  const line = `${threshold === undefined ? "the" : "your"} line of ${exactPercent(threshold ?? server.threshold)}%`;
  return `${percent(probability_fake)}, ${label === "fake" ? "at or above" : "below"} ${line}`;
}

/** A sentence for each setting that is not the default. */
export function unusualSettings({ checks, threshold, prior, language }) {
  const off = server.kinds.filter((kind) => checks && !checks.includes(kind)).map((kind) => KINDS[kind].noun);
  return [
    off.length && `Not checked for ${listed(off, "disjunction")}.`,
    threshold !== undefined && `Flagging from ${exactPercent(threshold)}%.`,
    prior && `Expecting ${exactPercent(prior)}% of articles to be fakes.`,
    language && `Language set to ${languageName(language)}.`,
  ].filter(Boolean).join(" ");
}

/** The service's errors name options and settings that only a developer or an operator has. */
export function forEditors({ code, message, columns }) {
  const cause = message.replace(/ \('\w+'\)|(?<=\.) .*/g, "");
  const own = {
    unsupported_language: `${cause} Copydesk reads ${listed(Object.keys(server.languages ?? {}).map(languageName))}.`,
    wrong_language: `${cause} In Settings, set “Language” to “Detect it”.`,
    unsupported_check: "A check that is ticked in Settings does not exist for this language. Tick them all to use those that do.",
    no_text_column: columns?.length ? "Copydesk cannot tell which column holds the articles. Pick it above." : message,
  };
  return own[code] ?? message.replace(/Split it,.*/, "Split it into smaller parts.").replace("Send the", "Paste the");
}
