/** Finds the `ctx-lsp` program, or offers a way to get it. */

import { homedir } from "node:os";
import path from "node:path";
import { commands, window, workspace } from "vscode";
import { executables, SCRIPTS, workspaceFolders } from "./executables";
import type { OwnServer } from "./install/ownServer";
import { plainMessage } from "./plainText";

const NAME = "ctx-lsp";
const ENVIRONMENTS = [".venv", "venv", "env", ".conda"];
const OFFER =
  "Install it for this extension? That downloads its Python packages into the extension's own folder, " +
  "where they take about 120 MB.";

export function findProgram(own: OwnServer): string | undefined {
  const folders = workspaceFolders();
  const configured = configuredPath()
    .replace(/^"(.*)"$/, "$1")
    .replace(/^~(?=[\\/])/, homedir)
    .replace("${workspaceFolder}", ".");
  if (configured) return executables(...folders.map((folder) => path.resolve(folder, configured)), configured)[0];
  const inWorkspace = folders.flatMap((folder) => ENVIRONMENTS.map((name) => path.join(folder, name, SCRIPTS, NAME)));
  return own.program() ?? executables(NAME, ...inWorkspace)[0];
}

function configuredPath(): string {
  return workspace.getConfiguration("ctxLsp").get("path", "").trim();
}

export async function explainMissingProgram(own: OwnServer): Promise<void> {
  const configured = configuredPath();
  const mayInstall = !configured && own.wheel !== undefined;
  const remedy = mayInstall ? OFFER : 'Install it with "uv tool install ." in its checkout, or set its path.';
  const cause = configured
    ? `The setting ctxLsp.path names "${configured}", which cannot be run. Correct or clear it.`
    : `The ctx-lsp server was not found. ${remedy}`;
  const trust = workspace.isTrusted ? "" : " A program inside the workspace is used only once you trust the workspace.";
  const choices = [...(mayInstall ? ["Install"] : []), "Set Path", "Try Again"];
  // Any milder message would vanish after a few seconds.
  const choice = await window.showErrorMessage(plainMessage(cause + trust), ...choices);
  if (choice === "Install") await commands.executeCommand("ctxLsp.install");
  if (choice === "Set Path") await commands.executeCommand("workbench.action.openSettings", "ctxLsp.path");
  if (choice === "Try Again") await commands.executeCommand("ctxLsp.restart");
}
