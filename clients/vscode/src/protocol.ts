/** The server's own requests, as docs/protocol.md describes them. */

import type { Location, TextDocumentIdentifier, TextDocumentPositionParams } from "vscode-languageclient";
import type { Environment, Finding, Graph, Hit, Overview, Related } from "../../wire";

export type Rooted<T> = T & { rootUri: string };
export type Cursor = TextDocumentPositionParams;

export interface RelatedPlace {
  label: string;
  detail: string;
  location: Location;
}

interface Problem {
  path: string;
  message: string;
}

export interface Requests {
  overview: [{ textDocument: TextDocumentIdentifier }, Rooted<Overview>];
  related: [Cursor, Rooted<Related> & { places: RelatedPlace[] }];
  search: [{ query: string; limit: number }, { results: Rooted<Hit>[]; terms: string[] }];
  graph: [{ textDocument: TextDocumentIdentifier; depth: number }, Rooted<Graph>];
  environments: [Record<string, never>, { environments: Rooted<Environment>[] }];
  conflicts: [Record<string, never>, { findings: Rooted<Finding>[]; problems: Rooted<Problem>[]; unchecked: string[] }];
}

export interface Status {
  indexing: boolean;
  percentage: number | null;
  conflicts: number | null;
  unchecked: string[];
  unreadFiles: number;
}
