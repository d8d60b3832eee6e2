import { Disposable, StatusBarAlignment, window } from "vscode";
import { counted } from "../../wire";
import type { Status } from "./protocol";
import { NOT_RUNNING, type Server } from "./server";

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
    return {
      text: "$(circle-slash) ctx-lsp: not running",
      tooltip: `${NOT_RUNNING} Click to start it.`,
      command: "ctxLsp.restart",
    };
  }
  if (status.indexing) {
    const text = `$(sync~spin) ctx-lsp: indexing${status.percentage === null ? "" : ` ${status.percentage}%`}`;
    return { text, tooltip: "Answers may be incomplete until this ends.", command: "ctxLsp.showLog" };
  }
  if (status.unchecked.length) {
    const found = status.conflicts ? `${counted(status.conflicts, "conflict")}, not all checked` : "not checked";
    return {
      text: `$(error) ctx-lsp: ${found}`,
      tooltip: status.unchecked.join("\n"),
      command: "ctxLsp.showConflicts",
    };
  }
  if (status.conflicts === null) {
    return { text: "$(sync~spin) ctx-lsp: checking", tooltip: "Looking for conflicts.", command: "ctxLsp.showLog" };
  }
  const found = status.conflicts ? counted(status.conflicts, "conflict") : "no conflicts";
  const unread = status.unreadFiles ? `, ${counted(status.unreadFiles, "file")} not read in full` : "";
  const text = `$(${status.conflicts || unread ? "warning" : "check"}) ctx-lsp: ${found}${unread}`;
  return { text, tooltip: "Show all conflicts in the workspace", command: "ctxLsp.showConflicts" };
}
