/** The server's JSON, and how the clients word its fields. */

import type { Context, Finding, Hit, Location, Setting, Surroundings } from "./shapes";

export type * from "./shapes";
export type Related = Omit<Surroundings, "overview" | "graph" | "suggestions">;

export type ContextType = "source_code" | "config_schema" | "documentation" | "test_case" | "build_log" | "commit";

/** In the order in which legends and filters list them. */
export const TYPE_LABELS: Record<ContextType, string> = {
  source_code: "Code",
  config_schema: "Config",
  documentation: "Docs",
  test_case: "Tests",
  build_log: "CI logs",
  commit: "Commits",
};

export const CONTEXT_TYPES = Object.keys(TYPE_LABELS) as ContextType[];

export function fileName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function commitHash(commit: Context): string {
  return commit.source_uri.replace(/^git:/, "");
}

/** Where it opens: at the line that matched, but never in the comment above its name. */
export function lineOf(context: Context | Hit): number {
  return Math.max(context.name_line, "snippet_line" in context ? context.snippet_line : 0);
}

/** `path:line`, or a commit's short hash. */
export function placeOf(context: Context | Hit): string {
  return context.path === null ? commitHash(context).slice(0, 8) : `${context.path}:${lineOf(context)}`;
}

/** Whether the place is one side of a conflict about the setting. */
export function isContested(setting: Setting, place: Location): boolean {
  return setting.findings.some(({ locations }) =>
    locations.some(({ path, line, column }) => path === place.path && line === place.line && column === place.column),
  );
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** The server words a message from the finding's first place, which a list of findings must name. */
export function standaloneMessage({ message, locations: [first] }: Finding): string {
  return first ? message.replace(" here", () => ` in ${fileName(first.path)}:${first.line}`) : message;
}

/** What evaluating a number adds to how it is written: "ms" for `300`, "= 30 s" for `30 * 1000`. */
export function gloss({ value, meaning }: Location): string {
  if (value === null || !/^-?\d/.test(meaning) || meaning === value.replace(/^["']|["']$/g, "")) return "";
  return meaning.startsWith(`${value} `) ? meaning.slice(value.length + 1) : `= ${meaning}`;
}

/** The end of a cut list, worded as the server words it. Empty for a whole one. */
export function leftOut({ more_files, more_files_exact }: Related): string {
  if (!more_files) return "";
  const sentence = more_files === 1 ? "1 more file names this" : `${String(more_files)} more files name this`;
  return more_files_exact ? sentence : `Up to ${sentence}`;
}
