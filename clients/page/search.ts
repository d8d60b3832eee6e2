import { element } from "../dom";
import { searchUnfinished } from "../typing";
import { CONTEXT_TYPES, counted, type SearchResult, TYPE_LABELS } from "../wire";
import { adjust, type View } from "./address";
import { ask } from "./api";
import { chip, field, fill, showAnswer } from "./controls";
import { hitList, remark } from "./parts";
import { summaryParts } from "./summary";

const PAGE_SIZE = 25;
const MAX_RESULTS = 200;

export function searchView(): View {
  const reset = { limit: "" };
  const query = field("q", "Search", "Search code, config, docs, tests, CI logs and commits", reset);
  query.className = "large";
  const filters = [
    field("path", "Path", "Path", reset),
    field("scope", "Scope", "Scope", reset),
    field("tag", "Tag", "Tag", reset),
  ];
  const chips = ["" as const, ...CONTEXT_TYPES].map((type) => {
    const button = chip(type ? TYPE_LABELS[type] : "All", type && `dotted ${type}`, () => adjust({ type, ...reset }));
    return Object.assign(button, { value: type });
  });
  const results = element("div", { id: "results" });
  const toolbar = element(
    "div",
    { className: "toolbar" },
    ...chips,
    element("div", { className: "filters" }, ...filters),
  );
  const root = element("div", {}, query, toolbar, results);
  root.addEventListener("keydown", (event) => moveFocus(event, query, results));

  return {
    root,
    field: query,
    async update(parameters, signal) {
      fill([query, ...filters], parameters);
      for (const button of chips) button.ariaPressed = String(button.value === (parameters.get("type") ?? ""));
      const { q = "", limit = String(PAGE_SIZE), ...chosen } = Object.fromEntries(parameters);
      if (!q.trim() && !Object.keys(chosen).length) {
        const summary = await ask("/api/summary", parameters, signal);
        return showAnswer(results, summary, () => summaryParts(summary));
      }
      const answer = await searchUnfinished(q, (q) =>
        ask("/query", new URLSearchParams({ q, limit, ...chosen }), signal),
      );
      showAnswer(results, [answer, limit, chosen], () =>
        resultParts(answer, Number(limit), Object.keys(chosen).length > 0),
      );
    },
  };
}

function resultParts(
  { results, terms, truncated }: SearchResult,
  limit: number,

  isFiltered: boolean,
) {
  if (!results.length) {
    return [
      remark(isFiltered ? "Nothing matches with these filters." : "Nothing matches. Try fewer words, or a prefix*."),
    ];
  }
  const count = `${truncated ? "The best " : ""}${counted(results.length, "result")}`;
  const more = chip("Show more", "more", () => adjust({ limit: Math.min(2 * limit, MAX_RESULTS) }));
  more.hidden = !truncated || limit >= MAX_RESULTS;
  return [element("p", { className: "count", role: "status" }, count), hitList(results, terms), more];
}

/** The arrow keys go from the field through the results, and Enter in the field opens the first. */
function moveFocus(event: KeyboardEvent, query: HTMLElement, results: HTMLElement): void {
  const stops = [query, ...results.querySelectorAll<HTMLElement>("a.hit")];
  const index = stops.indexOf(event.target as HTMLElement);
  if (index < 0 || event.isComposing) return;
  if (event.key === "Enter" && index === 0) stops[1]?.click();
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  stops[index + step]?.focus();
}
