/** Finds the `ctx-lsp` program. */

import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { commands, window, workspace } from "vscode";
import which from "which";
import { plainMessage } from "./plainText";

const NAME = "ctx-lsp";
const ENVIRONMENTS = [".venv", "venv", "env", ".conda"];
const SCRIPTS = process.platform === "win32" ? "Scripts" : "bin";

export function findProgram(): string | undefined {
  const folders = (workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath);
  return candidates(folders)
    .flatMap((candidate) => which.sync(candidate, { all: true, nothrow: true }) ?? [])
    .map((program) => path.resolve(program))
    .find((program) => workspace.isTrusted || !folders.some((folder) => holds(folder, program)));
}

function configuredPath(): string {
  return workspace.getConfiguration("ctxLsp").get("path", "").trim();
}

function candidates(folders: string[]): string[] {
  const configured = configuredPath()
    .replace(/^"(.*)"$/, "$1")
    .replace(/^~(?=[\\/])/, homedir)
    .replace("${workspaceFolder}", ".");
  if (configured) return [...folders.map((folder) => path.resolve(folder, configured)), configured];
  return [NAME, ...folders.flatMap((folder) => ENVIRONMENTS.map((name) => path.join(folder, name, SCRIPTS, NAME)))];
}

/** A link counts on both of its ends: the workspace chooses where its own links point. */
function holds(folder: string, program: string): boolean {
  const isInside = (outer: string, inner: string) => {
    const relative = path.relative(outer, inner);
    return relative.split(path.sep)[0] !== ".." && !path.isAbsolute(relative);
  };
  return isInside(folder, program) || isInside(realpathSync(folder), realpathSync(program));
}

export async function explainMissingProgram(): Promise<void> {
  const configured = configuredPath();
  const cause = configured
    ? `The setting ctxLsp.path names "${configured}", which cannot be run. Correct or clear it.`
    : `ctx-lsp was not found. Install it with "pip install ." in its checkout (Python 3.11 or later), or set its path.`;
  const trust = workspace.isTrusted ? "" : " A program inside the workspace is used only once you trust the workspace.";
  const choice = await window.showErrorMessage(plainMessage(cause + trust), "Set Path", "Try Again");
  if (choice === "Set Path") await commands.executeCommand("workbench.action.openSettings", "ctxLsp.path");
  if (choice === "Try Again") await commands.executeCommand("ctxLsp.restart");
}
