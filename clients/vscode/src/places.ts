/** Opens the places that answers name. */

import { commands, env, Position, Range, type TextDocumentShowOptions, Uri, window, workspace } from "vscode";
import { commitHash, type Context, type Hit, type Location } from "../../wire";

export const OPEN_PLACE = "ctxLsp.open";

/** Lines and columns start at 1, and columns count code points. */
export type Place = { rootUri: string } & ({ path: string; line: number; column?: number } | { commit: string });

export function placeOfContext(rootUri: string, context: Context | Hit): Place {
  if (context.path === null) return { rootUri, commit: commitHash(context) };
  return { rootUri, path: context.path, line: "snippet_line" in context ? context.snippet_line : context.line };
}

export function placeOfLocation(rootUri: string, { path, line, column }: Location): Place {
  return { rootUri, path, line, column };
}

export function uriOf(rootUri: string, path: string): Uri {
  return Uri.joinPath(Uri.parse(rootUri), path);
}

export async function openPlace(place: Place, options: TextDocumentShowOptions = {}): Promise<void> {
  if ("commit" in place) return openCommit(Uri.parse(place.rootUri), place.commit);
  const document = await workspace.openTextDocument(uriOf(place.rootUri, place.path));
  const line = document.lineAt(Math.max(0, Math.min(place.line, document.lineCount) - 1));
  const character = place.column
    ? Array.from(line.text)
        .slice(0, place.column - 1)
        .join("").length
    : line.firstNonWhitespaceCharacterIndex;
  const position = new Position(line.lineNumber, character);
  await window.showTextDocument(document, { ...options, selection: new Range(position, position) });
}

async function openCommit(root: Uri, hash: string): Promise<void> {
  try {
    await commands.executeCommand("git.viewCommit", root, hash);
  } catch {
    const message = `Commit ${hash.slice(0, 8)} cannot be shown without VS Code's Git support.`;
    if (await window.showInformationMessage(message, "Copy Hash")) await env.clipboard.writeText(hash);
  }
}
