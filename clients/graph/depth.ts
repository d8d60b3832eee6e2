import { element } from "../dom";

const DEPTHS = [1, 2, 3];

/** Buttons that choose how many links away a graph reaches. */
export function depthChoice(current: number, choose: (depth: number) => void): HTMLElement {
  const buttons = DEPTHS.map((depth) => {
    const state = { ariaLabel: `Depth ${depth}`, ariaPressed: String(depth === current) };
    return element("button", { type: "button", ...state, onclick: () => choose(depth) }, String(depth));
  });
  return element("div", { className: "graph-buttons" }, "Depth", ...buttons);
}
