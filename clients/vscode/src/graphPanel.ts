/** The webview with the graph of the active file. */

import { Disposable, Uri, ViewColumn, type Webview, type WebviewPanel, window } from "vscode";
import { fileName, type Graph } from "../../wire";
import type { FromWebview, ToWebview } from "../webview/messages";
import { activeFileEditor } from "./activeFile";
import { GRAPH_VIEW_TYPE } from "./groups";
import { LatestRun } from "./latest";
import { openPlace, placeOfContext, uriOf } from "./places";
import type { Rooted } from "./protocol";
import { identify, NOT_RUNNING, type Server } from "./server";

const DELAY_MS = 150;

export class GraphPanel {
  private panel?: WebviewPanel;
  private file?: Uri;
  private graph: Rooted<Graph> | null = null;
  private depth = 1;
  /** The graph does not follow a file that was opened from it, so its other nodes can be visited too. */
  private visited?: Uri;
  private readonly update = new LatestRun(
    DELAY_MS,
    async (token) => {
      if (!this.panel?.visible) return;
      const parameters = this.file && { textDocument: identify(this.file), depth: this.depth };
      const graph = parameters ? await this.server.request("graph", parameters, token) : null;
      if (!token.isCancellationRequested) this.show(graph, this.whyEmpty());
    },
    (error) => this.show(null, error.message),
  );

  constructor(
    private readonly server: Server,
    private readonly extensionUri: Uri,
  ) {}

  reveal(): void {
    this.visited = undefined;
    this.followEditor();
    if (this.panel) return this.panel.reveal(undefined, true);
    const assets = Uri.joinPath(this.extensionUri, "dist");
    const position = { viewColumn: ViewColumn.Beside, preserveFocus: true };
    const options = { enableScripts: true, localResourceRoots: [assets] };
    const panel = (this.panel = window.createWebviewPanel(GRAPH_VIEW_TYPE, "Graph", position, options));
    panel.iconPath = Uri.joinPath(this.extensionUri, "media", "context.svg");
    panel.webview.html = pageFor(panel.webview, assets);
    const listeners = Disposable.from(
      panel.webview.onDidReceiveMessage((message: FromWebview) => this.receive(message)),
      window.onDidChangeActiveTextEditor(() => this.followEditor()),
      this.server.onDidChangeAnswers(this.update.schedule),
    );
    panel.onDidDispose(() => {
      listeners.dispose();
      this.update.dispose();
      this.panel = undefined;
    });
  }

  dispose(): void {
    this.panel?.dispose();
  }

  private followEditor(): void {
    const file = activeFileEditor()?.document.uri;
    if (!file || file.toString() === this.visited?.toString()) return;
    this.file = file;
    this.visited = undefined;
    this.update.schedule();
  }

  private async receive(message: FromWebview): Promise<void> {
    if (message.kind === "load") {
      this.depth = message.depth ?? this.depth;
      return this.update.schedule();
    }
    const context = this.graph?.contexts.find(({ id }) => id === message.id);
    if (!this.graph || !context) return;
    if (context.path !== null) this.visited = uriOf(this.graph.rootUri, context.path);
    await openPlace(placeOfContext(this.graph.rootUri, context));
  }

  private show(graph: Rooted<Graph> | null, whenEmpty: string): void {
    if (!this.panel) return;
    this.graph = graph;
    const path = graph?.contexts.find(({ id }) => id === graph.root)?.path;
    this.panel.title = path ? `Graph of ${fileName(path)}` : "Graph";
    void this.panel.webview.postMessage({ graph, heading: path ?? whenEmpty, depth: this.depth } satisfies ToWebview);
  }

  private whyEmpty(): string {
    if (!this.server.status) return NOT_RUNNING;
    if (!this.file) return "Open a file of the workspace.";
    return this.server.status.indexing ? "Indexing…" : "This file is not in the index.";
  }
}

function pageFor(webview: Webview, assets: Uri): string {
  const asset = (name: string) => webview.asWebviewUri(Uri.joinPath(assets, name)).toString();
  const policy = `default-src 'none'; script-src ${webview.cspSource}; style-src ${webview.cspSource}`;
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <link rel="stylesheet" href="${asset("webview.css")}">
  </head>
  <body><script src="${asset("webview.js")}"></script></body>
</html>`;
}
