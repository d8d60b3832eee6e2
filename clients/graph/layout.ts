/**
 * Places a neighbourhood as a tree around its root. Unlike a force layout, this never lets long labels
 * overlap and gives the same picture every time.
 */

import type { Position } from "cytoscape";
import { CONTEXT_TYPES, type Context, type ContextType, type Graph, type Link } from "../wire";

const ROW_HEIGHT = 32;
const COLUMN_GAP = 72;
const MAX_UNBALANCED_ROWS = 12;
/** What speaks about the root stands on its left, and what it is made from on its right. */
const LEFT_TYPES = new Set<ContextType>(["documentation", "test_case", "build_log", "commit"]);

export interface Box extends Position {
  width: number;
  /** The neighbour on the way to the root. */
  parent?: string;
}

interface Branch {
  context: Context;
  children: Branch[];
}

type Side = [direction: number, branches: Branch[]];
type WidthOf = (context: Context) => number;

/** Uses both sides of the root where that fits into `room`, and else only the right. */
export function layOut(graph: Graph, widthOf: WidthOf, room: number): Map<string, Box> {
  const root = spanningTree(graph);
  if (!root) return new Map();
  const spread = placeSides(root, splitSides(root.children), widthOf);
  const edges = [...spread.values()].flatMap(({ x, width }) => [x - width / 2, x + width / 2]);
  return Math.max(...edges) - Math.min(...edges) <= room ? spread : placeSides(root, [[1, root.children]], widthOf);
}

function placeSides(root: Branch, sides: Side[], widthOf: WidthOf): Map<string, Box> {
  const rootWidth = widthOf(root.context);
  const boxes = new Map<string, Box>([[root.context.id, { x: 0, y: 0, width: rootWidth }]]);
  for (const [direction, branches] of sides) {
    const place = (level: { branch: Branch; top: number; parent: string }[], edge: number): void => {
      if (!level.length) return;
      for (const { branch, top, parent } of level) {
        const width = widthOf(branch.context);
        const y = (top + rows(branch) / 2) * ROW_HEIGHT;
        boxes.set(branch.context.id, { x: direction * (edge + width / 2), y, width, parent });
      }
      const widest = Math.max(...level.map(({ branch }) => widthOf(branch.context)));
      const below = level.flatMap(({ branch, top }) => stack(branch.children, top, branch.context.id));
      place(below, edge + widest + COLUMN_GAP);
    };
    place(stack(branches, -totalRows(branches) / 2, root.context.id), rootWidth / 2 + COLUMN_GAP);
  }
  return boxes;
}

function stack(branches: Branch[], first: number, parent: string) {
  return branches.map((branch, index) => ({ branch, parent, top: first + totalRows(branches.slice(0, index)) }));
}

function rows(branch: Branch): number {
  return Math.max(1, totalRows(branch.children));
}

function totalRows(branches: Branch[]): number {
  return branches.reduce((sum, branch) => sum + rows(branch), 0);
}

function spanningTree(graph: Graph): Branch | undefined {
  const unplaced = new Map<string, Branch>(graph.contexts.map((context) => [context.id, { context, children: [] }]));
  const root = unplaced.get(graph.root);
  if (!root) return undefined;
  unplaced.delete(graph.root);
  const queue = [root];
  for (const branch of queue) {
    for (const link of graph.links) {
      const child = unplaced.get(otherEnd(link, branch.context.id));
      if (!child) continue;
      unplaced.delete(child.context.id);
      branch.children.push(child);
      queue.push(child);
    }
  }
  root.children.push(...unplaced.values());
  for (const branch of queue) branch.children.sort((a, b) => compare(a.context, b.context));
  return root;
}

function otherEnd(link: Link, id: string): string {
  if (link.source === id) return link.target;
  return link.target === id ? link.source : "";
}

function compare(a: Context, b: Context): number {
  const byType = CONTEXT_TYPES.indexOf(a.type) - CONTEXT_TYPES.indexOf(b.type);
  return byType || (a.path ?? "").localeCompare(b.path ?? "", "en") || a.line - b.line;
}

/** Sides follow the types, unless one would be much longer than the other. */
function splitSides(branches: Branch[]): Side[] {
  const left = branches.filter(({ context }) => LEFT_TYPES.has(context.type));
  const right = branches.filter(({ context }) => !LEFT_TYPES.has(context.type));
  const isTooLong = (side: Branch[], other: Branch[]) =>
    side.length > 1 &&
    totalRows(side) > MAX_UNBALANCED_ROWS &&
    totalRows(side) - totalRows(other) > 2 * rows(side[0] as Branch);
  const moved: Branch[] = [];
  const [long, short] = totalRows(left) > totalRows(right) ? [left, right] : [right, left];
  while (isTooLong(long, [...short, ...moved])) moved.push(long.shift() as Branch);
  short.unshift(...moved);
  return [
    [-1, left],
    [1, right],
  ];
}

/** The style of a link that leaves and enters its boxes sideways. */
export function curveBetween(source: Box, target: Box) {
  const sharesColumn = Math.abs(source.x - target.x) < (source.width + target.width) / 2;
  const sourceSide = Math.sign(sharesColumn ? source.x : target.x - source.x) || 1;
  const targetSide = sharesColumn ? sourceSide : -sourceSide;
  const start = { x: source.x + (sourceSide * source.width) / 2, y: source.y };
  const end = { x: target.x + (targetSide * target.width) / 2, y: target.y };
  const outside = sourceSide * (Math.max(sourceSide * start.x, sourceSide * end.x) + COLUMN_GAP / 2);
  const turn = sharesColumn ? outside : (start.x + end.x) / 2;

  // Cytoscape takes control points as a share of the straight line and a distance from it.
  const [dx, dy] = [end.x - start.x, end.y - start.y];
  const length = Math.hypot(dx, dy) || 1;
  const controls = [0, dy].map((y) => ({ x: turn - start.x, y }));
  return {
    sourceEnd: `${sourceSide * 50}% 0`,
    targetEnd: `${targetSide * 50}% 0`,
    weights: controls.map(({ x, y }) => (x * dx + y * dy) / length ** 2),
    distances: controls.map(({ x, y }) => (y * dx - x * dy) / length),
  };
}
