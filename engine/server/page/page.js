// The address says what the page shows: `?q=` an answer, `?search=` passages, and else the start.

import { showAnswer } from "./answer.js";
import { offerCorrection, offerGrounds } from "./correcting.js";
import { call, setToken } from "./server.js";
import { hitItem } from "./sources.js";
import { byId } from "./text.js";

const NEAREST = 5;
let underWay = new AbortController();
let about;

async function showAddress() {
  const address = new URLSearchParams(location.search);
  const [question, query] = [address.get("q"), address.get("search")];
  const text = question || query || "";
  underWay.abort();
  const { signal } = (underWay = new AbortController());
  document.title = text ? `${shortened(text, 70)} · hopgraph` : "hopgraph";
  byId("question").value = text;
  fitQuestion();
  byId("reader").close();
  for (const id of ["result", "found", "error"]) byId(id).hidden = true;
  byId("examples").hidden = Boolean(text);
  setStatus(question ? "Reading…" : query ? "Searching…" : "", Boolean(text));
  try {
    about ??= await introduce(signal);
    if (question) await ask(question, signal);
    else if (query) await search(query, 10, "Passages", signal);
  } catch (error) {
    if (!signal.aborted) showError(error);
  }
  if (!signal.aborted) setStatus("", false);
}

async function introduce(signal) {
  const told = await call("about", undefined, { signal });
  const example = (question) => element("li", {}, element("button", { onclick: () => go("q", question) }, question));
  byId("examples").replaceChildren(...told.examples.map(example));
  return told;
}

async function ask(question, signal) {
  const result = await call("answer", { question, graphs: true }, { signal });
  showAnswer(result);
  offerCorrection(result, about.corrections, showAddress);
  if (result.answer === null) offerGrounds(await search(question, NEAREST, "The nearest passages", signal));
}

async function search(query, limit, title, signal) {
  const { passages } = await call("search", { query, limit }, { signal });
  byId("found-title").textContent = passages.length ? title : "No passage matches";
  byId("hits").replaceChildren(...passages.map((hit) => hitItem(hit, query)));
  byId("found").hidden = false;
  return passages;
}

function setStatus(text, isBusy) {
  byId("waiting").classList.toggle("busy", isBusy);
  byId("status").textContent = text;
  byId("cancel").hidden = !isBusy;
}

function showError(error) {
  byId("error").textContent = error.message;
  byId("error").hidden = false;
  if (error.status !== 401) return;
  byId("sign-in").hidden = false;
  byId("token").select();
}

function go(name, text) {
  const address = `?${new URLSearchParams({ [name]: text })}`;
  if (address !== location.search) history.pushState(null, "", address);
  showAddress();
}

function fitQuestion() {
  byId("question").style.height = "auto";
  byId("question").style.height = `${byId("question").scrollHeight + 2}px`;
}

// The button itself says that it worked, since it is sure to be on the screen.
function offerCopy(button, text) {
  const label = button.textContent;
  button.ariaLive = "polite";
  button.onclick = async () => {
    try {
      await navigator.clipboard.writeText(text());
      button.textContent = "Copied";
      setTimeout(() => (button.textContent = label), 2500);
    } catch {
      prompt("Copy this:", text()); // plain HTTP has no clipboard, except on localhost
    }
  };
}

byId("ask").onsubmit = (event) => {
  event.preventDefault();
  go(event.submitter?.value ?? "q", byId("question").value.trim());
};
byId("question").oninput = fitQuestion;
byId("question").onkeydown = (event) => {
  if (event.key !== "Enter" || event.isComposing) return;
  event.preventDefault();
  byId("ask").requestSubmit();
};
byId("sign-in").onsubmit = (event) => {
  event.preventDefault();
  setToken(byId("token").value);
  byId("sign-in").hidden = true;
  showAddress();
};
byId("cancel").onclick = () => {
  underWay.abort();
  setStatus("Cancelled.", false);
  byId("question").focus();
};
offerCopy(byId("copy-sparql"), () => byId("sparql").textContent);
offerCopy(byId("copy-link"), () => location.href);
window.onresize = fitQuestion;
window.onpopstate = showAddress;
showAddress();
