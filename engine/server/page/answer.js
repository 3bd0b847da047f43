// Shows an answer: its value, its evidence, and on request its query and its graphs.

import { openDocument } from "./reader.js";
import { evidenceItems } from "./sources.js";
import { byId, percent } from "./text.js";

const GRAPHS = { cognitive: "Reasoning", links: "Links", semantic: "Query", concepts: "Concepts" };
const SOURCES = { text: "from text", kb: "from a query", hybrid: "from text and facts" };
const FEW_CITATIONS = 5;

export function showAnswer(result) {
  const known = result.answer !== null;
  byId("result").hidden = false;
  byId("answer").replaceChildren(known ? value(result) : "I don’t know");
  byId("answer").className = known ? `${result.kind} ${result.answer.length > 60 ? "long" : ""}` : "unknown";
  byId("rating").replaceChildren(...rating(result));
  byId("compared").textContent = result.compared.filter((side) => side.value).map((side) => `${side.option}: ${side.value}`).join(" · ");
  byId("evidence-title").textContent = !result.evidence.length ? "" : known ? "Evidence" : "As far as it got";
  showEvidence(evidenceItems(result));
  const rivals = result.alternatives.filter((rival) => rival.confidence >= 0.005).map((rival) => `${shortened(rival.answer, 60)} (${percent(rival.confidence)})`);
  byId("alternatives").textContent = rivals.length ? `${known ? "Runners-up" : "Best guesses"}: ${rivals.join(" · ")}` : "";
  byId("query").hidden = byId("copy-sparql").hidden = !result.sparql;
  byId("sparql").textContent = result.sparql;
  offerGraphs(result);
}

function value({ answer, kind, values, columns, rows }) {
  const line = (tag, texts) => element("tr", {}, ...texts.map((text) => element(tag, {}, text)));
  if (rows) return element("table", {}, line("th", columns), ...rows.map((row) => line("td", row.map((cell) => cell.label))));
  return kind === "list" || values.length > 1 ? element("ul", {}, ...values.map((item) => element("li", {}, item.label))) : answer;
}

function rating({ answer, source, confidence, seconds, truncated, values }) {
  if (source === "correction") return [element("span", { className: "badge" }, "Correction"), " It holds until its source changes."];
  if (answer === null) return ["No answer is likely enough."];
  const parts = [`${percent(confidence)} confident`, SOURCES[source], `${seconds.toFixed(1)}\u00a0s`, truncated && `only the first ${values.length} values`];
  return [element("meter", { value: confidence, ariaHidden: true }), parts.filter(Boolean).join(" · ")];
}

function showEvidence(items) {
  const show = (count) => {
    byId("evidence").replaceChildren(...items.slice(0, count));
    byId("all-evidence").hidden = count >= items.length;
  };
  byId("all-evidence").textContent = `Show all ${items.length} sources`;
  byId("all-evidence").onclick = () => show(items.length);
  show(items.length > FEW_CITATIONS + 2 ? FEW_CITATIONS : items.length);
}

// The other routes' graphs are left out. None is drawn until it is asked for.
function offerGraphs({ graphs, answer, source }) {
  const isTelling = ({ nodes }) => nodes.length > 1 && (answer === null || nodes.some((node) => node.chosen));
  const names = Object.keys(GRAPHS).filter((name) => graphs[name] && isTelling(graphs[name]));
  const preferred = source === "kb" ? "semantic" : "cognitive";
  const tabs = names.map((name) => element("button", { onclick: () => open(name) }, GRAPHS[name]));
  const open = (name) => {
    tabs.forEach((tab, place) => (tab.ariaPressed = names[place] === name));
    showGraph(byId("graph"), graphs[name], opener);
  };
  byId("tabs").replaceChildren(...(tabs.length > 1 ? tabs : []));
  byId("graphs").hidden = !names.length;
  byId("graphs").ontoggle = () => byId("graphs").open && names.length && open(names.includes(preferred) ? preferred : names[0]);
  byId("graphs").ontoggle();
}

function opener(node) {
  const onclick = () => openDocument(node, node.passage);
  return node.kind === "passage" ? element("button", { className: "link", onclick }, "Open the document") : null;
}
