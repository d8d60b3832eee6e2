// Made from schema/ by `npm run shapes`.

import type { ContextType } from "./wire";

export type Answer = SearchResult | Surroundings | Environments;

/**
 * Ranked contexts, best first.
 */
export interface SearchResult {
  results: Hit[];
  truncated: boolean;
  /**
   * The words to highlight in snippets.
   */
  terms: string[];
}
/**
 * A ranked context. A higher score is better.
 */
export interface Hit {
  id: string;
  type: ContextType;
  kind: string;
  name: string;
  qualified_name: string;
  path: string | null;
  line: number;
  name_line: number;
  end_line: number;
  version: string;
  source_uri: string;
  scope: string;
  tags: string[];
  score: number;
  /**
   * The line that matches best.
   */
  snippet: string;
  snippet_line: number;
  /**
   * Why it is related. Empty in a search.
   */
  reason: string;
  /**
   * Named parts that add up to the score. Empty unless asked for.
   */
  explanation: ScorePart[];
}
export interface ScorePart {
  name: string;
  score: number;
}
/**
 * What is related to a file, a place, an id or a name.
 */
export interface Surroundings {
  name: string;
  subject: Context | null;
  setting: Setting | null;
  results: Hit[];
  more_files: number;
  more_files_exact: boolean;
  more_reads: boolean;
  /**
   * For a whole file.
   */
  overview: Overview | null;
  /**
   * When a depth was asked for.
   */
  graph: Graph | null;
  /**
   * For a name that nothing is related to, those that are spelled nearly so.
   */
  suggestions: string[];
}
/**
 * A named run of lines: a function, a config table, a section, a build failure, a commit.
 */
export interface Context {
  id: string;
  /**
   * source_code, config_schema, documentation, test_case, build_log or commit.
   */
  type: ContextType;
  kind: string;
  name: string;
  qualified_name: string;
  /**
   * Null for a context without a file, such as a commit.
   */
  path: string | null;
  /**
   * Its first line, which is that of the comment above where there is one.
   */
  line: number;
  name_line: number;
  end_line: number;
  /**
   * A hash of the content.
   */
  version: string;
  source_uri: string;
  scope: string;
  tags: string[];
}
/**
 * All that is known of one key.
 */
export interface Setting {
  name: string;
  /**
   * Most useful first.
   */
  locations: Location[];
  findings: Finding[];
}
/**
 * What one place says about a setting. The span is the value's, or the name's where there is no value.
 */
export interface Location {
  line: number;
  column: number;
  end_line: number;
  end_column: number;
  path: string;
  type: ContextType;
  name: string;
  /**
   * default, configured, fixed, documented, read, override, bound, example, history or test.
   */
  role: string;
  /**
   * As written.
   */
  value: string | null;
  /**
   * The evaluated value, such as "1814400 s = 3 weeks". Empty when it cannot be evaluated.
   */
  meaning: string;
  /**
   * The doc's own sentence, or the comment at the key.
   */
  note: string;
  /**
   * Why this place was taken for the setting.
   */
  reason: string;
  /**
   * In a finding: its message, worded from this place.
   */
  message?: string;
  /**
   * In a check: the line as it was checked, with secrets masked.
   */
  line_text?: string;
}
/**
 * Places that give one setting different values.
 */
export interface Finding {
  rule: string;
  /**
   * error, warning, information or hint.
   */
  severity: string;
  setting: string;
  message: string;
  /**
   * Why the places were taken for one setting.
   */
  reason: string;
  locations: Location[];
  /**
   * Alternatives: apply those that change the wrong side, not all.
   */
  fixes: Fix[];
  /**
   * Edits that resolve it when they are applied together, where it takes several.
   */
  fix_all?: Fix[];
  /**
   * Those that it holds in, where it doesn't hold in all.
   */
  environments?: string[];
}
/**
 * An edit that replaces the span.
 */
export interface Fix {
  line: number;
  column: number;
  end_line: number;
  end_column: number;
  title: string;
  path: string;
  new_text: string;
}
/**
 * What to know to work in one file.
 */
export interface Overview {
  subject: Context;
  settings: UsedSetting[];
  docs: Hit[];
  tests: Hit[];
  failures: Hit[];
  commits: Hit[];
  findings: Finding[];
}
export interface UsedSetting {
  name: string;
  locations: Location[];
  findings: Finding[];
  /**
   * The imported file that reads it, or null when the file itself does.
   */
  through: string | null;
}
/**
 * The contexts within some links of the one with the id `root`.
 */
export interface Graph {
  root: string;
  contexts: Context[];
  links: Link[];
  truncated: boolean;
}
/**
 * A directed link between two context ids.
 */
export interface Link {
  source: string;
  target: string;
  /**
   * depends_on, reads, documents, tests, mentions or supersedes.
   */
  type: string;
  reason: string;
  conflicting: boolean;
}
/**
 * The environments of a workspace, or those that were compared.
 */
export interface Environments {
  environments: Environment[];
  /**
   * In a comparison: the settings that differ, by name.
   */
  settings: Row[];
  /**
   * Cycles, and files that are missing or broken.
   */
  problems: Problem[];
}
export interface Environment {
  name: string;
  platforms: string[];
  /**
   * Those that make it differ from the others.
   */
  files: string[];
}
/**
 * One setting across the compared environments.
 */
export interface Row {
  name: string;
  differs: boolean;
  /**
   * An environment in which nothing sets it has no entry.
   */
  values: InForce[];
}
/**
 * What a setting is in one environment. There is one for each service, container or application that has it.
 */
export interface InForce {
  environment: string;
  /**
   * The service, the container or the application's folder. It may be empty.
   */
  target: string;
  /**
   * known, unknown or unset.
   */
  state: string;
  /**
   * Null unless it is known.
   */
  value: string | null;
  /**
   * Why it is unknown.
   */
  reason: string;
  source: Source;
  /**
   * The strongest first.
   */
  overridden: Source1[];
}
/**
 * The line that wins, or that makes it unknown.
 */
export interface Source {
  path: string;
  line: number;
  /**
   * As written, without quotes. Null where it is unknown or there is none.
   */
  value: string | null;
  /**
   * What the line is to its platform, such as "profile file" or "env_file".
   */
  layer: string;
  /**
   * The other lines that the value passes through or is made of.
   */
  via: Line[];
}
export interface Line {
  path: string;
  line: number;
}
/**
 * A line that gives a setting a value, takes it away, or makes it unknown.
 */
export interface Source1 {
  path: string;
  line: number;
  /**
   * As written, without quotes. Null where it is unknown or there is none.
   */
  value: string | null;
  /**
   * What the line is to its platform, such as "profile file" or "env_file".
   */
  layer: string;
  /**
   * The other lines that the value passes through or is made of.
   */
  via: Line[];
}
/**
 * A file that was not read in full.
 */
export interface Problem {
  path: string;
  message: string;
}
