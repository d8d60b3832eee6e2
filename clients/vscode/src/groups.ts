/** Chooses the editor group in which a place opens, so that it never covers the graph. */

import { commands, type TabGroup, TabInputWebview, ViewColumn, window } from "vscode";
import { activeFileEditor } from "./activeFile";

export const GRAPH_VIEW_TYPE = "ctxLsp.graph";
const ORDINALS = ["First", "Second", "Third", "Fourth", "Fifth", "Sixth", "Seventh", "Eighth"];

export function columnForPlaces(): ViewColumn {
  const { all, activeTabGroup } = window.tabGroups;
  const free = all.filter((group) => !showsGraph(group)).map(({ viewColumn }) => viewColumn);
  const preferred = [activeTabGroup.viewColumn, activeFileEditor()?.viewColumn, ...free];
  return preferred.find((column) => column && free.includes(column)) ?? ViewColumn.Two;
}

/** For commands that always open in the active group. */
export function focusColumn(column: ViewColumn): Thenable<unknown> {
  return commands.executeCommand(`workbench.action.focus${ORDINALS[column - 1] ?? "Last"}EditorGroup`);
}

function showsGraph({ activeTab }: TabGroup): boolean {
  return activeTab?.input instanceof TabInputWebview && activeTab.input.viewType.endsWith(GRAPH_VIEW_TYPE);
}
