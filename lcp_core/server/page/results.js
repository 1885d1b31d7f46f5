// A report on the page: its summary, its text, and moving among its hard words.
import { inPageTerms } from "./api.js";
import { counted, element, fill, levelBadge, make } from "./dom.js";
import { downloadGlossary, downloadMarks, glossaryIsComplete, showGlossary, stopGlossary } from "./glossary.js";
import { knownWords, setKnown } from "./memory.js";
import { hideWord, showWord } from "./word.js";

/** The shares of unknown words up to which a text is read with ease, and without help. */
const EASY = 0.02, MANAGEABLE = 0.05;
/** A line this long was broken by a page's width. Verse and headings are shorter. */
const WRAPPED_CHARACTERS = 58;

let report = null;
let offer = null;
let readersLevel = null;
let characters = []; // code points, which is what the server's offsets count
let hard = []; // the marks of words that the reader does not know, each with its `node`
let place = 0; // the one of them that Tab stops at
let waiting = null; // a download or a print, for the glossary's simpler words

const slice = (start, end) => characters.slice(start, end).join("");
const oneLine = (text) => text.replace(/[\s\u200b]+/g, " ").trim();

/** Lines that a PDF or an editor broke run on again. Every character keeps its offset. */
function unwrapped(text) {
  const parts = text.split(/(\r?\n)/);
  for (let at = 1; at < parts.length; at += 2) {
    const [line, next] = [parts[at - 1], parts[at + 1]];
    const isUnfinished = /[\p{L},;]$/u.test(line.trimEnd().slice(-1)) && /^\p{L}/u.test(next);
    if (line.length >= WRAPPED_CHARACTERS && (isUnfinished || /^\p{Ll}/u.test(next))) {
      parts[at] = " ".padEnd(parts[at].length, "\u200b");
    }
  }
  return parts.join("");
}

export function showReport(newReport, newOffer, level) {
  [report, offer, readersLevel] = [newReport, newOffer, level];
  characters = Array.from(unwrapped(report.text));
  for (const mark of report.marks) {
    const [token, sentence] = [slice(...mark.span), slice(...mark.sentence_span)];
    mark.row = { token, sentence, start: mark.span[0] - mark.sentence_span[0] };
    [mark.word, mark.context] = [oneLine(token), oneLine(sentence)];
  }
  element("text-title").textContent = report.summary.file ?? "Your text";
  element("text-title").classList.toggle("named", Boolean(report.summary.file));
  element("marked").lang = report.language;
  fill("notes", report.notes.map((note) => make("li", {}, inPageTerms(note))));
  element("results").hidden = false;
  draw();
  element("status").textContent = `${counted(hard.length, "hard word")} marked.`;
}

export function hideReport() {
  report = null;
  stopGlossary();
  hideWord();
  element("results").hidden = true;
}

function draw() {
  const known = knownWords(report.language);
  hard = report.marks.filter((mark) => !known.has(mark.lemma.toLowerCase()));
  hideWord();
  drawText();
  drawSummary();
  showGlossary(hard, offer);
  element("glossary").hidden = element("keys").hidden = !hard.length;
  element("download-glossary").disabled = element("download-marks").disabled = !hard.length;
}

function drawText() {
  const nodes = [];
  let done = 0;
  hard.forEach((mark, index) => {
    const attributes = {
      class: "hard", role: "button", tabindex: index ? -1 : 0, "aria-expanded": false,
      "data-level": mark.level ?? "", "data-place": index,
    };
    if (mark.level) attributes.title = `Level ${mark.level}`;
    mark.node = make("span", attributes, mark.row.token);
    nodes.push(slice(done, mark.span[0]), mark.node);
    done = mark.span[1];
  });
  fill("marked", [...nodes, slice(done)]);
  place = 0;
}

