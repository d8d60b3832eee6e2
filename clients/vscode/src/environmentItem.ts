/** The current environment: its status item, and the pick list that changes it. */

import { commands, ConfigurationTarget, Disposable, StatusBarAlignment, window, workspace } from "vscode";
import { plainLabel } from "./plainText";
import type { Server } from "./server";

const PICK = "ctxLsp.pickEnvironment";
const SETTING = "ctxLsp.environment";
const PAUSE_MS = 1500;

const current = () => workspace.getConfiguration().get<string>(SETTING) ?? "";
const isCurrent = (name: string) => name.toLowerCase() === current().trim().toLowerCase();

export function createEnvironmentItem(server: Server): Disposable {
  const item = window.createStatusBarItem("environment", StatusBarAlignment.Left);
  Object.assign(item, { name: "ctx-lsp environment", command: PICK });
  item.tooltip = "Choose the environment whose values the hints show";
  let timer: NodeJS.Timeout | undefined;

  async function update(): Promise<void> {
    const names = (await server.request("environments", {}))?.environments.map(({ name }) => name) ?? [];
    const isMissing = current() !== "" && !server.status?.indexing && !names.some(isCurrent);
    item.text = `$(${isMissing ? "warning" : "layers"}) ${plainLabel(current() || "all environments")}`;
    if (server.status && (current() || new Set(names).size > 1)) item.show();
    else item.hide();
  }

  /** Answers change with every keystroke, and the list hardly ever. */
  function updateAfter(pause: number): void {
    clearTimeout(timer);
    timer = setTimeout(() => void update().catch((error: Error) => server.log.warn(error.message)), pause);
  }

  return Disposable.from(
    item,
    new Disposable(() => clearTimeout(timer)),
    commands.registerCommand(PICK, () => pick(server)),
    server.onDidChangeAnswers(() => updateAfter(PAUSE_MS)),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration(SETTING) && updateAfter(0)),
  );
}

async function pick(server: Server): Promise<void> {
  const found = (await server.request("environments", {}))?.environments ?? [];
  const items = [
    { name: "", label: "All environments", description: "hints show each value with its environments" },
    ...[...new Map(found.map((each) => [each.name.toLowerCase(), each])).values()].map(
      ({ name, platforms, files }) => ({
        name,
        label: plainLabel(name),
        description: plainLabel(`${isCurrent(name) ? "current · " : ""}${platforms.join(", ")} · ${files.join(", ")}`),
      }),
    ),
  ];
  const placeHolder = found.length ? "The environment, profile or board to show" : "No environment was found";
  const chosen = await window.showQuickPick(items, { placeHolder });
  if (!chosen) return;
  await workspace.getConfiguration().update(SETTING, chosen.name || undefined, ConfigurationTarget.Workspace);
}
