import { type TextEditor, window } from "vscode";

let last: TextEditor | undefined;

/** The file being worked on. It stays the same while a commit, the graph or anything else that is no file is in front. */
export function activeFileEditor(): TextEditor | undefined {
  const visible = window.visibleTextEditors.filter(({ document }) => document.uri.scheme === "file");
  const shown = [window.activeTextEditor, last, ...visible].find((editor) => editor && visible.includes(editor));
  last = shown ?? (window.tabGroups.all.some(({ tabs }) => tabs.length) ? last : undefined);
  return last;
}
