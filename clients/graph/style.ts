import type { StylesheetJson } from "cytoscape";
import { CONTEXT_TYPES } from "../wire";

export const FONT_SIZE = 12;

/** A canvas cannot use CSS, so this copies the colours of palette.css as they resolve inside `host`. */
export function stylesheetFor(host: HTMLElement): StylesheetJson {
  const probe = host.appendChild(document.createElement("span"));
  const colour = (name: string) => {
    probe.style.color = `var(--${name})`;
    return getComputedStyle(probe).color;
  };
  const linkColour = (name: string) => ({ "line-color": colour(name), "target-arrow-color": colour(name) });
  const sheet = [
    {
      selector: "node",
      style: {
        shape: "round-rectangle",
        width: "data(width)",
        height: 24,
        label: "data(label)",
        color: colour("text"),
        "font-family": getComputedStyle(host).fontFamily,
        "font-size": FONT_SIZE,
        "text-valign": "center",
        "background-opacity": 0.13,
        "border-width": 1,
      },
    },
    ...CONTEXT_TYPES.map((type) => ({
      selector: `node.${type}`,
      style: { "background-color": colour(type), "border-color": colour(type) },
    })),
    { selector: "node.root", style: { height: 36, "font-weight": "bold", "border-width": 2 } },
    {
      selector: "edge",
      style: {
        ...linkColour("line"),
        width: 1.2,
        "curve-style": "unbundled-bezier",
        "edge-distances": "endpoints",
        "source-endpoint": "data(sourceEnd)",
        "target-endpoint": "data(targetEnd)",
        "control-point-weights": "data(weights)",
        "control-point-distances": "data(distances)",
        "target-arrow-shape": "triangle",
        "arrow-scale": 0.75,
      },
    },
    { selector: "edge.aside", style: { display: "none" } },
    { selector: "edge.pointed", style: { ...linkColour("text"), display: "element", "z-index": 1 } },
    { selector: "edge.conflicting", style: { ...linkColour("conflict"), width: 2.2, "z-index": 2 } },
    { selector: ".faded", style: { opacity: 0.3 } },
    { selector: ":active", style: { "overlay-opacity": 0 } },
  ];
  probe.remove();
  // The library's types do not allow `data(...)` everywhere that the library does.
  return sheet as StylesheetJson;
}
