// Each hard word once: on the page, and as a file for a spreadsheet or for flash cards.
import { fill, levelBadge, make } from "./dom.js";

/** An entry is its lemma's first mark, with a count. */
function entries(marks, language) {
  const found = new Map();
  for (const mark of marks) {
    if (!found.has(mark.lemma)) found.set(mark.lemma, { ...mark, count: 0 });
    found.get(mark.lemma).count += 1;
  }
  const { compare } = new Intl.Collator(language);
  return [...found.values()].sort((a, b) => compare(a.lemma, b.lemma));
}

export function showGlossary(marks, language) {
  const shown = entries(marks, language).map(({ lemma, level, definition, suggestions }) =>
    make(
      "div", {},
      make("dt", {}, make("b", { lang: language }, lemma), " ", level ? levelBadge(level) : ""),
      make("dd", {}, definition ?? ""),
      suggestions?.length ? make("dd", { class: "hint" }, `Simpler: ${suggestions.join(", ")}`) : "",
    ),
  );
  fill("entries", shown);
}

export function downloadGlossary(marks, language) {
  const rows = entries(marks, language).map((entry) => [
    entry.lemma, entry.definition, entry.level, entry.context, entry.count, entry.suggestions?.join(", "),
  ]);
  download("glossary.csv", ["lemma", "definition", "level", "sentence", "count", "suggestions"], rows);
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
