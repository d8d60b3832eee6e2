/** The Context sidebar: one view follows the active file, the other the cursor. */

import { type CancellationToken, Disposable, type Event, EventEmitter, window } from "vscode";
import { fileName } from "../../../wire";
import { activeFileEditor } from "../activeFile";
import { CONFLICT_COLOUR } from "../icons";
import { LatestRun } from "../latest";
import type { Cursor } from "../protocol";
import type { Server } from "../server";
import { CONFLICT_URI, overviewRows, relatedRows, type Row } from "./rows";

const DELAY_MS = 150;

interface Content {
  subject?: string;
  rows: Row[];
}

interface Source {
  id: string;
  moves: Event<unknown>[];
  whenEmpty: string;
  /** When the server has no answer at all. */
  whenUnknown: string;
  load(cursor: Cursor, token: CancellationToken): Promise<Content | null>;
}

export function createSidebar(server: Server): Disposable {
  return Disposable.from(
    createView(server, {
      id: "ctxLsp.file",
      moves: [],
      whenEmpty: "Nothing is linked to this file.",
      whenUnknown: "This file is not checked: it is not in the index, or has changed on disk since it was opened.",
      async load({ textDocument }, token) {
        const overview = await server.request("overview", { textDocument }, token);
        return overview && { subject: fileName(overview.subject.path ?? ""), rows: overviewRows(overview) };
      },
    }),
    createView(server, {
      id: "ctxLsp.cursor",
      moves: [window.onDidChangeTextEditorSelection],
      whenEmpty: "Nothing is related to this name.",
      whenUnknown: "Put the cursor on a setting or a name.",
      async load(cursor, token) {
        const related = await server.request("related", cursor, token);
        return related && { subject: related.name, rows: relatedRows(related) };
      },
    }),
    window.registerFileDecorationProvider({
      provideFileDecoration: ({ scheme }) => (scheme === CONFLICT_URI.scheme ? { color: CONFLICT_COLOUR } : undefined),
    }),
  );
}

function createView(server: Server, source: Source): Disposable {
  let shown: Content = { rows: [] };
  const changes = new EventEmitter<void>();
  const view = window.createTreeView<Row>(source.id, {
    treeDataProvider: {
      onDidChangeTreeData: changes.event,
      getTreeItem: (row) => row,
      getChildren: (row) => row?.children ?? shown.rows,
    },
  });
  const show = (content: Content, whenEmpty: string | undefined) => {
    nameRows(content.rows, content.subject ?? "");
    view.description = content.subject;
    view.message = server.status?.unchecked.join("\n") || (content.rows.length ? undefined : whenEmpty);
    if (JSON.stringify(content) === JSON.stringify(shown)) return;
    shown = content;
    changes.fire();
  };
  const update = new LatestRun(
    DELAY_MS,
    async (token) => {
      if (!view.visible) return;
      // Without a message, the view shows its button that starts the server.
      if (!server.status) return show({ rows: [] }, undefined);
      const cursor = server.cursorIn(activeFileEditor());
      if (!cursor) return show({ rows: [] }, "Open a file of the workspace.");
      const content = await source.load(cursor, token);
      if (token.isCancellationRequested) return;
      const whenEmpty = content ? source.whenEmpty : source.whenUnknown;
      show(content ?? { rows: [] }, server.status.indexing ? "Indexing…" : whenEmpty);
    },
    (error) => show({ rows: [] }, error.message),
  );
  const events: Event<unknown>[] = [
    view.onDidChangeVisibility,
    server.onDidChangeAnswers,
    window.onDidChangeActiveTextEditor,
    window.onDidChangeVisibleTextEditors,
    window.tabGroups.onDidChangeTabs,
    ...source.moves,
  ];
  update.schedule();
  return Disposable.from(view, changes, update, ...events.map((event) => event(update.schedule)));
}

/** With an id, a row stays folded or open across updates, and one file's folding does not carry over to the next. */
function nameRows(rows: Row[], prefix: string): void {
  const seen = new Map<unknown, number>();
  for (const row of rows) {
    seen.set(row.label, (seen.get(row.label) ?? 0) + 1);
    row.id = `${prefix}/${row.label as string}/${seen.get(row.label)}`;
    nameRows(row.children, row.id);
  }
}
