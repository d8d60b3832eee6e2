/** What a lens opens. */

import { commands, Location, Position, Range, Uri, window, workspace } from "vscode";
import { plainLabel } from "./plainText";
import type { Cursor, RelatedPlace } from "./protocol";
import { NOT_RUNNING, type Server } from "./server";

export async function showRelated(server: Server, cursor: Cursor | undefined): Promise<void> {
  const related = cursor && (await server.request("related", cursor));
  if (!cursor || !related?.places.length) {
    window.setStatusBarMessage(server.status ? "ctx-lsp: nothing is related to this place" : NOT_RUNNING, 4000);
  } else if (workspace.getConfiguration("ctxLsp").get("openRelatedIn") === "peek") {
    const { line, character } = cursor.position;
    const anchor = [Uri.parse(cursor.textDocument.uri), new Position(line, character)];
    await commands.executeCommand("editor.action.peekLocations", ...anchor, related.places.map(locationOf), "peek");
  } else {
    const items = related.places.map((place) => ({
      label: plainLabel(place.label),
      detail: plainLabel(place.detail),
      location: locationOf(place),
    }));
    const chosen = await window.showQuickPick(items, {
      placeHolder: `Related to ${related.name}`,
      matchOnDetail: true,
    });
    if (chosen) await window.showTextDocument(chosen.location.uri, { selection: chosen.location.range });
  }
}

function locationOf({ location: { uri, range } }: RelatedPlace): Location {
  const { start, end } = range;
  return new Location(Uri.parse(uri), new Range(start.line, start.character, end.line, end.character));
}
