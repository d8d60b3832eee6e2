/** Opens the places that answers name. */

import { Position, Range, Uri, window, workspace } from "vscode";
import { commitHash, type Context, type Hit, lineOf, type Location } from "../../wire";
import { openCommit } from "./commits";
import { columnForPlaces, focusColumn } from "./groups";

export const OPEN_PLACE = "ctxLsp.open";

/** Lines and columns start at 1, and columns count code points. */
export type Place = { rootUri: string } & ({ path: string; line: number; column?: number } | { commit: string });

export function placeOfContext(rootUri: string, context: Context | Hit): Place {
  if (context.path === null) return { rootUri, commit: commitHash(context) };
  return { rootUri, path: context.path, line: lineOf(context) };
}

export function placeOfLocation(rootUri: string, { path, line, column }: Location): Place {
  return { rootUri, path, line, column };
}

export function uriOf(rootUri: string, path: string): Uri {
  return Uri.joinPath(Uri.parse(rootUri), path);
}

export async function openPlace(place: Place): Promise<void> {
  const viewColumn = columnForPlaces();
  if ("commit" in place) return openCommit(Uri.parse(place.rootUri), place.commit, () => focusColumn(viewColumn));
  const document = await workspace.openTextDocument(uriOf(place.rootUri, place.path));
  const line = document.lineAt(Math.max(0, Math.min(place.line, document.lineCount) - 1));
  const character = place.column
    ? Array.from(line.text)
        .slice(0, place.column - 1)
        .join("").length
    : line.firstNonWhitespaceCharacterIndex;
  const position = new Position(line.lineNumber, character);
  await window.showTextDocument(document, { viewColumn, selection: new Range(position, position) });
}
