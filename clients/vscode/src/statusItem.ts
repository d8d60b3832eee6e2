import { Disposable, StatusBarAlignment, window } from "vscode";
import { counted } from "../../wire";
import type { Status } from "./protocol";
import type { Server } from "./server";

export function createStatusItem(server: Server): Disposable {
  const item = window.createStatusBarItem("status", StatusBarAlignment.Left);
  item.name = "ctx-lsp";
  const update = () => Object.assign(item, describe(server.status));
  update();
  item.show();
  return Disposable.from(item, server.onDidChangeStatus(update));
}

function describe(status: Status | undefined): { text: string; tooltip: string; command: string } {
  if (!status) {
    return { text: "$(circle-slash) ctx-lsp", tooltip: "Not running. Click to start.", command: "ctxLsp.restart" };
  }
  if (status.indexing) {
    const text = `$(sync~spin) ctx-lsp: indexing${status.percentage === null ? "" : ` ${status.percentage}%`}`;
    return { text, tooltip: "Answers may be incomplete until this ends.", command: "ctxLsp.showLog" };
  }
  if (status.conflicts === null) {
    return { text: "$(sync~spin) ctx-lsp: checking", tooltip: "Looking for conflicts.", command: "ctxLsp.showLog" };
  }
  const text = status.conflicts
    ? `$(warning) ctx-lsp: ${counted(status.conflicts, "conflict")}`
    : "$(check) ctx-lsp: no conflicts";
  return { text, tooltip: "Show all conflicts in the workspace", command: "ctxLsp.showConflicts" };
}
