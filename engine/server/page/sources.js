// Evidence and search results, each under a citation that opens its document.

import { openDocument } from "./reader.js";
import { fileName, isAddress, marked } from "./text.js";

const KINDS_OF_LINE = { "urn:hopgraph:computed": "Computed", "urn:hopgraph:corrected": "Correction" };
const LONGEST_HIT = 420;

// One list item for each run of sentences from a passage, or of facts from a source.
export function evidenceItems({ evidence, steps, values }) {
  const runs = [];
  evidence.forEach((item, place) => {
    const step = steps.find((own) => own.evidence[0] === place);
    const key = item.passage ?? `${KINDS_OF_LINE[item.predicate]} ${item.source}`;
    if (step || runs.at(-1)?.key !== key) runs.push({ key, step, items: [] });
    runs.at(-1).items.push(item);
  });
  const answers = values.map((value) => value.label);
  return runs.map(({ step, items }) => element("li", {},
    step && element("div", { className: "step" }, `${step.question} → ${step.answer}`),
    ...(items[0].predicate ? facts(items) : [citation(items[0], items[0].passage, items), ...sentences(items, answers)])));
}

export function hitItem(hit, query) {
  const wanted = new Set(words(query).map(([word]) => word.toLowerCase()));
  const places = words(hit.text).filter(([word]) => wanted.has(word.toLowerCase()));
  const start = places[0]?.index > LONGEST_HIT / 2 ? hit.text.lastIndexOf(" ", places[0].index - 80) + 1 : 0;
  const text = `${start ? "…" : ""}${shortened(hit.text.slice(start), LONGEST_HIT)}`;
  const marks = words(text).filter(([word]) => wanted.has(word.toLowerCase())).map((m) => [m.index, m.index + m[0].length]);
  return element("li", {}, citation(hit, hit.id), element("p", { className: "said" }, ...marked(text, marks, "word")));
}

export function citation(source, passage, cited) {
  const place = [source.title, ...(source.headings ?? []), source.page && `page ${source.page}`, source.row && `row ${source.row}`];
  const name = fileName(source.file ?? source.document);
  const said = [element("b", {}, name), ...[...new Set(place)].filter((part) => part && !isNameOf(name, part)).map((part) => ` › ${part}`)];
  if (source.revision && isAddress(source.document)) {
    return element("a", { className: "source", href: source.document, target: "_blank", rel: "noreferrer" }, ...said);
  }
  return element("button", { className: "source link", onclick: () => openDocument(source, passage, cited) }, ...said);
}

function isNameOf(file, title) {
  const plain = (text) => text.toLowerCase().replace(/[\s_-]+/g, " ");
  return [file, file.replace(/\.\w+$/, "")].map(plain).includes(plain(title));
}

function words(text) {
  return [...text.matchAll(/[\p{L}\p{N}]{4,}|\p{Lu}{2,}|\p{N}+/gu)];
}

function sentences(items, answers) {
  return [...Map.groupBy(items, (item) => item.text)].map(([text, own]) => {
    const units = (codePoints) => [...text].slice(0, codePoints).join("").length;
    const places = own.filter((item) => item.span).map((item) => item.span.map(units));
    const isFinal = places.some((place) => answers.some((answer) => answer.toLowerCase().includes(text.slice(...place).toLowerCase())));
    return element("p", { className: "said" }, ...marked(text, places, isFinal ? "final" : ""));
  });
}

function facts(items) {
  const { predicate, source } = items[0];
  const texts = items.map((item) => item.text).filter((text, place, all) => text !== all[place - 1]); // a statement is two triples
  const kind = KINDS_OF_LINE[predicate] ?? (texts.length > 1 ? "Facts" : "Fact");
  return [
    element("div", { className: "source", title: source ?? "" }, kind, source && " from ", source && element("b", {}, fileName(source))),
    ...texts.map((text) => element("p", { className: "said" }, text)),
  ];
}
