/** Shows a commit in VS Code's Git support, which ignores a request for a repository that it has not opened. */

import { commands, env, extensions, type Uri, window } from "vscode";

interface Git {
  getRepository(folder: Uri): { rootUri: Uri } | null;
  openRepository(folder: Uri): Promise<unknown>;
}

const OPEN = "Open Repository";
const COPY = "Copy Hash";

export async function openCommit(folder: Uri, hash: string, focusGroup: () => Thenable<unknown>): Promise<void> {
  const git = await gitSupport();
  const tell = async (cause: string, ...choices: string[]) => {
    const message = `Commit ${hash.slice(0, 8)} cannot be shown: VS Code's Git support ${cause}.`;
    const choice = await window.showInformationMessage(message, ...choices, COPY);
    if (choice === COPY) await env.clipboard.writeText(hash);
    return choice;
  };
  if (!git) return void (await tell("is off"));
  // By default, it leaves a repository above the workspace closed until the user agrees.
  if (!git.getRepository(folder)) {
    if ((await tell("has not opened its repository", OPEN)) !== OPEN) return;
    await git.openRepository(folder);
  }
  const repository = git.getRepository(folder);
  if (!repository) return void (await tell("cannot open its repository"));
  await focusGroup();
  await commands.executeCommand("git.viewCommit", repository.rootUri, hash);
}

async function gitSupport(): Promise<Git | undefined> {
  const support = await extensions
    .getExtension<{ enabled: boolean; getAPI(version: 1): Git }>("vscode.git")
    ?.activate();
  return support?.enabled ? support.getAPI(1) : undefined;
}
