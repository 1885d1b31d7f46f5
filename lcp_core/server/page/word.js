// The panel on one word.
import { ask } from "./api.js";
import { element, fill, make, sentenceCase } from "./dom.js";
import { addSuggestions } from "./simpler.js";

let shown = null; // { mark, offer }

export function showWord(mark, offer) {
  shown = { mark, offer };
  element("details").hidden = false;
  element("details").scrollTop = 0;
  element("word").textContent = mark.word;
  element("word").lang = offer.language;
  element("word-level").hidden = !mark.level;
  element("word-level").textContent = element("word-level").dataset.level = mark.level ?? "";
  const isForm = mark.lemma.toLowerCase() !== mark.word.toLowerCase();
  const about = [isForm && `a form of “${mark.lemma}”`, mark.page && `page ${mark.page}`];
  element("about").textContent = sentenceCase(about.filter(Boolean).join(" · "));
  element("definition").textContent = sentenceCase(mark.definition ?? "");
  fill("reasons", mark.reasons.map((reason) => make("li", {}, sentenceCase(reason))));
  showSimplerWords();
  showMeasurements();
}

export function hideWord() {
  shown = null;
  element("details").hidden = true;
}

async function showSimplerWords() {
  const asked = shown;
  const { mark, offer } = asked;
  element("simpler-part").hidden = !offer.marking.suggests;
  element("simpler-status").textContent = "Looking…";
  fill("simpler", []);
  const failure = await addSuggestions([mark], offer).catch((error) => error.message);
  if (shown !== asked) return;
  const words = mark.suggestions ?? [];
  element("simpler-status").textContent = failure ?? (words.length ? "" : "None was found.");
  fill("simpler", words.map((word) => make("li", { lang: offer.language }, word)));
}

/** They are fetched only once they are unfolded. */
async function showMeasurements() {
  fill("values", []);
  if (!shown || !element("features").open) return;
  const asked = shown;
  const { mark, offer } = asked;
  // What a feature says of a phrase's parts only repeats itself for a word; a vector says nothing.
  const features = offer.features.filter(
    ({ name, columns }) => !name.includes(":") && columns.some((column) => !column.width),
  );
  const names = features.map((feature) => feature.name);
  let status = `Score ${mark.score.toFixed(2)}`;
  try {
    const body = { rows: [mark.row], language: offer.language, features: names };
    const { columns, data } = names.length ? await ask("features", body) : {};
    const valueOf = (column) => data[0][columns.indexOf(column.name)];
    if (shown === asked) fill("values", features.map((feature) => rowsOf(feature, valueOf)));
  } catch (error) {
    status = error.message;
  }
  if (shown === asked) element("features-status").textContent = status;
}

function rowsOf(feature, valueOf) {
  const rows = feature.columns.filter((column) => !column.width).map((column) => {
    const value = valueOf(column)?.toLocaleString("en", { maximumFractionDigits: 2 }) ?? "unknown";
    const heading = make("th", { scope: "row", title: column.name }, column.description);
    return make("tr", {}, heading, make("td", {}, value));
  });
  const title = make("th", { scope: "rowgroup", colspan: 2 }, feature.description || feature.name);
  return make("tbody", {}, make("tr", {}, title), ...rows);
}

element("features").addEventListener("toggle", showMeasurements);
