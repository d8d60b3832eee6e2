/** Pieces that several views show. */

import { element } from "../dom";
import {
  counted,
  type Finding,
  type Hit,
  isContested,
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
      element("span", { className: "place" }, placeOf(hit, hit.snippet_line)),
      element("span", { className: "kind" }, hit.reason || hit.kind.replace("_", " ")),
    );
    const snippet = hit.snippet !== hit.name && element("code", {}, ...highlighted(hit.snippet.trim(), terms));
    const href = address("context", { id: hit.id, line: hit.snippet_line });
    return element("li", {}, element("a", { className: "hit", href }, title, snippet));
  });
  return element("ol", { className: "card rows" }, ...items);
}

export function findingList(findings: Finding[]): HTMLElement {
  const items = findings.map((finding) =>
    element(
      "li",
      { className: "finding" },
      element("div", { className: "finding-title" }, element("strong", {}, finding.setting), ruleBadge(finding)),
      element("p", { title: finding.reason }, finding.message),
      element("div", { className: "places" }, ...finding.locations.map((place) => placeRow(place, true))),
    ),
  );
  return element("ul", { className: "card rows" }, ...items);
}

export function settingTable(settings: (Setting & { through?: string | null })[], terms: string[] = []): HTMLElement {
  const rows = settings.map((setting) => {
    const places = setting.locations.map((place) => ({ place, contested: isContested(setting, place) }));
    const isOpen = places.map(
      ({ contested }, index) => contested || index < OPEN_PLACES || places.length <= OPEN_PLACES + 1,
    );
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
        ...setting.findings.map(ruleBadge),
      ),
      element(
        "td",
        {},
        list(true),
        folded > 0 && element("details", {}, element("summary", {}, counted(folded, "more place")), list(false)),
        ...setting.findings.map(({ message, reason }) => element("p", { className: "why", title: reason }, message)),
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

function ruleBadge({ rule, severity }: Finding): HTMLElement {
  return element("span", { className: `badge ${severity}`, title: severity }, rule);
}

function placeRow(
  { path, line, name, value, meaning, role, type, note, reason }: Location,
  contested: boolean,
): HTMLElement {
  const explained = meaning !== value && meaning && element("small", {}, ` ${meaning}`);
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
