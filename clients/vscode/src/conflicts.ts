/** All conflicts, also those in files that are not open and so not in the Problems panel. */

import { window } from "vscode";
import { CONFLICT_ICON } from "./icons";
import { openPlace, placeOfLocation } from "./places";
import { plainLabel } from "./plainText";
import type { Server } from "./server";

export async function pickConflict(server: Server): Promise<void> {
  const items = server.request("conflicts", {}).then((answer) =>
    (answer?.findings ?? []).flatMap(({ rootUri, setting, message, locations }) =>
      locations.slice(0, 1).map((location) => ({
        iconPath: CONFLICT_ICON,
        label: plainLabel(setting),
        description: plainLabel(`${location.path}:${location.line}`),
        detail: plainLabel(message),
        place: placeOfLocation(rootUri, location),
      })),
    ),
  );
  const placeHolder = server.status?.conflicts === 0 ? "No warnings or errors" : "Conflicts in the workspace";
  const chosen = await window.showQuickPick(items, { placeHolder, matchOnDescription: true });
  if (chosen) await openPlace(chosen.place);
}
