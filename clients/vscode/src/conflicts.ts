/** All conflicts, also those in files that are not open and so not in the Problems panel. */

import { type QuickPickItem, ThemeIcon, window } from "vscode";
import { CONFLICT_ICON } from "./icons";
import { openPlace, type Place, placeOfLocation } from "./places";
import { plainLabel } from "./plainText";
import { NOT_RUNNING, type Server } from "./server";

interface Item extends QuickPickItem {
  place?: Place;
}

export async function pickConflict(server: Server): Promise<void> {
  const options = { placeHolder: "Conflicts in the workspace", matchOnDescription: true };
  const chosen = await window.showQuickPick(listConflicts(server), options);
  if (chosen?.place) await openPlace(chosen.place);
}

async function listConflicts(server: Server): Promise<Item[]> {
  const answer = await server.request("conflicts", {});
  if (!answer) return [gap("Not checked", NOT_RUNNING)];
  const items = [
    ...answer.unchecked.map((cause) => gap("Not checked", cause)),
    ...answer.findings.flatMap(({ rootUri, setting, message, locations }) =>
      locations.slice(0, 1).map((location) => ({
        iconPath: CONFLICT_ICON,
        label: plainLabel(setting),
        description: plainLabel(`${location.path}:${location.line}`),
        detail: plainLabel(message),
        place: placeOfLocation(rootUri, location),
      })),
    ),
    ...answer.problems.map(({ path, message }) => gap(`Not read in full: ${path}`, message)),
  ];
  return items.length ? items : [{ label: "No conflicts" }];
}

function gap(label: string, cause: string): Item {
  return { iconPath: new ThemeIcon("error"), label: plainLabel(label), detail: plainLabel(cause) };
}
