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
  const hits = () => [...results.querySelectorAll<HTMLElement>("a.hit")];
  let isCurrent = false;
  /** A key that was pressed in the field before its answer came. It is void once the user has typed on. */
  let early: { key: string; typed: string } | undefined;

  /** The arrow keys go from the field through the results, and Enter in the field opens the first. */
  function press(key: string, target: HTMLElement): void {
    const stops = [query, ...hits()];
    if (target === query && !isCurrent) early = { key, typed: query.value };
    else if (key === "Enter") stops[1]?.click();
    else stops[stops.indexOf(target) + (key === "ArrowDown" ? 1 : -1)]?.focus();
  }

  root.addEventListener("keydown", (event) => {
    const target = event.target as HTMLElement;
    const isStep = ["ArrowDown", "ArrowUp"].includes(event.key) && [query, ...hits()].includes(target);
    if (event.isComposing || !(isStep || (event.key === "Enter" && target === query))) return;
    event.preventDefault();
    press(event.key, target);
  });

  async function showResults(parameters: URLSearchParams, signal: AbortSignal): Promise<void> {
    const { q = "", limit = String(PAGE_SIZE), ...chosen } = Object.fromEntries(parameters);
    if (!q.trim() && !Object.keys(chosen).length) {
      const summary = await ask("/api/summary", parameters, signal);
      return showAnswer(results, summary, () => summaryParts(summary));
    }
    const search = (values: Record<string, string>) =>
      searchUnfinished(q, (q) => ask("/query", new URLSearchParams({ q, limit, ...values }), signal));
    let answer = await search(chosen);
    // A filter that lets nothing through is probably half typed.
    const prefixes = filters.filter(({ name }) => chosen[name]).map(({ name }) => [name, `${chosen[name]}*`] as const);
    if (!answer.results.length && prefixes.length)
      answer = await search({ ...chosen, ...Object.fromEntries(prefixes) });
    showAnswer(results, [answer, limit, chosen], () =>
      resultParts(answer, Number(limit), Object.keys(chosen).length > 0),
    );
  }

  return {
    root,
    field: query,
    leave: () => (early = undefined),
    async update(parameters, signal) {
      fill([query, ...filters], parameters);
      for (const button of chips) button.ariaPressed = String(button.value === (parameters.get("type") ?? ""));
      isCurrent = false;
      await showResults(parameters, signal);
      isCurrent = true;
      if (early?.typed === query.value) press(early.key, query);
      early = undefined;
    },
  };
}

function resultParts({ results, terms, truncated }: SearchResult, limit: number, isFiltered: boolean) {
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
