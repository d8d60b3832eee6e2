/** Full-text search in a pick list. VS Code's symbol box would pass on only the first word. */

import { type QuickPickItem, window } from "vscode";
import { searchUnfinished } from "../../typing";
import { type Hit, placeOf } from "../../wire";
import { TYPE_ICONS } from "./icons";
import { LatestRun } from "./latest";
import { openPlace, type Place, placeOfContext } from "./places";
import { plainLabel } from "./plainText";
import type { Rooted } from "./protocol";
import { NOT_RUNNING, type Server } from "./server";

const LIMIT = 50;
const DELAY_MS = 80;

interface Item extends QuickPickItem {
  place?: Place;
}

export function showSearch(server: Server): void {
  const pick = window.createQuickPick<Item>();
  pick.title = "Search code, config, docs, tests, CI logs and commits";
  pick.placeholder = 'Words, "a phrase", prefix*, OR, NOT, NEAR/3, type:config, path:src/';
  pick.matchOnDetail = true;
  // Otherwise VS Code reorders the server's ranking by its own fuzzy match. The property is not in the typings.
  Object.assign(pick, { sortByLabel: false });
  let shownQuery = "";
  /** The query on which Enter was pressed before its answer came. */
  let acceptedQuery: string | undefined;
  const open = (item?: Item) => {
    if (!item?.place) return;
    pick.hide();
    void openPlace(item.place);
  };
  const show = (items: Item[]) => {
    Object.assign(pick, { items, busy: false });
    shownQuery = pick.value;
    if (acceptedQuery === shownQuery) open(items[0]);
    acceptedQuery = undefined;
  };

  const search = new LatestRun(
    DELAY_MS,
    async (token) => {
      if (!pick.value.trim()) return show([]);
      pick.busy = true;
      const answer = await searchUnfinished(pick.value, (query) =>
        server.request("search", { query, limit: LIMIT }, token),
      );
      if (token.isCancellationRequested) return;
      show(answer?.results.length ? answer.results.map(itemOf) : [remark(whyEmpty(server))]);
    },
    (error) => show([remark(error.message)]),
  );
  const indexed = server.onDidChangeStatus(() => pick.items.some(({ place }) => place) || search.schedule());
  pick.onDidChangeValue(search.schedule);
  pick.onDidAccept(() => {
    // Any row but the first was chosen by sight, also from an outdated list.
    const [chosen] = pick.selectedItems;
    if (pick.value === shownQuery || (chosen && chosen !== pick.items[0])) open(chosen);
    else acceptedQuery = pick.value;
  });
  pick.onDidHide(() => [search, indexed, pick].forEach((part) => void part.dispose()));

  const editor = window.activeTextEditor;
  if (editor?.selection.isSingleLine) pick.value = editor.document.getText(editor.selection);
  pick.show();
  search.schedule();
}

function itemOf(hit: Rooted<Hit>): Item {
  return {
    iconPath: TYPE_ICONS[hit.type],
    label: plainLabel(hit.name),
    description: plainLabel(placeOf(hit)),
    detail: plainLabel(hit.snippet),
    alwaysShow: true,
    place: placeOfContext(hit.rootUri, hit),
  };
}

function remark(text: string): Item {
  return { label: "", description: plainLabel(text), alwaysShow: true };
}

function whyEmpty({ status }: Server): string {
  if (!status) return NOT_RUNNING;
  if (status.indexing) return "Nothing found yet: the workspace is being indexed.";
  return ["Nothing found.", ...status.unchecked].join(" ");
}
