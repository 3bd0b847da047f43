// Shows the records of `hopgraph graph --format json`. Text only ever becomes text nodes.

const MORE_NODES = 8;

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

function shortened(text, length) {
  const letters = [...text];
  return letters.length > length ? `${letters.slice(0, length - 1).join("")}…` : text;
}

// `moreAbout` may give a further element for a node's details.
function showGraph(container, records, moreAbout = () => null) {
  const { nodes, edges } = records;
  const chosen = nodes.filter((node) => node.chosen).map((node) => node.id);
  const labels = distinctLabels(nodes, chosen.length < nodes.length);
  const button = (text, onclick, ariaLabel = null) => element("button", { type: "button", onclick, ariaLabel }, text);
  const canvas = element("div", { className: "canvas", role: "img", ariaLabel: "The graph. The list below has its nodes." });
  const frame = element("div", { className: "frame" }, canvas);
  const picker = element("select", { ariaLabel: "Node", onchange: () => select(Number(picker.value)) }, ...nodeOptions(nodes, labels));
  const details = element("div", { className: "details", ariaLive: "polite" });
  const more = button("", () => draw(withMore(records, shown)));
  const fewer = button("Only the chosen", () => draw(new Set(chosen)));
  const zoom = (factor) => () => drawing.zoomTo(drawing.cy.zoom() * factor);
  const zooming = element("span", { className: "zoom" },
    button("−", zoom(0.8), "Zoom out"), button("+", zoom(1.25), "Zoom in"), button("Fit", () => drawing.zoomTo(drawing.fitting())));

  container.classList.add("viewer");
  container.drawing?.destroy();
  container.replaceChildren(
    element("div", { className: "tools" }, more, fewer, zooming), frame,
    element("p", { className: "legend" }, legend(nodes, chosen.length)), picker, details);
  const drawing = (container.drawing = new Drawing(frame, canvas, (id) => select(Number(id))));
  let shown;

  function draw(ids) {
    shown = ids;
    more.textContent = `Show more (${nodes.length - shown.size})`;
    more.hidden = shown.size === nodes.length;
    fewer.hidden = !chosen.length || shown.size === chosen.length;
    drawing.show(graphElements(nodes.filter((node) => shown.has(node.id)), edges, labels), picker.value);
  }

  function select(id) {
    picker.value = id;
    if (!shown.has(id)) draw(withWayTo(id, records, new Set(shown)));
    drawing.select(String(id));
    details.replaceChildren(...nodeDetails(records, nodes[id]), moreAbout(nodes[id]) ?? "");
  }

  draw(chosen.length ? new Set(chosen) : withMore(records, new Set()));
  if (shown.size) select(chosen.findLast((id) => nodes[id].text) ?? [...shown][0]);
}

function legend(nodes, chosenCount) {
  if (!chosenCount) return "Nothing here was chosen.";
  if (chosenCount === nodes.length) return "All of this led to the answer.";
  const isOfConcepts = nodes.some((node) => node.kind === "token");
  return isOfConcepts ? "✓ marks the words of the question and the answer, each with the sense that was weighed most." : "✓ and solid lines mark the way taken.";
}

// Passages of one section share its caption, so their opening words tell them apart.
function distinctLabels(nodes, marksChosen) {
  const breakable = (text) => text.replace(/\S{20}(?=\S{4})/gu, "$& ");
  const alike = Map.groupBy(nodes, (node) => (node.kind === "passage" ? briefCaption(node.label) : shortened(node.label, 140)));
  const labels = [];
  for (const [label, group] of alike) {
    const fuller = Map.groupBy(group, (node) => (group[1] && node.text ? `${shortened(label, 45)}\n“${shortened(node.text, 45)}”` : label));
    for (const [text, twins] of fuller) {
      twins.toSorted((a, b) => b.chosen - a.chosen).forEach((node, place) => {
        const number = place && node.score !== undefined ? ` (${place + 1})` : "";
        labels[node.id] = `${node.chosen && marksChosen ? "✓ " : ""}${breakable(text)}${number}`;
      });
    }
  }
  return labels;
}

// A long one keeps its title and its nearest heading.
function briefCaption(caption) {
  const parts = [...new Map(caption.split(", ").map((part) => [part.toLowerCase(), part])).values()];
  const kept = parts.join(", ").length > 60 && parts.length > 2 ? [parts[0], parts.at(-1)] : parts;
  return kept.map((part) => shortened(part, 50)).join(", ");
}

function nodeOptions(nodes, labels) {
  const option = (node) => new Option(`${labels[node.id].replace("\n", " ")} (${node.kind})`, node.id);
  return [["Chosen", true], ["Not chosen", false]]
    .map(([label, chosen]) => element("optgroup", { label }, ...nodes.filter((node) => node.chosen === chosen).map(option)))
    .filter((group) => group.children.length);
}

function withMore(records, shown) {
  const besideShown = new Set(records.edges.filter((edge) => shown.has(edge.source)).map((edge) => edge.target));
  const merit = (node) => node.score ?? (besideShown.has(node.id) ? 2 : 1);
  const others = records.nodes.filter((node) => !shown.has(node.id)).sort((a, b) => merit(b) - merit(a));
  return others.slice(0, MORE_NODES).reduce((ids, node) => withWayTo(node.id, records, ids), new Set(shown));
}

// Adds the node, and those that it was reached through.
function withWayTo(id, records, shown) {
  const sources = records.edges.filter((edge) => edge.target === id).map((edge) => edge.source);
  shown.add(id);
  return !sources.length || sources.some((source) => shown.has(source)) ? shown : withWayTo(sources[0], records, shown);
}

function graphElements(nodes, edges, labels) {
  const byNumber = new Map(nodes.map((node) => [node.id, node]));
  const between = edges.filter(({ source, target }) => byNumber.has(source) && byNumber.has(target) && source !== target);
  const pairs = Map.groupBy(between, (edge) => `${edge.source}-${edge.target}`); // one line stands for them all
  // Passages are linked so densely that, off the chosen way, each gets one line.
  const isDense = nodes.some((node) => node.passage);
  const isDrawn = (edge) => edge.chosen || !isDense || (!byNumber.get(edge.target).chosen && edge === between.find(({ target }) => target === edge.target));
  const classes = (item) => [item.kind ?? "edge", item.chosen ? "chosen" : "other"];
  const caption = (edge) => edge.weight?.toFixed(2) ?? (edge.chosen && !["question", "answer", "correction"].includes(edge.via) ? edge.via : "");
  return [
    ...nodes.map((node) => ({ data: { id: String(node.id), label: labels[node.id] }, classes: classes(node) })),
    ...[...pairs].filter(([, [edge]]) => isDrawn(edge)).map(([id, [edge]]) => ({
      data: { id, source: String(edge.source), target: String(edge.target), label: caption(edge) },
      classes: classes(edge),
    })),
  ];
}

function nodeDetails(records, node) {
  const line = (text, className = "") => element("p", { className }, text);
  const facts = [node.kind, node.chosen ? "chosen" : "not chosen", node.score !== undefined && `score ${node.score.toFixed(2)}`, node.iri];
  const arrival = records.edges.find((edge) => edge.target === node.id && edge.clue && edge.chosen === node.chosen);
  return [
    element("h3", {}, node.label),
    line(facts.filter(Boolean).join(" · "), "faint"),
    line(node.text ?? node.gloss ?? ""),
    arrival && node.kind !== "answer" ? line(`${node.chosen ? "Reached" : "Found"} by “${arrival.name}” in: ${arrival.clue}`, "faint arrival") : "",
  ];
}
