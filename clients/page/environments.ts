/** The table of settings by environment. */

import { element } from "../dom";
import type { InForce, Row } from "../shapes";
import { counted } from "../wire";
import { address, adjust, type View } from "./address";
import { type Answers, ask } from "./api";
import { chip, field, fill, showAnswer } from "./controls";
import { highlighted } from "./highlight";
import { pageTurns, remark, section } from "./parts";

type Answer = Answers["/api/environments"];
const MAX_COLUMNS = 12;

export function environmentsView(): View {
  const query = field("q", "Filter settings", "Filter settings by name", { page: "" });
  query.className = "large";
  const differing = chip("Differences", "", () => adjust({ all: "", page: "" }));
  const all = chip("All settings", "", () => adjust({ all: 1, page: "" }));
  const columns = element("div", { className: "columns" });
  const results = element("div", { id: "results" });

  return {
    root: element("div", {}, query, element("div", { className: "toolbar" }, differing, all, columns), results),
    field: query,
    async update(parameters, signal) {
      fill([query], parameters);
      differing.ariaPressed = String(!parameters.has("all"));
      all.ariaPressed = String(parameters.has("all"));
      const answer = await ask("/api/environments", parameters, signal);
      showAnswer(columns, [answer.environments, answer.compared], () => chooser(answer));
      showAnswer(results, [answer, String(parameters)], () => tableParts(answer, parameters));
    },
  };
}

function chooser({ environments, compared }: Answer): HTMLElement[] {
  const compare = (names: string[]) => adjust({ env: names.join(","), page: "" });
  const chosen = compared.map((name) =>
    Object.assign(
      chip(`${name} ×`, "", () => compare(compared.filter((other) => other !== name))),
      { ariaLabel: `Remove ${name}`, disabled: compared.length === 1 },
    ),
  );
  const others = environments.filter(({ name }) => !compared.includes(name));
  const more = element(
    "select",
    { className: "chip", ariaLabel: "Add an environment", hidden: !others.length || compared.length >= MAX_COLUMNS },
    element("option", { value: "" }, `Add one of ${others.length} more…`),
    ...others.map(({ name }) => element("option", { value: name }, name)),
  );
  more.onchange = () => compare([...compared, more.value]);
  return [...chosen, more];
}

function tableParts(answer: Answer, parameters: URLSearchParams): HTMLElement[] {
  const { environments, compared, settings, problems, total, differing } = answer;
  if (!environments.length) {
    return [remark("No environment was found. List the files of one under [environments.NAME] in .ctx-lsp.toml.")];
  }
  const faults = problems.map(({ path, message }) => element("li", {}, `${path}: ${message}`));
  const notes = faults.length
    ? [section("Not resolved in full", element("ul", { className: "faults" }, ...faults))]
    : [];
  if (!settings.length) return [remark(total ? "No setting differs." : "No setting matches."), ...notes];
  const heads = ["Setting", ...compared].map((name) => element("th", { scope: "col" }, name));
  const words = (parameters.get("q") ?? "").split(/\s+/);
  const table = element(
    "table",
    {},
    element("thead", {}, element("tr", {}, ...heads)),
    element("tbody", {}, ...settings.map((row) => tableRow(row, compared, words))),
  );
  table.style.minWidth = `${12 + 9 * compared.length}rem`;
  return [
    element("p", { className: "count", role: "status" }, `${counted(total, "setting")}, ${differing} with differences`),
    element("div", { className: "card by-environment", tabIndex: 0, role: "region", ariaLabel: "Settings" }, table),
    pageTurns("environments", answer, parameters),
    ...notes,
  ];
}

/** A cell is marked where it differs from the default environment, or without that from the commonest value. */
function tableRow({ name, differs, values }: Row, compared: string[], words: string[]): HTMLElement {
  const cells = compared.map((environment) => values.filter((each) => each.environment === environment));
  const outcomes = cells.map((cell) => JSON.stringify([...new Set(cell.map(shown))].sort()));
  const count = (outcome: string) => outcomes.filter((other) => other === outcome).length;
  const usual = outcomes[compared.indexOf("default")] ?? [...outcomes].sort((a, b) => count(b) - count(a))[0];
  return element(
    "tr",
    {},
    element("th", { scope: "row" }, ...highlighted(name, words)),
    ...cells.map((cell, index) => tableCell(cell, differs && outcomes[index] !== usual)),
  );
}

function tableCell(cell: InForce[], isMarked: boolean): HTMLElement {
  const distinct = cell.filter((each, index) => cell.findIndex((other) => shown(other) === shown(each)) === index);
  const entries = distinct.map((each) => {
    const { path, line, layer } = each.source;
    const title = `${path}:${line} · ${each.reason || layer}`;
    const link = element("a", { className: each.state, href: address("context", { path, line }), title }, shown(each));
    return element("div", {}, link, distinct.length > 1 && element("small", {}, ` ${each.target}`));
  });
  const mark = isMarked && element("span", { className: "mark", role: "img", ariaLabel: "differs" }, "≠");
  const content = entries.length ? entries : [element("div", { className: "unset" }, "not set")];
  return element("td", { className: isMarked ? "differs" : "" }, mark, ...content);
}

function shown({ state, value }: InForce): string {
  return state === "unknown" ? "unknown" : value === null ? "not set" : value || '""';
}
