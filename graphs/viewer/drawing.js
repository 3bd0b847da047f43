// Lays a graph out in layers, on a canvas of just its size. So the page scrolls, and never the graph.

const MARGIN = 14;
const READABLE = 0.85; // the least zoom at which a drawing opens
const LARGEST_FIT = 1.1;
const ZOOMS = [0.15, 2.5];

class Drawing {
  constructor(frame, canvas, onPick) {
    this.frame = frame;
    this.canvas = canvas;
    this.cy = cytoscape({ container: canvas, style: graphStyle() });
    // The canvas gets no pointer events, since Cytoscape would keep wheels and swipes to itself.
    frame.onclick = (event) => this.nodeAt(event) && onPick(this.nodeAt(event).id());
    frame.onmousemove = (event) => (frame.style.cursor = this.nodeAt(event) ? "pointer" : "");
    this.observer = new ResizeObserver(() => frame.clientWidth !== this.width && requestAnimationFrame(() => this.arrange()));
    this.observer.observe(frame);
  }

  show(elements, selected) {
    this.cy.elements().remove();
    this.cy.add(elements).nodes().forEach((node) => {
      const { w, h } = node.boundingBox({ includeNodes: false, includeOverlays: false });
      node.style({ width: Math.max(w, 60) + 16, height: h + 14 });
    });
    this.cy.$id(selected).select();
    this.arrange();
  }

  // Left to right where that can be read without scrolling, and else the narrower way.
  arrange() {
    this.width = this.frame.clientWidth;
    if (!this.width || !this.cy.nodes().length) return;
    const across = this.layOut("LR");
    if (this.fitting() < READABLE && this.layOut("TB") > across) this.layOut("LR");
    this.zoomTo(Math.max(this.fitting(), READABLE));
  }

  // Gives the drawing's width.
  layOut(rankdir) {
    const [nodes, edges] = [this.cy.nodes(), this.cy.edges().removeStyle()];
    const plan = new dagre.graphlib.Graph().setGraph({ rankdir, nodesep: 16, edgesep: 10, ranksep: 40 });
    nodes.forEach((node) => void plan.setNode(node.id(), { width: node.outerWidth(), height: node.outerHeight() }));
    edges.forEach((edge) => {
      const caption = edge.data("label") && { width: 8 * edge.data("label").length, height: 16, labelpos: "c" };
      plan.setEdge(edge.source().id(), edge.target().id(), { weight: edge.hasClass("chosen") ? 20 : 1, ...caption });
    });
    dagre.layout(plan);
    nodes.positions((node) => ({ x: plan.node(node.id()).x, y: plan.node(node.id()).y }));
    edges.forEach((edge) => void edge.style(route(edge, plan.edge(edge.source().id(), edge.target().id()).points)));
    return this.bounds().w;
  }

  nodeAt({ clientX, clientY }) {
    const { left, top } = this.canvas.getBoundingClientRect();
    const [x, y] = [clientX - left, clientY - top];
    const holds = ({ x1, x2, y1, y2 }) => x1 <= x && x <= x2 && y1 <= y && y <= y2;
    return this.cy.nodes().toArray().find((node) => holds(node.renderedBoundingBox()));
  }

  bounds() {
    return this.cy.elements().boundingBox({ includeOverlays: false });
  }

  fitting() {
    return Math.min((this.frame.clientWidth - 2 * MARGIN) / this.bounds().w, LARGEST_FIT);
  }

  zoomTo(wanted) {
    const zoom = Math.min(Math.max(wanted, ZOOMS[0]), ZOOMS[1]);
    const { x1, y1, w, h } = this.bounds();
    const width = Math.max(Math.round(w * zoom) + 2 * MARGIN, this.frame.clientWidth);
    Object.assign(this.canvas.style, { width: `${width}px`, height: `${Math.round(h * zoom) + 2 * MARGIN}px` });
    this.cy.resize().viewport({ zoom, pan: { x: (width - w * zoom) / 2 - x1 * zoom, y: MARGIN - y1 * zoom } });
    this.reveal();
  }

  select(id) {
    this.cy.nodes().unselect().$id(id).select();
    this.reveal();
  }

  reveal() {
    const [node] = this.cy.nodes(":selected");
    if (node) this.frame.scrollLeft = node.renderedPosition().x - this.frame.clientWidth / 2;
  }

  destroy() {
    this.observer.disconnect();
    this.cy.destroy();
  }
}

// Cytoscape takes each bend as a share of the straight line, and a distance from it.
function route(edge, points) {
  const [from, to] = [edge.source().position(), edge.target().position()];
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const length = Math.hypot(dx, dy);
  const bends = points.slice(1, -1).map(({ x, y }) => [x - from.x, y - from.y]);
  return {
    "curve-style": "round-segments",
    "edge-distances": "node-position",
    "segment-weights": bends.map(([x, y]) => (x * dx + y * dy) / length ** 2),
    "segment-distances": bends.map(([x, y]) => (y * dx - x * dy) / length),
    "source-endpoint": `${points[0].x - from.x}px ${points[0].y - from.y}px`,
    "target-endpoint": `${points.at(-1).x - to.x}px ${points.at(-1).y - to.y}px`,
  };
}

function graphStyle() {
  const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
  return [
    { selector: "*", style: { label: "data(label)", "font-family": "Inter, system-ui, sans-serif", color: colour("ink") } },
    { selector: "node", style: {
      shape: "round-rectangle", "font-size": 14, "line-height": 1.2,
      "text-wrap": "wrap", "text-max-width": 150, "text-valign": "center",
      "background-color": colour("paper"), "border-width": 1, "border-color": "#9aa5b4",
    } },
    { selector: "edge", style: {
      width: 1, "curve-style": "straight", "target-arrow-shape": "triangle", "font-size": 13,
      "line-color": "#9aa5b4", "target-arrow-color": "#9aa5b4", "line-style": "dashed",
      "text-background-color": colour("paper"), "text-background-opacity": 1, "text-background-padding": 2,
    } },
    { selector: ".passage", style: { "text-max-width": 190 } },
    { selector: ".relation, .qualifier, .sentinel, .step", style: { "border-style": "dashed", "font-style": "italic" } },
    { selector: "node.chosen", style: { "background-color": colour("chosen-wash"), "border-color": colour("chosen"), "border-width": 2.5 } },
    { selector: "edge.chosen", style: { width: 2.5, "line-style": "solid", "line-color": colour("chosen"), "target-arrow-color": colour("chosen"), "z-index": 1 } },
    { selector: "node.answer.chosen", style: { "background-color": colour("chosen"), color: "#fff", "font-weight": 600 } },
    { selector: "node.question", style: { "background-color": colour("ink"), "border-color": colour("ink"), color: "#fff" } },
    { selector: "node:selected", style: { "outline-width": 2, "outline-offset": 3, "outline-color": colour("hop") } },
  ];
}
