// Asking the server. Each failure is an Error that says what happened and what to do.
import { element, sentenceCase } from "./dom.js";

const UNREACHABLE =
  "The server cannot be reached. Check your connection and that the server is running, then try again.";

/** With no `body` it is a GET. A file is sent as it is, and anything else as JSON. */
export async function ask(route, body, signal) {
  const isJson = body && !(body instanceof Blob);
  const headers = { "Content-Type": isJson ? "application/json" : "application/octet-stream" };
  const token = element("token").value.trim();
  // A header is bytes, and the server reads them as UTF-8.
  if (token) headers.Authorization = `Bearer ${String.fromCharCode(...new TextEncoder().encode(token))}`;
  const method = body ? "POST" : "GET";
  const options = { method, headers, signal, body: isJson ? JSON.stringify(body) : body };
  const response = await fetch(route, options).catch(() => {
    throw new Error(UNREACHABLE);
  });
  const answer = await response.json().catch(() => null); // a proxy's errors are not JSON
  if (response.ok && answer) return answer;
  if (response.status === 401) {
    element("token-row").hidden = false;
    element("token").focus();
  }
  throw new Error(whatHappened(response, answer?.detail?.[0]?.msg, token));
}

function whatHappened({ status, headers }, cause, token) {
  if (status === 401 && token) return "That token is wrong. Check it, and try again.";
  if (status === 401) return "This server needs its token. Ask whoever runs it, and enter it above.";
  if (status === 413) return "That is too large for this server. Try a part of it.";
  if (headers.has("Retry-After")) return "The server is busy. Try again in a moment.";
  if (!cause) return UNREACHABLE;
  if (status >= 500) return "The server could not do this. Tell whoever runs it: its log says why.";
  return inPageTerms(cause);
}

/** The library's messages name the command line's options, which a reader here does not have. */
export function inPageTerms(message) {
  const plain = message
    .replace(/add --language \S+$/, "choose that language above.")
    .replace(/ \(.*\)\. (.*), or name its --format/, ". $1")
    .replace(/[^.]*--encoding[^.]*\./, " If letters look wrong, paste the text instead.");
  return /^\S+\.\w+\b/.test(plain) ? plain : sentenceCase(plain); // a file's name stays as it is
}
