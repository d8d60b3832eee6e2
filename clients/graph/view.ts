/** The graph of a context's neighbourhood, for the VS Code webview and the local page. */

import cytoscape, { type ElementDefinition, type EventObjectEdge, type EventObjectNode } from "cytoscape";
import { element } from "../dom";
import { CONTEXT_TYPES, type Context, type Graph, type Link, placeOf, TYPE_LABELS } from "../wire";
import { labelsOf } from "./labels";
import { type Box, curveBetween, layOut } from "./layout";
import { sentenceOf } from "./reasons";
import { stylesheetFor } from "./style";

const MARGIN = 20;
const MAX_REASONS = 4;
/** Below this, labels cannot be read, so a larger graph starts cropped. */
const READABLE_ZOOM = 0.8;
const LIBRARY_STYLE_ID = "__________cytoscape_stylesheet";

export class GraphView {
  private readonly canvas = element("div", { className: "graph-canvas", role: "img" });
  private readonly legend = element("ul", { className: "graph-legend" });
  private readonly tip = element("div", { className: "graph-tip", hidden: true });

  private readonly systemTheme = matchMedia("(prefers-color-scheme: dark)");
  private readonly cy: cytoscape.Core;
  private graph?: Graph;
  private drawnSize = "";

  constructor(
    private readonly host: HTMLElement,
    open: (context: Context) => void,
  ) {
    // Cytoscape adds an inline style unless this id exists, and the content security policy forbids that.
    if (!document.getElementById(LIBRARY_STYLE_ID)) document.head.append(element("meta", { id: LIBRARY_STYLE_ID }));
    host.classList.add("graph");
    host.append(this.canvas, element("div", { className: "graph-bar" }, this.legend, this.zoomButtons()), this.tip);
    this.cy = cytoscape({
      container: this.canvas,
      minZoom: 0.15,
      maxZoom: 2.5,
      autoungrabify: true,
      autounselectify: true,
    });
    this.cy.on("tap", "node", ({ target }: EventObjectNode) => open(target.data("context") as Context));
    this.cy.on("mouseover", "node", (event: EventObjectNode) => this.pointAtNode(event));
    this.cy.on("mouseover", "edge", (event: EventObjectEdge) => this.pointAtLink(event));
    this.cy.on("mouseout viewport", () => this.stopPointing());
    this.cy.on("resize", () => this.draw());
    this.canvas.addEventListener("mouseleave", () => this.stopPointing());
    this.systemTheme.onchange = () => this.followTheme();
  }

  /** Cytoscape asks for animation frames until it is destroyed, even when it is out of sight. */
  dispose(): void {
    this.systemTheme.onchange = null;
    this.cy.removeAllListeners(); // A resize that Cytoscape has put off is still reported after `destroy`.
    this.cy.destroy();
    this.host.replaceChildren();
  }

  /** Takes the colours from CSS again. */
  followTheme(): void {
    this.cy.style(stylesheetFor(this.host));
  }

  show(graph: Graph): void {
    if (JSON.stringify(graph) === JSON.stringify(this.graph)) return;
    this.graph = graph;
    this.drawnSize = "";
    this.followTheme();
    this.showLegend(graph);
    this.canvas.ariaLabel = `Graph of ${graph.contexts.length} contexts and ${graph.links.length} links`;
    this.cy.resize();
  }

  /** Cytoscape reports a resize for many changes of the page, and those must not undo the user's panning. */
  private draw(): void {
    const size = `${this.cy.width()} ${this.cy.height()}`;
    if (!this.graph || size === this.drawnSize) return;
    this.drawnSize = size;
    this.stopPointing();
    this.cy.elements().remove();
    this.cy.add(this.elementsOf(this.graph));
    this.frame(READABLE_ZOOM);
  }

  private elementsOf(graph: Graph): ElementDefinition[] {
    const labels = labelsOf(graph, getComputedStyle(this.host).fontFamily);
    const boxes = layOut(graph, ({ id }) => labels.get(id)?.width ?? 0, (this.cy.width() - 2 * MARGIN) / READABLE_ZOOM);
    const nodes = graph.contexts.map((context) => {
      const { x, y, width } = boxes.get(context.id) as Box;
      return {
        data: { id: context.id, label: labels.get(context.id)?.text, width, context },
        position: { x, y },
        classes: context.id === graph.root ? [context.type, "root"] : [context.type],
      };
    });
    const edges = graph.links.flatMap((link) => {
      const [source, target] = [boxes.get(link.source), boxes.get(link.target)];
      if (!source || !target || source === target) return [];
      // Links across the tree would bury it in lines, so they appear only for the node under the pointer.
      const isInTree = source.parent === link.target || target.parent === link.source;
      const data = { source: link.source, target: link.target, link, ...curveBetween(source, target) };
      return [{ data, classes: link.conflicting ? ["conflicting"] : isInTree ? [] : ["aside"] }];
    });
    return [...nodes, ...edges];
  }

