// Opens a document as it was read, at the sentences that were cited.

import { call } from "./server.js";
import { byId, fileName, marked } from "./text.js";

const PAGE = 100;
let opened;

// `cited` has the evidence in that passage. With none, the whole passage is marked.
export async function openDocument(source, passage, cited = []) {
  const own = (opened = { source, passage, cited, start: 0, passages: [] });
  byId("reader-title").textContent = source.title || fileName(source.document);
  byId("reader-path").textContent = source.file ?? source.document;
  byId("passages").replaceChildren();
  byId("earlier").hidden = byId("later").hidden = true;
  byId("reader").showModal();
  const run = await read(own, { around: passage });
  if (!run) return;
  show(Object.assign(own, run));
  const mark = byId("passages").querySelector(".cited mark");
  if (cited.length && !mark) byId("reader-note").textContent = "The document has changed since this answer was given.";
  (mark ?? byId("passages").querySelector(".cited")).scrollIntoView({ block: "center" });
}

async function read(own, place) {
  byId("reader-note").textContent = "Opening…";
  const run = await call("show", { id: own.source.document, limit: PAGE, ...place }).catch((error) => error);
  if (own !== opened) return null;
  byId("reader-note").textContent = run instanceof Error ? run.message : "";
  return run instanceof Error ? null : run;
}

function show({ passages, passage, cited, start, has_more }) {
  byId("earlier").hidden = !start;
  byId("later").hidden = !has_more;
  byId("passages").replaceChildren(...passages.flatMap((own, place) => {
    const before = passages[place - 1] ?? { headings: [] };
    const firstNew = own.headings.findIndex((heading, level) => heading !== before.headings[level]);
    const isCited = own.id === passage;
    return [
      own.page !== before.page && own.page ? element("p", { className: "page faint" }, `Page ${own.page}`) : "",
      ...own.headings.map((heading, level) => element(`h${Math.min(level + 3, 6)}`, {}, heading)).slice(firstNew < 0 ? Infinity : firstNew),
      element("p", { className: `passage ${own.row ? "row" : ""} ${isCited ? "cited" : ""}` },
        own.row && element("span", { className: "faint" }, `Row ${own.row}`),
        element("span", {}, ...marked(own.text, isCited ? placesOf(cited, own.text) : []))),
    ];
  }));
}

function placesOf(cited, text) {
  const sentences = new Set(cited.map((item) => item.text.trim()));
  const places = [...sentences].map((sentence) => [text.indexOf(sentence), sentence.length]);
  return places.filter(([start]) => start >= 0).map(([start, length]) => [start, start + length]);
}

async function extend(isEarlier) {
  const own = opened;
  const start = isEarlier ? Math.max(own.start - PAGE, 0) : own.start + own.passages.length;
  const known = own.passages;
  const run = await read(own, { start, limit: isEarlier ? own.start - start : PAGE });
  if (!run || own.passages !== known) return;
  const body = byId("reader-body");
  const fromEnd = body.scrollHeight - body.scrollTop;
  show(Object.assign(own, isEarlier
    ? { start, passages: [...run.passages, ...known] }
    : { has_more: run.has_more, passages: [...known, ...run.passages] }));
  if (isEarlier) body.scrollTop = body.scrollHeight - fromEnd;
}

byId("earlier").onclick = () => extend(true);
byId("later").onclick = () => extend(false);
byId("reader").onclick = (event) => event.target === byId("reader") && byId("reader").close();
