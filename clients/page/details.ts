/** One context: its text, its graph, and what belongs to it. */

import { element } from "../dom";
import { depthChoice } from "../graph/depth";
import { GraphView } from "../graph/view";
import { type Context, placeOf, TYPE_LABELS } from "../wire";
import { address, adjust, type View } from "./address";
import { type Answers, ask } from "./api";
import { findingList, hitList, section, settingTable } from "./parts";

const MAX_TAGS = 12;

type Details = Answers["/api/context"];

export function detailsView(): View {
  const [above, below] = [element("div"), element("div")];
  const canvas = element("div", { className: "card" });
  const graphHeading = element("div", { className: "section-title" });
  const graphSection = element("section", { hidden: true }, graphHeading, canvas);
  const root = element("div", {}, above, graphSection, below);
  let graphView: GraphView | undefined;
  let shown = "";

  return {
    root,
    async update(parameters, signal) {
      const [details, graph] = await Promise.all([
        ask("/api/context", parameters, signal),
        ask("/api/graph", parameters, signal),
      ]);
      const line = Number(parameters.get("line"));
      // Left alone when nothing changed, the text keeps its scroll position and selection.
      if (shown !== (shown = JSON.stringify([details, line]))) {
        const source = sourceOf(details, line);
        above.replaceChildren(headingOf(details.context), source);
        below.replaceChildren(...sectionsOf(details));
      }
      const focused = above.querySelector<HTMLElement>(".focused");
      const source = above.querySelector(".source");
      if (focused && source?.scrollTop === 0) source.scrollTop = focused.offsetTop - source.clientHeight / 3;

      const depth = Number(parameters.get("depth") ?? 1);
      graphHeading.replaceChildren(
        element("h2", {}, "Graph"),
        depthChoice(depth, (depth) => adjust({ depth })),
      );
      graphSection.hidden = graph.contexts.length < 2;
      if (graphSection.hidden) return;
      canvas.style.height = `${Math.min(720, Math.max(220, 100 + 22 * graph.contexts.length))}px`;
      if (!graphView) {
        graphView = new GraphView(canvas, ({ id }) => location.assign(address("context", { id })));
        graphView.leaveWheelToPage();
      }
      graphView.show(graph);
    },
  };
}

function headingOf(context: Context): HTMLElement {
  const { name, type, kind, path, scope, tags, id } = context;
  const filter = (values: Record<string, string>, label: string) =>
    element("a", { className: "tag", href: address("search", values) }, label);
  const place =
    kind === "file" || path === null
      ? element("span", { className: "place" }, path ?? placeOf(context))
      : element("a", { className: "place", href: address("context", { path, line: context.line }) }, placeOf(context));
  return element(
    "div",
    { className: "heading" },
    element("h1", {}, name),
    element(
      "div",
      { className: "facts" },
      element("span", { className: `dotted ${type}` }, `${TYPE_LABELS[type]} · ${kind.replace("_", " ")}`),
      place,
      element("code", { className: "id", title: `Version ${context.version}` }, id),
    ),
    element(
      "div",
      { className: "tags" },
      scope && filter({ scope }, `scope: ${scope}`),
      ...tags.slice(0, MAX_TAGS).map((tag) => filter({ tag }, tag)),
    ),
  );
}

function sourceOf({ context, source, overview, related }: Details, focus: number): HTMLElement {
  const findings = overview?.findings ?? related?.setting?.findings ?? [];
  const contested = findings.flatMap(({ locations }) =>
    locations.filter(({ path }) => path === context.path).map(({ line }) => line),
  );
  const last = source.line + source.lines.length - 1;
  const rows = source.lines.map((text, index) => {
    const line = source.line + index;
    const row = element("div", { className: "line" }, element("span", { className: "number" }, String(line)), text);
    row.classList.toggle("focused", line === focus);
    row.classList.toggle("contested", contested.includes(line));
    return row;
  });
  const jump = (label: string, line: number) =>
    element("a", { className: "jump", href: address("context", { id: context.id, line }) }, label);
  return element(
    "pre",
    { className: "card source", tabIndex: 0 },
    source.line > context.line && jump("Earlier lines", source.line - 1),
    ...rows,
    last < context.end_line && jump("Later lines", last + 1),
  );
}

function sectionsOf({ overview, related }: Details): HTMLElement[] {
  const listed = <Item>(title: string, items: Item[] | undefined, render: (items: Item[]) => HTMLElement) =>
    items?.length ? [section(title, render(items))] : [];
  return [
    ...listed("Conflicts", overview?.findings, findingList),
    ...listed("Config", overview?.settings ?? (related?.setting ? [related.setting] : []), settingTable),
    ...listed("Docs", overview?.docs, hitList),
    ...listed("Tests", overview?.tests, hitList),
    ...listed("CI failures", overview?.failures, hitList),
    ...listed("Commits", overview?.commits, hitList),
    ...listed("Related", related?.results, hitList),
  ];
}