  private showLegend({ contexts, links, truncated }: Graph): void {
    const types = CONTEXT_TYPES.filter((type) => contexts.some((context) => context.type === type));
    const entries = types.map((type) => element("li", { className: `dotted ${type}` }, TYPE_LABELS[type]));
    if (links.some((link) => link.conflicting))
      entries.push(element("li", { className: "graph-conflict" }, "Conflict"));
    if (truncated) entries.push(element("li", {}, `Only the nearest ${contexts.length} are shown`));
    if (contexts.length === 1) entries.push(element("li", {}, "Nothing is linked to this"));
    this.legend.replaceChildren(...entries);
  }

  private zoomButtons(): HTMLElement {
    const button = (text: string, title: string, onclick: () => void) =>
      element("button", { type: "button", title, ariaLabel: title, onclick }, text);
    const zoomBy = (factor: number) => {
      const renderedPosition = { x: this.cy.width() / 2, y: this.cy.height() / 2 };
      this.cy.zoom({ level: this.cy.zoom() * factor, renderedPosition });
    };
    return element(
      "div",
      { className: "graph-buttons" },
      button("−", "Zoom out", () => zoomBy(0.8)),
      button("+", "Zoom in", () => zoomBy(1.25)),
      button("Fit", "Fit the whole graph", () => this.frame(0)),
    );
  }

  private frame(leastZoom: number): void {
    this.cy.fit(undefined, MARGIN);
    this.cy.zoom(Math.min(Math.max(this.cy.zoom(), leastZoom), 1));
    this.cy.center();
    // Of a graph that is cropped, the root's column and the first conflict stay in sight.
    const conflicts = this.cy.edges(".conflicting");
    const { y1, y2 } = (
      conflicts.empty() ? this.cy.nodes(".root") : conflicts.first().connectedNodes().not(".root")
    ).renderedBoundingBox();
    this.cy.panBy({
      x: Math.max(0, MARGIN - this.cy.nodes().renderedBoundingBox().x1),
      y: Math.max(MARGIN - y1, Math.min(0, this.cy.height() - MARGIN - y2)),
    });
  }

  private pointAtNode({ target: node, renderedPosition }: EventObjectNode): void {
    const context = node.data("context") as Context;
    const edges = node.connectedEdges().addClass("pointed");
    this.cy.elements().difference(node.closedNeighborhood()).addClass("faded");
    this.canvas.classList.add("pointing");
    const links = node.hasClass("root") ? [] : edges.toArray();
    const place = element("div", { className: "graph-place" }, placeOf(context));
    this.showTip(renderedPosition, element("strong", {}, context.name), place, ...reasonsOf(links));
  }

  private pointAtLink({ target: edge, renderedPosition }: EventObjectEdge): void {
    edge.addClass("pointed");
    this.showTip(renderedPosition, ...reasonsOf([edge]));
  }

  private showTip({ x, y }: cytoscape.Position, ...lines: HTMLElement[]): void {
    this.tip.replaceChildren(...lines);
    this.tip.style.left = "0";
    this.tip.hidden = false;
    const { offsetWidth, offsetHeight } = this.tip;
    const fitsBelow = y + 24 + offsetHeight < this.host.clientHeight;
    this.tip.style.left = `${Math.max(0, Math.min(x, this.host.clientWidth - offsetWidth - 8))}px`;
    this.tip.style.top = `${fitsBelow ? y + 24 : Math.max(0, y - 24 - offsetHeight)}px`;
  }

  private stopPointing(): void {
    this.cy.elements().removeClass("pointed faded");
    this.canvas.classList.remove("pointing");
    this.tip.hidden = true;
  }
}

/** Each sentence once, and conflicts first. */
function reasonsOf(edges: cytoscape.EdgeSingular[]): HTMLElement[] {
  const sentences = new Map(
    edges.map((edge) => {
      const link = edge.data("link") as Link;
      const contextOf = (node: cytoscape.NodeSingular) => node.data("context") as Context;
      return [sentenceOf(link, contextOf(edge.source()), contextOf(edge.target())), link.conflicting];
    }),
  );
  return [...sentences]
    .sort(([, one], [, other]) => Number(other) - Number(one))
    .slice(0, MAX_REASONS)
    .map(([text, conflicting]) =>
      element("div", { className: `graph-reason ${conflicting ? "conflicting" : ""}` }, text),
    );
}
