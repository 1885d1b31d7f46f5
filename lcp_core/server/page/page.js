// The form: what is to be marked, for whom, and sending that.
import { ask } from "./api.js";
import { element, fill, make } from "./dom.js";
import { recall, remember } from "./memory.js";
import { hideReport, showKnownWords, showReport } from "./results.js";

const levels = element("form").elements.level;
const offers = new Map(); // what the server offers, by language
let offer = null;
let language = ""; // empty for the server's own
let file = null;
let latest = null; // the request that is running or shown: { source, settings, stop }

function showProblem(message) {
  latest = null;
  hideReport();
  element("status").textContent = "";
  element("problem").textContent = message;
}

async function loadOffer() {
  const code = language;
  if (!offers.has(code)) offers.set(code, await ask(`features?language=${code}`));
  if (code !== language) return; // another was chosen meanwhile
  offer = offers.get(code);
  const names = new Intl.DisplayNames("en", { type: "language" });
  const options = offer.languages.map((each) => make("option", { value: each }, names.of(each)));
  fill("language", options.sort((a, b) => a.text.localeCompare(b.text)));
  element("language").value = offer.language;
  element("file").accept = offer.documents.join(",");
  showKnownWords(offer.language);
  showAudience();
}

/** The slider's 0 is the model's own threshold. Its steps grow towards the ends of the scale. */
function audience() {
  if (levels.value && (!offer || offer.marking?.levels.length)) return { level: levels.value };
  const [lowest, highest] = offer?.marking?.scale ?? [0, 1];
  const usual = offer?.marking?.threshold ?? (lowest + highest) / 2;
  const moved = element("threshold").valueAsNumber / 10;
  const threshold = usual + 0.9 * moved ** 2 * ((moved < 0 ? lowest : highest) - usual);
  return { threshold: Number(threshold.toFixed(4)) };
}

function showAudience() {
  const { threshold } = audience();
  element("levels").hidden = Boolean(offer) && !offer.marking?.levels.length;
  element("slider").hidden = threshold === undefined;
  element("threshold-value").textContent = element("threshold").ariaValueText = threshold?.toFixed(3);
}

/** Only the newest request is ever shown, and one that is running or shown is not sent again. */
async function mark() {
  const source = file ?? element("text").value;
  const settings = JSON.stringify([language, levels.value, element("threshold").value]);
  if (latest?.source === source && latest.settings === settings) return;
  latest?.stop.abort();
  const request = (latest = { source, settings, stop: new AbortController() });
  element("problem").textContent = "";
  element("status").textContent = "Reading…";
  element("results").ariaBusy = "true";
  try {
    await loadOffer();
    const report = await send(source, request.stop.signal);
    if (latest === request) showReport(report, offer, audience().level);
  } catch (error) {
    if (latest === request) showProblem(error.message);
  }
  if (latest === request) element("results").ariaBusy = "false";
}

function send(source, signal) {
  const options = { language: offer.language, ...audience() };
  const { text_chars: mostCharacters, body_bytes: mostBytes } = offer.limits;
  if (source instanceof File) {
    if (source.size > mostBytes) throw new Error(`${source.name} is larger than ${mostBytes >> 20} MB. Try a part of it.`);
    const query = new URLSearchParams({ ...options, name: source.name.slice(-200) });
    return ask(`upload?${query}`, source, signal);
  }
  if (!source.trim()) throw new Error("There is nothing to mark yet. Paste a text, or choose a file.");
  if (Array.from(source).length > mostCharacters) {
    const limit = mostCharacters.toLocaleString("en");
    throw new Error(`This text has more than ${limit} characters. Paste a part of it, or drop it here as a file.`);
  }
  return ask("report", { text: source, ...options }, signal);
}

/** On a small screen, the answer would be out of sight. */
async function submit() {
  await mark();
  const answer = element(latest ? "summary" : "problem");
  if (answer.getBoundingClientRect().top > 0.7 * innerHeight) answer.scrollIntoView();
}

/** After an error there is nothing to mark again, and so the error stays. */
function markAgain() {
  showAudience();
  if (latest) mark();
}

function useFile(chosen) {
  file = chosen;
  element("file").value = ""; // so that the same file can be chosen again
  element("text").hidden = Boolean(file);
  element("chosen-file").hidden = !file;
  element("file-name").textContent = file?.name;
  if (file) submit();
  else element("text").focus();
}

element("form").addEventListener("submit", (event) => {
  event.preventDefault();
  submit();
});
element("levels").addEventListener("change", () => {
  remember("level", levels.value);
  markAgain();
});
element("threshold").addEventListener("input", showAudience);
element("threshold").addEventListener("change", markAgain);
element("language").addEventListener("change", () => {
  language = element("language").value;
  if (latest) markAgain();
  else loadOffer().catch((error) => showProblem(error.message));
});
element("choose").addEventListener("click", () => element("file").click());
element("file").addEventListener("change", ({ target }) => target.files[0] && useFile(target.files[0]));
element("remove-file").addEventListener("click", () => useFile(null));
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return; // text can still be dragged in
    event.preventDefault();
    document.body.classList.toggle("dragging", type === "dragover");
    if (type === "drop") useFile(event.dataTransfer.files[0]);
  });
}

levels.value = recall("level", "B1");
loadOffer().catch((error) => latest || showProblem(error.message));
