/** Starts and stops the language server, and carries its own requests. */

import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import {
  type CancellationToken,
  commands,
  EventEmitter,
  type LogOutputChannel,
  type TextEditor,
  type Uri,
  window,
  workspace,
} from "vscode";
import {
  DidChangeConfigurationNotification,
  LanguageClient,
  MessageType,
  RevealOutputChannelOn,
  ShowMessageNotification,
  type ShowMessageParams,
  State,
} from "vscode-languageclient/node";
import type { OwnServer } from "./install/ownServer";
import { plainMessage } from "./plainText";
import { explainMissingProgram, findProgram } from "./program";
import type { Cursor, Requests, Status } from "./protocol";
import { symbolsForQuickOpen } from "./symbols";

const STARTING: Status = { indexing: true, percentage: null, conflicts: null, unchecked: [], unreadFiles: 0 };
const START_SECONDS = 30;
export const NOT_RUNNING = "The server is not running, so nothing is checked.";

export class Server {
  private readonly statusChanges = new EventEmitter<void>();
  private readonly answerChanges = new EventEmitter<void>();
  private client?: LanguageClient;
  private lastRestart = Promise.resolve();

  /** Undefined while no server runs. */
  status?: Status = STARTING;
  readonly onDidChangeStatus = this.statusChanges.event;
  /** Fires when asking again may give another answer. */
  readonly onDidChangeAnswers = this.answerChanges.event;

  constructor(
    readonly log: LogOutputChannel,
    private readonly own: OwnServer,
    private readonly showRelated: (cursor: Cursor) => Promise<void>,
  ) {}

  /** Restarts take turns, so that two in quick succession leave one process. */
  restart(): Promise<void> {
    this.lastRestart = this.lastRestart
      .then(() => this.stop())
      .then(() => this.start())
      .catch((error: Error) => {
        this.log.error(error);
        this.setStatus(undefined);
      });
    return this.lastRestart;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    await client?.dispose().catch((error: Error) => this.log.warn(error.message));
  }

  /** The server's own command exists only while it runs, so this one waits for a start that is under way. */
  async reindex(): Promise<void> {
    await this.lastRestart;
    if (!this.client?.isRunning()) await this.restart();
    if (this.client?.isRunning()) await commands.executeCommand("ctxLsp.reindex");
  }

  /** Null when there is no answer, or no server to give one. */
  async request<Name extends keyof Requests>(
    name: Name,
    parameters: Requests[Name][0],
    ...token: [CancellationToken] | []
  ): Promise<Requests[Name][1] | null> {
    return this.client?.isRunning() ? this.client.sendRequest(`ctxLsp/${name}`, parameters, ...token) : null;
  }

  async sendOptions(): Promise<void> {
    if (!this.client?.isRunning()) return;
    await this.client.sendNotification(DidChangeConfigurationNotification.type, { settings: { ctxLsp: options() } });
  }

  cursorIn(editor: TextEditor | undefined): Cursor | undefined {
    if (editor?.document.uri.scheme !== "file") return undefined;
    const { line, character } = editor.selection.active;
    return { textDocument: identify(editor.document.uri), position: { line, character } };
  }

  private async start(): Promise<void> {
    const program = findProgram(this.own);
    this.setStatus(program ? STARTING : undefined);
    if (!program) return void explainMissingProgram(this.own);
    this.log.info(`Starting ${program}`);
    const client = this.createClient(program);
    this.client = client;
    client.onNotification("ctxLsp/statusChanged", (status: Status) => this.setStatus({ ...STARTING, ...status }));
    client.onNotification("ctxLsp/changed", () => this.answerChanges.fire());
    client.onNotification(ShowMessageNotification.type, showMessage);
    client.onDidChangeState(({ newState }) => {
      if (client !== this.client) return;
      if (newState === State.Running) this.answerChanges.fire();
      else this.setStatus(newState === State.Starting ? STARTING : undefined);
    });
    const started = client.start().then(() => true);
    if (!(await Promise.race([started, sleep(START_SECONDS * 1000, false, { ref: false })]))) {
      throw new Error(`${program} did not answer within ${START_SECONDS} s`);
    }
  }

  private createClient(program: string): LanguageClient {
    // Started in the workspace, Python could import the workspace's modules through a relative PYTHONPATH.
    const executable = { command: program, args: ["serve", "--stdio"], options: { cwd: dirname(program) } };
    return new LanguageClient("ctxLsp", "ctx-lsp", executable, {
      documentSelector: [{ scheme: "file" }],
      initializationOptions: () => ({ ...options(), notifications: true }),
      outputChannel: this.log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      markdown: { isTrusted: false, supportHtml: false },
      middleware: {
        // The status item shows the progress already.
        handleWorkDoneProgress: () => undefined,
        // The library rejects where there is no key, and that would stop the language's own rename.
        prepareRename: (document, position, token, next) =>
          Promise.resolve(next(document, position, token)).catch(() => undefined),
        provideWorkspaceSymbols: symbolsForQuickOpen,
        // A refusal names files of the workspace.
        provideRenameEdits: (document, position, name, token, next) =>
          Promise.resolve(next(document, position, name, token)).catch((error: Error) => {
            throw new Error(plainMessage(error.message));
          }),
        executeCommand: (command, parameters, next): unknown =>
          command === "ctxLsp.openRelated" ? this.showRelated(parameters[0] as Cursor) : next(command, parameters),
      },
    });
  }

  private setStatus(status: Status | undefined): void {
    const stateOf = (each?: Status) => JSON.stringify([each?.indexing, each?.unchecked]);
    const hasTurned = stateOf(status) !== stateOf(this.status);
    this.status = status;
    void commands.executeCommand("setContext", "ctxLsp.stopped", !status);
    this.statusChanges.fire();
    if (hasTurned) this.answerChanges.fire();
  }
}

export function identify(uri: Uri): Cursor["textDocument"] {
  return { uri: uri.toString() };
}

function options(): Record<string, unknown> {
  const settings = workspace.getConfiguration("ctxLsp");
  return Object.fromEntries(
    ["codeLens", "environment", "completion", "inlayHints", "navigation", "severity"].map((key) => [
      key,
      settings.get(key),
    ]),
  );
}

/** The server's messages quote the workspace's settings file. */
function showMessage({ type, message }: ShowMessageParams): void {
  const text = plainMessage(message);
  if (type === MessageType.Error) void window.showErrorMessage(text);
  else if (type === MessageType.Warning) void window.showWarningMessage(text);
  else void window.showInformationMessage(text);
}
