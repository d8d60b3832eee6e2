/** What the search view shows before anything is typed. */

import { element } from "../dom";
import { CONTEXT_TYPES, counted, TYPE_LABELS } from "../wire";
import { address } from "./address";
import type { Answers } from "./api";
import { findingList, remark, section } from "./parts";

const MAX_LISTED = 10;
const SYNTAX = {
  '"retry limit"': "a phrase",
  "time*": "a prefix",
  "cache OR buffer": "either word",
  "port NOT test": "one without the other",
  "socket NEAR/3 timeout": "at most three words apart",
  "type:config path:src/": "filters",
};

export function summaryParts({ files, findings, problems }: Answers["/api/summary"]): HTMLElement[] {
  const tiles = CONTEXT_TYPES.filter((type) => files[type]).map((type) =>
    element(
      "div",
      { className: "card tile" },
      element("span", { className: `dotted ${type}` }, TYPE_LABELS[type]),
      element("strong", {}, counted(files[type] ?? 0, "file")),
    ),
  );
  const all = element(
    "a",
    { className: "chip more", href: address("settings", { conflicts: 1 }) },
    `All ${findings.length} conflicts`,
  );
  const unread = problems
    .slice(0, MAX_LISTED)
    .map(({ path, message }) => element("li", { className: "problem" }, element("code", {}, path), ` ${message}`));
  const syntax = Object.entries(SYNTAX).map(([example, meaning]) =>
    element("li", {}, element("code", {}, example), ` ${meaning}`),
  );
  return [
    element("div", { className: "tiles" }, ...tiles),
    section(
      "Conflicts",
      findings.length ? findingList(findings.slice(0, MAX_LISTED)) : remark("No values contradict each other."),
      findings.length > MAX_LISTED && all,
    ),
    ...(problems.length
      ? [
          section(
            `${counted(problems.length, "file")} not read in full`,
            element("ul", { className: "card rows" }, ...unread),
          ),
        ]
      : []),
    section("Queries", element("ul", { className: "syntax" }, ...syntax)),
  ];
}
