import type { Graph } from "../../wire";

export interface ToWebview {
  graph: Graph | null;
  /** The file's path, or why there is no graph. */
  heading: string;
  depth: number;
}

export type FromWebview = { kind: "load"; depth?: number } | { kind: "open"; id: string };
