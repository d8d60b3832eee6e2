/** The graph of a context's neighbourhood, for the VS Code webview and the local page. */

import cytoscape, { type ElementDefinition, type EventObjectEdge, type EventObjectNode } from "cytoscape";
import { element } from "../dom";
import { CONTEXT_TYPES, type Context, fileName, type Graph, type Link, placeOf, TYPE_LABELS } from "../wire";
import { type Box, curveBetween, layOut } from "./layout";
import { FONT_SIZE, stylesheetFor } from "./style";

const MAX_NAME_WIDTH = 170;
const MARGIN = 20;
/** Below this, labels cannot be read, so a larger graph starts cropped. */
const READABLE_ZOOM = 0.62;
const LIBRARY_STYLE_ID = "__________cytoscape_stylesheet";

export class GraphView {
  private readonly canvas = element("div", { className: "graph-canvas", role: "img" });
  private readonly legend = element("ul", { className: "graph-legend" });
  private readonly tip = element("div", { className: "graph-tip", hidden: true });
  private readonly ruler = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
  private readonly cy: cytoscape.Core;
  private graph?: Graph;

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
    this.cy.on("resize", () => this.frame(READABLE_ZOOM));
    this.canvas.addEventListener("mouseleave", () => this.stopPointing());
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.followTheme());
  }

  /** Takes the colours from CSS again. */
  followTheme(): void {
    this.cy.style(stylesheetFor(this.host));
  }

  show(graph: Graph): void {
    if (JSON.stringify(graph) === JSON.stringify(this.graph)) return;
    this.graph = graph;
    this.stopPointing();
    this.cy.elements().remove();
    this.followTheme();
    this.cy.add(this.elementsOf(graph));
    this.showLegend(graph);
    this.canvas.ariaLabel = `Graph of ${graph.contexts.length} contexts and ${graph.links.length} links`;
    this.cy.resize();
  }

  /** Lets a page that scrolls keep the wheel; with Ctrl, or by pinching, it still zooms. */
  leaveWheelToPage(): void {
    this.host.addEventListener("wheel", (event) => event.ctrlKey || event.stopPropagation(), { capture: true });
  }

  private elementsOf(graph: Graph): ElementDefinition[] {
    this.ruler.font = `${FONT_SIZE}px ${getComputedStyle(this.host).fontFamily}`;
    const rootPath = graph.contexts.find(({ id }) => id === graph.root)?.path;
    const labels = new Map(graph.contexts.map((context) => [context.id, this.labelOf(context, rootPath)]));
    const boxes = layOut(graph, ({ id }) => {
      const width = this.ruler.measureText(labels.get(id) ?? "").width;
      return id === graph.root ? width * 1.12 + 32 : width + 20;
    });
    const nodes = graph.contexts.map((context) => {
      const { x, y, width } = boxes.get(context.id) as Box;
      return {
        data: { id: context.id, label: labels.get(context.id), width, context },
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

  private labelOf({ name, path, kind }: Context, rootPath: string | null | undefined): string {
    if (path === null) return this.shortened(name, 1.4 * MAX_NAME_WIDTH);
    if (kind === "file" || path === rootPath) return this.shortened(name, 1.4 * MAX_NAME_WIDTH);
    return `${this.shortened(fileName(path), 0.65 * MAX_NAME_WIDTH)} › ${this.shortened(name, MAX_NAME_WIDTH)}`;
  }

  private shortened(text: string, width: number): string {
    if (this.ruler.measureText(text).width <= width) return text;
    const kept = Array.from(text).slice(0, 80);
    while (this.ruler.measureText(`${kept.join("")}…`).width > width) kept.pop();
    return `${kept.join("").trimEnd()}…`;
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
      button("Fit", "Show the whole graph", () => this.frame(0)),
    );
  }

  private frame(leastZoom: number): void {
    this.cy.fit(undefined, MARGIN);
    const fitted = this.cy.zoom();
    this.cy.zoom(Math.min(Math.max(fitted, leastZoom), 1.1));
    this.cy.center(fitted < leastZoom ? this.cy.nodes(".root") : this.cy.elements());
  }

  private pointAtNode({ target: node, renderedPosition }: EventObjectNode): void {
    const context = node.data("context") as Context;
    const edges = node.connectedEdges().addClass("pointed");
    this.cy.elements().difference(node.closedNeighborhood()).addClass("faded");
    this.canvas.classList.add("pointing");
    const links = node.hasClass("root") ? [] : edges.map((edge) => edge.data("link") as Link);
    const place = element("div", { className: "graph-place" }, placeOf(context));
    this.showTip(renderedPosition, element("strong", {}, context.name), place, ...links.slice(0, 4).map(describeLink));
  }

  private pointAtLink({ target: edge, renderedPosition }: EventObjectEdge): void {
    edge.addClass("pointed");
    this.showTip(renderedPosition, describeLink(edge.data("link") as Link));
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

function describeLink({ type, reason, conflicting }: Link): HTMLElement {
  const className = conflicting ? "graph-reason conflicting" : "graph-reason";
  return element("div", { className }, element("em", {}, type.replace("_", " ")), ` ${reason}`);
}
