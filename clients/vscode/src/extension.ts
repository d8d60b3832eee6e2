import { commands, type ExtensionContext, window, workspace } from "vscode";
import { pickConflict } from "./conflicts";
import { createEnvironmentItem } from "./environmentItem";
import { GraphPanel } from "./graphPanel";
import { installCommand } from "./install/command";
import { OwnServer } from "./install/ownServer";
import { OPEN_PLACE, openPlace } from "./places";
import { showRelated } from "./related";
import { showSearch } from "./search";
import { Server } from "./server";
import { createSidebar } from "./sidebar/views";
import { createStatusItem } from "./statusItem";

let running: Server | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  const { extensionUri, subscriptions } = context;
  const log = window.createOutputChannel("ctx-lsp", { log: true });
  const own = new OwnServer(context);
  const server: Server = new Server(log, own, (cursor) => showRelated(server, cursor));
  const graph = new GraphPanel(server, extensionUri);
  running = server;
  subscriptions.push(
    log,
    graph,
    createStatusItem(server),
    createEnvironmentItem(server),
    createSidebar(server),
    commands.registerCommand("ctxLsp.search", () => showSearch(server)),
    commands.registerCommand("ctxLsp.showGraph", () => graph.reveal()),
    commands.registerCommand("ctxLsp.showRelated", () => showRelated(server, server.cursorIn(window.activeTextEditor))),
    commands.registerCommand("ctxLsp.showConflicts", () => pickConflict(server)),
    commands.registerCommand("ctxLsp.reindexWorkspace", () => server.reindex()),
    commands.registerCommand("ctxLsp.install", installCommand(own, log)),
    commands.registerCommand("ctxLsp.restart", () => server.restart()),
    commands.registerCommand("ctxLsp.showLog", () => log.show()),
    commands.registerCommand(OPEN_PLACE, openPlace),
    workspace.onDidGrantWorkspaceTrust(() => server.restart()),
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("ctxLsp.path")) void server.restart();
      else if (change.affectsConfiguration("ctxLsp")) void server.sendOptions();
    }),
  );
  await server.restart();
}

export function deactivate(): Promise<void> | undefined {
  return running?.stop();
}
