// Users' text only ever enters the page through text nodes.
const element = (id) => document.getElementById(id);
const slider = element("threshold");

let characters = []; // code points, which is what the server's offsets count
let marks = []; // every word at or above the slider's minimum
let chosen = null;

async function post(route, body) {
  const headers = { "Content-Type": "application/json" };
  if (element("token").value) headers.Authorization = `Bearer ${element("token").value}`;
  const response = await fetch(route, { method: "POST", headers, body: JSON.stringify(body) });
  if (response.status === 401) {
    element("token-row").hidden = false;
    element("token").focus();
    throw new Error("This server needs its token.");
  }
  const answer = await response.json();
  if (!response.ok) throw new Error(`${answer.detail[0].loc.at(-1)}: ${answer.detail[0].msg}`);
  return answer;
}

function say(message, isError = false) {
  element("status").textContent = message;
  element("status").classList.toggle("error", isError);
}

function make(tag, text) {
  const node = document.createElement(tag);
  node.textContent = text;
  return node;
}

const slice = (start, end) => characters.slice(start, end).join("");
const hardWords = () => marks.filter((mark) => mark.score >= slider.valueAsNumber);

function draw() {
  element("threshold-value").value = slider.valueAsNumber.toFixed(2);
  if (element("results").hidden) return;
  const hard = hardWords();
  const text = document.createDocumentFragment();
  let done = 0;
  for (const mark of hard) {
    const button = make("button", mark.text);
    button.style.setProperty("--shade", Math.min(0.9, 0.12 + mark.score));
    button.setAttribute("aria-pressed", mark === chosen);
    button.addEventListener("click", () => choose(mark, button));
    text.append(slice(done, mark.start), button);
    done = mark.end;
  }
  text.append(slice(done));
  element("marked").replaceChildren(text);
  element("download").disabled = !hard.length;
  element("details").hidden = !hard.includes(chosen);
  const count = `${hard.length} hard word${hard.length === 1 ? "" : "s"}`;
  say(hard.length ? `${count}. Choose one to see why.` : "No word reaches this threshold.");
}

async function choose(mark, button) {
  chosen = mark;
  element("marked").querySelector('[aria-pressed="true"]')?.setAttribute("aria-pressed", false);
  button.setAttribute("aria-pressed", true);
  element("details").hidden = false;
  element("word").textContent = mark.text;
  element("score").textContent = `Score ${mark.score.toFixed(2)}`;
  element("reasons").replaceChildren(...mark.reasons.map((reason) => make("li", reason)));
  element("values").replaceChildren();
  const [from, to] = mark.sentence;
  const row = { sentence: slice(from, to), token: mark.text, start: mark.start - from };
  try {
    const { columns, data } = await post("features", { rows: [row] });
    if (chosen !== mark) return;
    const lines = columns.flatMap((name, place) => {
      const value = data[0][place];
      // For a single word, the columns for a phrase's parts only repeat the others.
      if (Array.isArray(value) || /_(rarest|commonest)_/.test(name)) return [];
      const line = document.createElement("tr");
      line.append(make("th", name), make("td", value === null ? "unknown" : +value.toFixed(2)));
      return [line];
    });
    element("values").replaceChildren(...lines);
  } catch (error) {
    say(error.message, true);
  }
}

function download() {
  // The apostrophe keeps a spreadsheet from reading a cell as a formula.
  const cell = (value) => `"${String(value).replace(/^\s*[=+\-@]/, "'$&").replaceAll('"', '""')}"`;
  const rows = hardWords().map((mark) => [
    mark.text, mark.start, mark.end, mark.score, mark.reasons.join("; "), slice(...mark.sentence).trim(),
  ]);
  const header = ["word", "start", "end", "score", "reasons", "sentence"];
  const csv = [header, ...rows].map((row) => `${row.map(cell).join(",")}\r\n`).join("");
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(["\ufeff", csv], { type: "text/csv" }));
  link.download = "hard-words.csv";
  link.click();
  URL.revokeObjectURL(link.href);
}

element("form").addEventListener("submit", async (event) => {
  event.preventDefault();
  const text = element("text").value;
  say("Reading…");
  try {
    marks = await post("mark", { text, threshold: Number(slider.min) });
    characters = Array.from(text);
    element("results").hidden = false;
    draw();
  } catch (error) {
    say(error.message, true);
  }
});
slider.addEventListener("input", draw);
element("download").addEventListener("click", download);
draw();
