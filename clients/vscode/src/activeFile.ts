import { type TextEditor, window } from "vscode";

let last: TextEditor | undefined;

/** The file being worked on. It stays the same while the focus is in the graph or in an output panel. */
export function activeFileEditor(): TextEditor | undefined {
  const visible = window.visibleTextEditors.filter(({ document }) => document.uri.scheme === "file");
  last = [window.activeTextEditor, last, ...visible].find((editor) => editor && visible.includes(editor));
  return last;
}
