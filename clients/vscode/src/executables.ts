/** Finds programs, but none that an untrusted workspace has brought along. */

import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { workspace } from "vscode";
import which from "which";

/** The folder of a virtual environment's programs. */
export const SCRIPTS = process.platform === "win32" ? "Scripts" : "bin";

export function workspaceFolders(): string[] {
  return (workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath);
}

/** uv and pipx install into `~/.local/bin`, which a VS Code that was started earlier may not have on its PATH. */
export function searchPath(): string {
  const folders = [...(process.env.PATH ?? "").split(path.delimiter), path.join(homedir(), ".local", "bin")];
  return folders.filter((folder) => path.isAbsolute(folder) && isAllowed(folder)).join(path.delimiter);
}

/** Each candidate is a path, or a name to search for. */
export function executables(...candidates: string[]): string[] {
  const options = { all: true, nothrow: true, path: searchPath() } as const;
  const found = candidates.flatMap((candidate) => which.sync(candidate, options) ?? []);
  return [...new Set(found.map((program) => path.resolve(program)))].filter(isAllowed);
}

/** A link counts on both of its ends: the workspace chooses where its own links point. */
function isAllowed(place: string): boolean {
  const real = (each: string) => (existsSync(each) ? realpathSync(each) : each);
  const holds = (folder: string) => isInside(folder, place) || isInside(real(folder), real(place));
  return workspace.isTrusted || !workspaceFolders().some(holds);
}

function isInside(outer: string, inner: string): boolean {
  const relative = path.relative(outer, inner);
  return relative.split(path.sep)[0] !== ".." && !path.isAbsolute(relative);
}
