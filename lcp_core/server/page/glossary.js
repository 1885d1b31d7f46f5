// Each hard word once: on the page, and as a file for a spreadsheet or for flash cards.
import { element, fill, levelBadge, make } from "./dom.js";
import { addSuggestions } from "./simpler.js";

const WORDS_AT_ONCE = 24;

/** Off at first: a wrong suggestion should not reach a handout unless someone chose to look. */
const wantsSimpler = () => element("with-simpler").checked && !element("with-simpler-row").hidden;

let entries = []; // for each lemma: { mark, count, node }, where the mark is its first
let completing = { stop: new AbortController(), done: null };

export function showGlossary(marks, offer) {
  element("with-simpler-row").hidden = !offer.marking.suggests;
  const found = new Map();
  for (const mark of marks) {
    if (!found.has(mark.lemma)) found.set(mark.lemma, { mark, count: 0, node: make("div", {}) });
    found.get(mark.lemma).count += 1;
  }
  const { compare } = new Intl.Collator(offer.language);
  entries = [...found.values()].sort((a, b) => compare(a.mark.lemma, b.mark.lemma));
  for (const entry of entries) draw(entry, offer.language);
  fill("entries", entries.map((entry) => entry.node));
  stopGlossary();
  const stop = new AbortController();
  completing = { stop, done: complete(wantsSimpler() ? entries : [], offer, stop.signal) };
}

export const stopGlossary = () => completing.stop.abort();

/** It resolves once every entry has its simpler words, or they cannot be had. */
export async function glossaryIsComplete() {
  const { done } = completing;
  await done;
  if (done !== completing.done) await glossaryIsComplete();
}

function draw({ mark: { lemma, level, definition, suggestions }, node }, language) {
  node.replaceChildren(
    make("dt", {}, make("b", { lang: language }, lemma), " ", level ? levelBadge(level) : ""),
    make("dd", {}, definition ?? ""),
    wantsSimpler() && suggestions?.length ? make("dd", { class: "hint" }, `Simpler: ${suggestions.join(", ")}`) : "",
  );
}

async function complete(all, offer, signal) {
  let status = "";
  try {
    for (let done = 0; done < all.length && !signal.aborted; done += WORDS_AT_ONCE) {
      element("glossary-status").textContent = `Finding simpler words: ${done} of ${all.length}…`;
      const some = all.slice(done, done + WORDS_AT_ONCE);
      await addSuggestions(some.map((entry) => entry.mark), offer, signal);
      for (const entry of some) draw(entry, offer.language);
    }
  } catch (error) {
    status = `Some simpler words are missing. ${error.message}`;
  }
  if (!signal.aborted) element("glossary-status").textContent = status;
}

export function downloadGlossary() {
  const simpler = (cell) => (wantsSimpler() ? [cell] : []);
  const rows = entries.map(({ mark, count }) => [
    mark.lemma, mark.definition, mark.level, mark.context, count, ...simpler(mark.suggestions?.join(", ")),
  ]);
  download("glossary.csv", ["lemma", "definition", "level", "sentence", "count", ...simpler("suggestions")], rows);
}

export function downloadMarks(marks) {
  const rows = marks.map((mark) => [
    mark.word, mark.start, mark.end, mark.score, mark.reasons.join("; "), mark.context, mark.lemma, mark.level,
  ]);
  download("hard-words.csv", ["word", "start", "end", "score", "reasons", "sentence", "lemma", "level"], rows);
}

function download(name, header, rows) {
  // The apostrophe keeps a spreadsheet from reading a cell as a formula.
  const text = (value) => `"${(value ?? "").replace(/^\s*[=+\-@]/, "'$&").replaceAll('"', '""')}"`;
  const cell = (value) => (typeof value === "number" ? value : text(value));
  const csv = [header, ...rows].map((row) => `${row.map(cell).join(",")}\r\n`).join("");
  const href = URL.createObjectURL(new Blob(["\ufeff", csv], { type: "text/csv" }));
  make("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}
