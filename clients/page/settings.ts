import { element } from "../dom";
import { counted } from "../wire";
import { address, adjust, type View } from "./address";
import { ask } from "./api";
import { chip, field, fill } from "./controls";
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
      const { settings, total, conflicting, page, pages } = await ask("/api/settings", parameters, signal);
      if (!settings.length) return results.replaceChildren(remark(total ? "No conflicts." : "No setting matches."));
      const turn = (label: string, to: number) =>
        to >= 1 &&
        to <= pages &&
        element("a", { className: "chip", href: address("settings", { page: to }, parameters) }, label);
      results.replaceChildren(
        element(
          "p",
          { className: "count", role: "status" },
          `${counted(total, "setting")}, ${conflicting} with conflicts`,
        ),
        settingTable(settings, (parameters.get("q") ?? "").split(/\s+/)),
        element(
          "div",
          { className: "pages", hidden: pages === 1 },
          turn("Previous", page - 1),
          `Page ${page} of ${pages}`,
          turn("Next", page + 1),
        ),
      );
    },
  };
}
