import { element } from "../dom";
import { counted } from "../wire";
import { adjust, type View } from "./address";
import { type Answers, ask } from "./api";
import { chip, field, fill, showAnswer } from "./controls";
import { pageTurns, remark, settingTable } from "./parts";

const LACKS = { unread: "Unread", unset: "Unset", undocumented: "Undocumented" };

export function settingsView(): View {
  const query = field("q", "Filter settings", "Filter settings by name, value or path", { page: "" });
  query.className = "large";
  const all = chip("All", "", () => adjust({ conflicts: "", only: "", page: "" }));
  const conflicts = chip("With conflicts", "", () => adjust({ conflicts: 1, only: "", page: "" }));
  const lacks = Object.entries(LACKS).map(([only, label]) => ({
    only,
    button: chip(label, "", () => adjust({ conflicts: "", only, page: "" })),
  }));
  const toolbar = element("div", { className: "toolbar" }, all, conflicts, ...lacks.map(({ button }) => button));
  const results = element("div", { id: "results" });

  return {
    root: element("div", {}, query, toolbar, results),
    field: query,
    async update(parameters, signal) {
      fill([query], parameters);
      all.ariaPressed = String(!parameters.has("conflicts") && !parameters.has("only"));
      for (const { only, button } of lacks) button.ariaPressed = String(parameters.get("only") === only);
      conflicts.ariaPressed = String(parameters.has("conflicts"));
      const answer = await ask("/api/settings", parameters, signal);
      showAnswer(results, [answer, String(parameters)], () => tableParts(answer, parameters));
    },
  };
}

function tableParts(answer: Answers["/api/settings"], parameters: URLSearchParams): HTMLElement[] {
  const { settings, total, conflicting } = answer;
  if (!settings.length) return [remark(total ? "No conflicts." : "No setting matches.")];
  const only = parameters.get("only");
  const count = only
    ? counted(total, `${only} setting`)
    : `${counted(total, "setting")}, ${conflicting} with conflicts`;
  return [
    element("p", { className: "count", role: "status" }, count),
    settingTable(settings, (parameters.get("q") ?? "").split(/\s+/)),
    pageTurns("settings", answer, parameters),
  ];
}
