import { element } from "../dom";
import { counted } from "../wire";
import { address, adjust, type View } from "./address";
import { type Answers, ask } from "./api";
import { chip, field, fill, showAnswer } from "./controls";
import { remark, settingTable } from "./parts";

export function settingsView(): View {
  const query = field("q", "Filter settings", "Filter settings by name, value or path", { page: "" });
  query.className = "large";
  const all = chip("All", "", () => adjust({ conflicts: "", page: "" }));
  const conflicts = chip("With conflicts", "", () => adjust({ conflicts: 1, page: "" }));
  const results = element("div", { id: "results" });

  return {
    root: element("div", {}, query, element("div", { className: "toolbar" }, all, conflicts), results),
    field: query,
    async update(parameters, signal) {
      fill([query], parameters);
      all.ariaPressed = String(!parameters.has("conflicts"));
      conflicts.ariaPressed = String(parameters.has("conflicts"));
      const answer = await ask("/api/settings", parameters, signal);
      showAnswer(results, [answer, String(parameters)], () => tableParts(answer, parameters));
    },
  };
}

function tableParts(answer: Answers["/api/settings"], parameters: URLSearchParams): HTMLElement[] {
  const { settings, total, conflicting, page, pages } = answer;
  if (!settings.length) return [remark(total ? "No conflicts." : "No setting matches.")];
  const count = `${counted(total, "setting")}, ${conflicting} with conflicts`;
  const turn = (label: string, to: number) =>
    element("a", { className: "chip", href: address("settings", { page: to }, parameters) }, label);
  const turns = [
    page > 1 && turn("Previous", page - 1),
    `Page ${page} of ${pages}`,
    page < pages && turn("Next", page + 1),
  ];
  return [
    element("p", { className: "count", role: "status" }, count),
    settingTable(settings, (parameters.get("q") ?? "").split(/\s+/)),
    element("div", { className: "pages", hidden: pages === 1 }, ...turns),
  ];
}