function drawSummary() {
  const { words, level } = report.summary;
  const share = words ? hard.length / words : 0;
  const percent = share.toLocaleString("en", { style: "percent", maximumFractionDigits: 1 });
  element("level-tile").hidden = !level;
  element("text-level").textContent = level;
  element("word-count").textContent = words.toLocaleString("en");
  fill("hard-count", [hard.length.toLocaleString("en"), " ", make("small", {}, percent)]);
  element("advice").textContent = words ? advice(share) : "No words were found in this text.";
  const levels = [...new Set(hard.map((mark) => mark.level).filter(Boolean))].sort();
  const count = (level) => hard.filter((mark) => mark.level === level).length;
  fill("legend", levels.map((level) => make("li", {}, levelBadge(level), ` ${counted(count(level), "word")}`)));
}

function advice(share) {
  if (!share) return readersLevel ? `No word is above ${readersLevel}.` : "No word reaches this threshold.";
  const rate = share > 0.5 ? "Most words are" : `About one word in ${Math.round(1 / share)} is`;
  if (!readersLevel) return `${rate} hard.`;
  const reader = `${readersLevel.startsWith("A") ? "An" : "A"} ${readersLevel} reader`;
  let outlook = "will probably need the glossary, or a simpler text";
  if (share <= MANAGEABLE) outlook = share <= EASY ? "should find the words easy" : "should manage, with some effort";
  return `${rate} above ${readersLevel}. ${reader} ${outlook}.`;
}

/** The text is one stop for Tab, wherever in it the reader last was. */
function moveTo(index, open) {
  Object.assign(hard[place].node, { tabIndex: -1, ariaExpanded: "false" });
  place = Math.max(0, Math.min(index, hard.length - 1));
  const mark = hard[place];
  Object.assign(mark.node, { tabIndex: 0, ariaExpanded: String(open) });
  if (open) showWord(mark, offer);
  else hideWord();
  mark.node.focus({ preventScroll: true });
  mark.node.scrollIntoView({ block: "nearest" });
}

export function showKnownWords(language) {
  const words = [...knownWords(language)];
  element("known").hidden = !words.length;
  element("known-count").textContent = words.length;
  fill("known-words", words.map((word) => {
    const button = make("button", { type: "button", "aria-label": `Mark ${word} again` }, `${word} ✕`);
    button.addEventListener("click", () => {
      changeKnown(language, word, false);
      (element("known").hidden ? element("print") : element("known").firstElementChild).focus();
    });
    return make("li", {}, button);
  }));
}

function changeKnown(language, lemma, isKnown) {
  setKnown(language, lemma, isKnown);
  showKnownWords(language);
  if (report) draw();
  element("status").textContent = `“${lemma}” will ${isKnown ? "no longer be marked" : "be marked again"}.`;
}

/** A second click during the wait takes the place of the first. */
async function withWholeGlossary(action) {
  const asked = (waiting = { report });
  element("status").textContent = "Finishing the glossary…";
  await glossaryIsComplete();
  if (waiting !== asked || report !== asked.report) return;
  element("status").textContent = "The glossary is ready.";
  action();
}

element("marked").addEventListener("click", ({ target }) => {
  if (target.dataset.place) moveTo(Number(target.dataset.place), true);
});
element("marked").addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const right = element("marked").matches(":dir(rtl)") ? -1 : 1;
  const steps = {
    ArrowRight: right, ArrowLeft: -right, ArrowDown: 1, ArrowUp: -1,
    Home: -Infinity, End: Infinity, Enter: 0, " ": 0,
  };
  if (!(event.key in steps)) return;
  event.preventDefault();
  const step = steps[event.key];
  moveTo(Number(event.target.dataset.place) + step, !step || !element("details").hidden);
});
document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape" && !element("details").hidden) moveTo(place, false);
});
element("close").addEventListener("click", () => moveTo(place, false));
element("know").addEventListener("click", () => {
  const { lemma, start } = hard[place];
  changeKnown(report.language, lemma, true);
  if (hard.length) moveTo(hard.filter((mark) => mark.start < start).length, false);
  else element("print").focus();
});
element("with-simpler").addEventListener("change", () => showGlossary(hard, offer));
element("download-glossary").addEventListener("click", () => withWholeGlossary(downloadGlossary));
element("download-marks").addEventListener("click", () => downloadMarks(hard));
element("print").addEventListener("click", () => withWholeGlossary(print));
