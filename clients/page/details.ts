/** One context: its text, its graph, and what belongs to it. */

import { element } from "../dom";
import { depthChoice } from "../graph/depth";
import { GraphView } from "../graph/view";
import { type Context, counted, type Graph, leftOut, lineOf, placeOf, type Setting, TYPE_LABELS } from "../wire";
import { address, adjust, type View } from "./address";
import { type Answers, ask } from "./api";
import { showAnswer } from "./controls";
import { addressOf, findingList, hitList, section, settingTable } from "./parts";

const MAX_TAGS = 12;
const MAX_OPEN_SETTINGS = 12;

type Details = Answers["/api/context"];

export function detailsView(): View {
  const [above, below] = [element("div"), element("div")];
  const canvas = element("div", { className: "card" });
  const graphHeading = element("div", { className: "section-title" });
  const graphSection = element("section", { hidden: true }, graphHeading, canvas);
  const root = element("div", {}, above, graphSection, below);
  let graphView: GraphView | undefined;
  let lastDepth = "1";

  // The wheel scrolls the page. With Ctrl, or by pinching, it zooms the graph.
  canvas.addEventListener("wheel", (event) => event.ctrlKey || event.stopPropagation(), { capture: true });

  function showDetails(details: Details, line: number): void {
    showAnswer(above, [details, line], () => [headingOf(details.context), sourceOf(details, line)]);
    showAnswer(below, details, () => sectionsOf(details));
    const focused = above.querySelector<HTMLElement>(".focused");
    const source = above.querySelector(".source");
    if (focused && source?.scrollTop === 0) source.scrollTop = focused.offsetTop - source.clientHeight / 3;
  }

  function showGraph(graph: Graph, depth: number): void {
    showAnswer(graphHeading, depth, () => [
      element("h2", {}, "Graph"),
      depthChoice(depth, (depth) => adjust({ depth })),
    ]);
    graphSection.hidden = graph.contexts.length < 2;
    if (graphSection.hidden) return;
    canvas.style.height = `${Math.min(760, Math.max(220, 100 + 22 * graph.contexts.length))}px`;
    graphView ??= new GraphView(canvas, (context) => location.assign(addressOf(context)));
    graphView.show(graph);
  }

  return {
    root,
    leave() {
      graphView?.dispose();
      graphView = undefined;
    },
    async update(parameters, signal) {
      // The depth carries over to the next context. It goes into the address, so that Back brings each its own.
      const depth = parameters.get("depth");
      if (!depth) return adjust({ depth: lastDepth });
      const [details, graph] = await Promise.all([
        ask("/api/context", parameters, signal),
        ask("/api/graph", parameters, signal),
      ]);
      showDetails(details, Number(parameters.get("line")));
      showGraph(graph, Number(depth));
      lastDepth = depth;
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
      : element(
          "a",
          { className: "place", href: address("context", { path, line: lineOf(context) }) },
          placeOf(context),
        );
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

function foldedSettings(settings: Setting[]): HTMLElement {
  const table = settingTable(settings);
  if (settings.length <= MAX_OPEN_SETTINGS) return table;
  return element("details", {}, element("summary", {}, counted(settings.length, "setting")), table);
}

function sectionsOf({ overview, related }: Details): HTMLElement[] {
  const listed = <Item>(title: string, items: Item[] | undefined, render: (items: Item[]) => HTMLElement) =>
    items?.length ? [section(title, render(items))] : [];
  const direct =
    overview?.settings.filter(({ through }) => through === null) ?? (related?.setting ? [related.setting] : []);
  const indirect = overview?.settings.filter(({ through }) => through !== null);
  return [
    ...listed("Conflicts", overview?.findings, findingList),
    ...listed("Config", direct, foldedSettings),
    ...listed("Config through imports", indirect, foldedSettings),
    ...listed("Docs", overview?.docs, hitList),
    ...listed("Tests", overview?.tests, hitList),
    ...listed("CI failures", overview?.failures, hitList),
    ...listed("Commits", overview?.commits, hitList),
    ...listed("Related", related?.results, hitList),
    ...(related?.more_files ? [element("p", {}, `${leftOut(related)}.`)] : []),
  ];
}
