/** Pieces that several views show. */

import { element } from "../dom";
import {
  type Context,
  counted,
  type Finding,
  gloss,
  standaloneMessage,
  type Hit,
  isContested,
  lineOf,
  type Location,
  placeOf,
  type Setting,
  TYPE_LABELS,
} from "../wire";
import { address } from "./address";
import { highlighted } from "./highlight";

const OPEN_PLACES = 4;

export function section(title: string, ...content: (HTMLElement | false)[]): HTMLElement {
  return element("section", {}, element("h2", {}, title), ...content);
}

export function remark(text: string): HTMLElement {
  return element("p", { className: "remark" }, text);
}

export function addressOf(context: Context | Hit): string {
  return address("context", { id: context.id, line: lineOf(context) });
}

export function pageTurns(
  view: string,
  { page, pages }: { page: number; pages: number },
  parameters: URLSearchParams,
): HTMLElement {
  const turn = (label: string, to: number) =>
    element("a", { className: "chip", href: address(view, { page: to }, parameters) }, label);
  const turns = [
    page > 1 && turn("Previous", page - 1),
    `Page ${page} of ${pages}`,
    page < pages && turn("Next", page + 1),
  ];
  return element("div", { className: "pages", hidden: pages === 1 }, ...turns);
}

export function hitList(hits: Hit[], terms: string[] = []): HTMLElement {
  const items = hits.map((hit) => {
    const title = element(
      "div",
      { className: "hit-title" },
      element(
        "strong",
        { className: `dotted ${hit.type}`, title: TYPE_LABELS[hit.type] },
        ...highlighted(hit.name, terms),
      ),
      element("span", { className: "place" }, placeOf(hit)),
      element("span", { className: "kind" }, hit.reason || hit.kind.replace("_", " ")),
    );
    const isBare = hit.snippet === hit.name || (hit.reason !== "" && hit.kind === "file" && hit.snippet_line === 1);
    const snippet = !isBare && element("code", {}, ...highlighted(hit.snippet.trim(), terms));
    return element("li", {}, element("a", { className: "hit", href: addressOf(hit) }, title, snippet));
  });
  return element("ol", { className: "card rows" }, ...items);
}

export function findingList(findings: Finding[]): HTMLElement {
  const items = findings.map((finding) =>
    element(
      "li",
      { className: "finding" },
      element("div", { className: "finding-title" }, element("strong", {}, finding.setting), ruleBadge(finding)),
      element("p", {}, standaloneMessage(finding)),
      element("div", { className: "places" }, ...finding.locations.map((place) => placeRow(place, true))),
      element("small", {}, `Same setting: ${finding.reason}`),
    ),
  );
  return element("ul", { className: "card rows" }, ...items);
}

export function settingTable(settings: (Setting & { through?: string | null })[], terms: string[] = []): HTMLElement {
  const rows = settings.map((setting) => {
    const places = setting.locations.map((place) => ({ place, contested: isContested(setting, place) }));
    const leading = places.filter(({ place }, index) => index === 0 || place.value !== null).slice(0, OPEN_PLACES);
    const isOpen = places.map((entry) => entry.contested || leading.includes(entry) || places.length <= 2);
    const list = (open: boolean) => {
      const chosen = places.filter((_, index) => isOpen[index] === open);
      return element(
        "div",
        { className: "places" },
        ...chosen.map(({ place, contested }) => placeRow(place, contested)),
      );
    };
    const folded = isOpen.filter((open) => !open).length;
    return element(
      "tr",
      { className: setting.findings.length ? "conflicting" : "" },
      element(
        "th",
        { scope: "row" },
        element("code", {}, ...highlighted(setting.name, terms)),
        setting.through && element("small", {}, `through ${setting.through}`),
        ...new Map(setting.findings.map((finding) => [finding.rule, ruleBadge(finding)])).values(),
      ),
      element(
        "td",
        {},
        list(true),
        folded > 0 && element("details", {}, element("summary", {}, counted(folded, "more place")), list(false)),
      ),
    );
  });
  const columns = element(
    "div",
    { className: "place-row" },
    ...["Value", "Role", "Place"].map((name) => element("span", {}, name)),
  );
  const head = element("tr", {}, element("th", { scope: "col" }, "Setting"), element("th", { scope: "col" }, columns));
  return element(
    "div",
    { className: "card" },
    element("table", {}, element("thead", {}, head), element("tbody", {}, ...rows)),
  );
}

function ruleBadge(finding: Finding): HTMLElement {
  return element("span", { className: `badge ${finding.severity}`, title: standaloneMessage(finding) }, finding.rule);
}

function placeRow(place: Location, contested: boolean): HTMLElement {
  const { path, line, name, value, role, type, note, reason } = place;
  const explained = gloss(place) && element("small", {}, ` ${gloss(place)}`);
  return element(
    "div",
    { className: "place-row", title: [name, note, reason].filter(Boolean).join("\n") },
    element(
      "span",
      { className: "value" },
      element("code", { className: contested ? "contested" : "" }, value ?? "—"),
      explained,
    ),
    element("span", { className: "role" }, role),
    element("a", { className: `dotted ${type}`, href: address("context", { path, line }) }, `${path}:${line}`),
  );
}
