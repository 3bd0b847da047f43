// Draws the records of `hopgraph graph --format json`. Text only ever becomes text nodes.

const FEW_NODES = 16;

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

function shortened(text, length) {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

function showGraph(container, records) {
  const canvas = element("div", { className: "canvas", role: "img", ariaLabel: "The graph. The list below has its nodes." });
  const picker = element("select", { ariaLabel: "Node" });
  const all = element("input", { type: "checkbox" });
  const details = element("div", { className: "details", ariaLive: "polite" });
  const more = element("label", { hidden: records.nodes.length <= FEW_NODES }, all, ` All ${records.nodes.length} nodes`);
  const legend = element("span", {}, "Green marks the way taken.");
  container.classList.add("viewer");
  container.cy?.destroy();
  container.replaceChildren(canvas, element("div", { className: "tools" }, picker, more, legend), details);

  const cy = (container.cy = cytoscape({ container: canvas, style: graphStyle(), minZoom: 0.1, maxZoom: 2.5 }));
  const select = (id) => {
    cy.nodes().unselect().$id(String(id)).select();
    picker.value = id;
    details.replaceChildren(...nodeDetails(records, records.nodes[id]));
  };
  const draw = () => {
    const nodes = all.checked ? records.nodes : foremost(records.nodes);
    cy.elements().remove();
    cy.add(graphElements(nodes, records.edges));
    layOut(cy, canvas.clientWidth > 560);
    picker.replaceChildren(...nodes.map((node) => new Option(`${node.kind}: ${shortened(node.label, 50)}`, node.id)));
    if (nodes.length) select((nodes.findLast((node) => node.chosen && node.text) ?? nodes[0]).id);
  };
  cy.on("tap", "node", (event) => select(Number(event.target.id())));
  picker.onchange = () => select(Number(picker.value));
  all.onchange = draw;
  draw();
}

function foremost(nodes) {
  const merit = (node) => (node.chosen ? 2 : 0) + (node.score ?? 1);
  return nodes.toSorted((a, b) => merit(b) - merit(a)).slice(0, FEW_NODES).sort((a, b) => a.id - b.id);
}

function graphElements(nodes, edges) {
  const shown = new Set(nodes.map((node) => node.id));
  const pairs = new Map(); // one line stands for all the edges between two nodes
  for (const edge of edges.filter(({ source, target }) => shown.has(source) && shown.has(target))) {
    const pair = `${edge.source}-${edge.target}`;
    if (!pairs.has(pair)) pairs.set(pair, edge);
  }
  const classes = (item) => [item.kind ?? "edge", item.chosen ? "chosen" : "other"];
  const caption = (edge) => edge.weight?.toFixed(2) ?? (edge.chosen && !["question", "answer"].includes(edge.via) ? edge.via : "");
  return [
    ...nodes.map((node) => ({ data: { id: String(node.id), label: shortened(node.label, 110) }, classes: classes(node) })),
    ...[...pairs].map(([id, edge]) => ({
      data: { id, source: String(edge.source), target: String(edge.target), label: caption(edge) },
      classes: classes(edge),
    })),
  ];
}

// Columns, or rows on a narrow screen, by distance from the nodes that nothing leads to.
function layOut(cy, wide) {
  const depths = new Map();
  const roots = cy.nodes().filter((node) => node.hasClass("question") || !node.indegree());
  cy.elements().bfs({ roots, directed: true, visit: (node, _e, _p, _i, depth) => void depths.set(node.id(), depth) });
  for (let pass = 0; pass < 10; pass++) {
    for (const edge of cy.edges(".chosen").filter((e) => e.target().hasClass("answer") || !e.target().outgoers(".chosen").contains(e.source()))) {
      const [source, target] = [edge.source().id(), edge.target().id()];
      depths.set(target, Math.max(depths.get(target) ?? 0, (depths.get(source) ?? 0) + 1));
    }
  }
  const layers = Map.groupBy(cy.nodes().toArray(), (node) => depths.get(node.id()) ?? 0);
  let along = 0;
  for (const depth of [...layers.keys()].sort((a, b) => a - b)) {
    const layer = layers.get(depth).sort((a, b) => b.hasClass("chosen") - a.hasClass("chosen"));
    const across = wide ? Math.max(7, Math.ceil(Math.sqrt(3 * layer.length))) : 2;
    for (let start = 0; start < layer.length; start += across, along++) {
      const group = layer.slice(start, start + across);
      group.forEach((node, place) => {
        const offset = place - (group.length - 1) / 2;
        node.position(wide ? { x: along * 205, y: offset * 74 } : { x: offset * 170, y: along * 105 });
      });
    }
  }
  cy.fit(undefined, 18);
  if (cy.zoom() > 1.15) cy.zoom(1.15).center();
}

function graphStyle() {
  const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
  const height = (node) => 20 + 17 * Math.ceil(node.data("label").length / 18);
  return [
    { selector: "*", style: { label: "data(label)", "font-family": "Inter, system-ui, sans-serif", color: colour("ink") } },
    { selector: "node", style: {
      shape: "round-rectangle", width: 150, height, "font-size": 13.5, "line-height": 1.2,
      "text-wrap": "wrap", "text-max-width": 138, "text-valign": "center",
      "background-color": colour("paper"), "border-width": 1.5, "border-color": "#b6bfcb",
    } },
    { selector: "edge", style: {
      width: 1.2, "curve-style": "bezier", "target-arrow-shape": "triangle", "font-size": 11,
      "line-color": "#b6bfcb", "target-arrow-color": "#b6bfcb", "text-margin-y": -9,
    } },
    { selector: ".relation, .qualifier, .sentinel, .step", style: { "border-style": "dashed", "font-style": "italic" } },
    { selector: "node.chosen", style: { "background-color": colour("chosen-wash"), "border-color": colour("chosen"), "border-width": 2 } },
    { selector: "edge.chosen", style: { width: 2.5, "line-color": colour("chosen"), "target-arrow-color": colour("chosen"), "z-index": 1 } },
    { selector: "node.answer.chosen", style: { "background-color": colour("chosen"), color: "#fff", "font-weight": 600 } },
    { selector: "node.question", style: { "background-color": colour("ink"), "border-color": colour("ink"), color: "#fff" } },
    { selector: "node:selected", style: { "outline-width": 2, "outline-offset": 3, "outline-color": colour("hop") } },
  ];
}

function nodeDetails(records, node) {
  const line = (text, className = "") => element("p", { className }, text);
  const facts = [node.kind, node.score !== undefined && `score ${node.score.toFixed(2)}`, node.iri];
  const arrivals = records.edges.filter((edge) => edge.target === node.id && edge.clue).slice(0, 1);
  return [
    element("h3", {}, node.label),
    line(facts.filter(Boolean).join(" · "), "faint"),
    line(node.text ?? node.gloss ?? ""),
    ...arrivals.map((edge) => line(`Reached by “${edge.name}” in: ${edge.clue}`, "faint")),
  ];
}
