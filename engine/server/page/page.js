// Asks the server, and shows the answer. `element` and `showGraph` are the viewer's.

const GRAPHS = { cognitive: "Reasoning", links: "Links", semantic: "Query", concepts: "Concepts" };
const SOURCES = { text: "from text", kb: "from facts", hybrid: "from text and facts" };
const byId = (id) => document.getElementById(id);
let latest = 0;

async function call(path, body) {
  const headers = { "Content-Type": "application/json" };
  if (byId("token").value) headers.Authorization = `Bearer ${byId("token").value}`;
  const reply = await fetch(path, { method: body ? "POST" : "GET", headers, body: JSON.stringify(body) })
    .catch(() => Promise.reject(new Error("The server cannot be reached.")));
  if (reply.status === 401) byId("token").hidden = false;
  const result = await reply.json().catch(() => ({ error: `The server replied ${reply.status}.` }));
  if (!reply.ok) throw new Error(result.error);
  return result;
}

async function ask(question) {
  const turn = ++latest;
  byId("question").value = question;
  setWaiting(true);
  const outcome = await call("answer", { question, graphs: true }).catch((error) => error);
  if (turn !== latest) return;
  setWaiting(false);
  const failed = outcome instanceof Error;
  byId("error").hidden = !failed;
  byId("result").hidden = failed;
  if (failed) byId("error").textContent = outcome.message;
  else showAnswer(outcome);
}

function setWaiting(waiting) {
  document.querySelector("main").ariaBusy = waiting;
  byId("status").textContent = waiting ? "Reading…" : "";
  byId("error").hidden = true;
}

function showAnswer(result) {
  const known = result.answer !== null;
  const percent = (confidence) => `${Math.round(100 * confidence)}%`;
  const items = result.kind === "list" && result.values.map((value) => element("li", {}, value.label));
  byId("answer").replaceChildren(result.rows ? table(result) : items ? element("ul", {}, ...items) : known ? result.answer : "I don’t know");
  byId("answer").className = known ? result.kind : "unknown";
  const rating = [`${percent(result.confidence)} confident`, SOURCES[result.source], `${result.seconds.toFixed(1)} s`];
  if (result.truncated) rating.push(`only the first ${result.values.length} values`);
  byId("rating").replaceChildren(...(known
    ? [element("meter", { value: result.confidence, ariaHidden: true }), rating.join(" · ")]
    : ["No answer is likely enough."]));
  byId("compared").textContent = result.compared.filter((side) => side.value).map((side) => `${side.option}: ${side.value}`).join(" · ");
  byId("evidence-title").textContent = !result.evidence.length ? "" : known ? "Evidence" : "The nearest that was found";
  byId("evidence").replaceChildren(...result.evidence.map((item, place) =>
    evidenceItem(item, result.answer, result.steps.find((step) => step.evidence[0] === place))));
  const rivals = result.alternatives.map((rival) => `${shortened(rival.answer, 60)} (${percent(rival.confidence)})`);
  byId("alternatives").textContent = rivals.length ? `${known ? "Runners-up" : "Best guesses"}: ${rivals.join(" · ")}` : "";
  byId("query").hidden = byId("copy-sparql").hidden = !result.sparql;
  byId("sparql").textContent = result.sparql;
  showTabs(result.graphs, result.source === "kb" ? "semantic" : "cognitive");
}

function table({ columns, rows }) {
  const line = (tag, texts) => element("tr", {}, ...texts.map((text) => element(tag, {}, text)));
  return element("table", {}, line("th", columns), ...rows.map((row) => line("td", row.map((value) => value.label))));
}

function evidenceItem(item, answer, step) {
  const place = [item.title || item.document, ...(item.headings ?? []), item.page && `page ${item.page}`, item.row && `row ${item.row}`];
  const stated = item.predicate === "urn:hopgraph:computed" ? "Computed" : "Fact";
  const source = item.predicate ? stated : [...new Set(place.filter(Boolean))].join(", ");
  const letters = [...item.text]; // spans count code points
  const [start, end] = item.span ?? [0, 0];
  const [before, marked, after] = [[0, start], [start, end], [end]].map((range) => letters.slice(...range).join(""));
  const mark = marked && element("mark", { className: marked === answer ? "final" : "" }, marked);
  const asked = step && element("div", { className: "step" }, `${step.question} → ${step.answer}`);
  return element("li", {}, asked, element("div", { className: "source", title: item.document ?? item.subject }, source), before, mark, after);
}

function showTabs(graphs, preferred) {
  const names = Object.keys(GRAPHS).filter((name) => graphs[name]);
  const tabs = names.map((name) => element("button", { onclick: () => open(name) }, GRAPHS[name]));
  const open = (name) => {
    tabs.forEach((tab, place) => (tab.ariaPressed = names[place] === name));
    showGraph(byId("graph"), graphs[name]);
  };
  byId("tabs").replaceChildren(...tabs);
  open(graphs[preferred] ? preferred : names[0]);
}

function copying(text) {
  return async () => {
    try {
      await navigator.clipboard.writeText(text());
      byId("status").textContent = "Copied.";
    } catch {
      prompt("Copy this:", text()); // plain HTTP has no clipboard, except on localhost
    }
  };
}

function askAndRemember(question) {
  history.pushState(null, "", `?${new URLSearchParams({ q: question })}`);
  ask(question);
}

function askFromAddress() {
  const question = new URLSearchParams(location.search).get("q");
  if (question) ask(question);
}

byId("ask").onsubmit = (event) => {
  event.preventDefault();
  askAndRemember(byId("question").value);
};
byId("copy-sparql").onclick = copying(() => byId("sparql").textContent);
byId("copy-link").onclick = copying(() => location.href);
window.onpopstate = askFromAddress;
call("examples").then((questions) => byId("examples").replaceChildren(
  ...questions.map((question) => element("li", {}, element("button", { onclick: () => askAndRemember(question) }, question))),
), () => {});
askFromAddress();
