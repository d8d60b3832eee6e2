/** The fields of the server's JSON that the clients read. The files in schema/ describe all of them. */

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

export interface Context {
  id: string;
  type: ContextType;
  kind: string;
  name: string;
  qualified_name: string;
  path: string | null;
  line: number;
  end_line: number;
  version: string;
  source_uri: string;
  scope: string;
  tags: string[];
}

export interface Hit extends Context {
  snippet: string;
  snippet_line: number;
  reason: string;
}

export interface SearchResult {
  results: Hit[];
  truncated: boolean;
  terms: string[];
}

export interface Location {
  path: string;
  line: number;
  column: number;
  type: ContextType;
  name: string;
  role: string;
  value: string | null;
  meaning: string;
  note: string;
  reason: string;
}

export interface Finding {
  rule: string;
  severity: string;
  setting: string;
  message: string;
  reason: string;
  locations: Location[];
}

export interface Setting {
  name: string;
  locations: Location[];
  findings: Finding[];
}

export interface Overview {
  subject: Context;
  settings: (Setting & { through: string | null })[];
  docs: Hit[];
  tests: Hit[];
  failures: Hit[];
  commits: Hit[];
  findings: Finding[];
}

export interface Related {
  name: string;
  subject: Context | null;
  setting: Setting | null;
  results: Hit[];
}

export interface Link {
  source: string;
  target: string;
  type: string;
  reason: string;
  conflicting: boolean;
}

export interface Graph {
  root: string;
  contexts: Context[];
  links: Link[];
  truncated: boolean;
}

export function fileName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function commitHash(commit: Context): string {
  return commit.source_uri.replace(/^git:/, "");
}

/** `path:line`, or a commit's short hash. */
export function placeOf(context: Context, line = context.line): string {
  return context.path === null ? commitHash(context).slice(0, 8) : `${context.path}:${line}`;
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
