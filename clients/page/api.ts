/** The routes of ctx_lsp/web/app.py. */

import type { Environments } from "../shapes";
import type { Context, ContextType, Finding, Graph, Overview, Related, SearchResult, Setting } from "../wire";

export interface Answers {
  "/query": SearchResult;
  "/api/summary": {
    files: Partial<Record<ContextType, number>>;
    findings: Finding[];
    problems: { path: string; message: string }[];
  };
  "/api/context": {
    context: Context;
    source: { line: number; lines: string[] };
    overview: Overview | null;
    related: Related | null;
  };
  "/api/graph": Graph;
  "/api/settings": { settings: Setting[]; total: number; conflicting: number; page: number; pages: number };
  "/api/environments": Environments & {
    compared: string[];
    total: number;
    differing: number;
    page: number;
    pages: number;
  };
  "/api/state": {
    project: string;
    is_built: boolean;
    percentage: number | null;
    generation: number;
    troubles: string[];
  };
}

/** The server does not know the page's token. */
export class Refused extends Error {}

/** Moves the token from the address to this origin's storage, where other tabs and bookmarks find it. */
export function keepToken(): void {
  const token = new URLSearchParams(location.search).get("token");
  if (!token) return;
  localStorage.setItem("token", token);
  history.replaceState(null, "", location.pathname + location.hash);
}

/** Called once the index's generation is known. A change between an earlier answer and that would never be shown. */
export let startAsking: () => void;
const mayAsk = new Promise<void>((resolve) => (startAsking = resolve));

/** Throws an error whose message is meant for the user. */
export async function ask<Route extends keyof Answers>(
  route: Route,
  parameters = new URLSearchParams(),
  signal?: AbortSignal,
): Promise<Answers[Route]> {
  if (route !== "/api/state") await mayAsk;
  const headers = { Authorization: `Bearer ${encodeURIComponent(localStorage.getItem("token") ?? "")}` };
  const response = await fetch(`${route}?${parameters}`, { signal, headers }).catch(() => {
    throw new Error("The server does not answer. Start it again with: ctx-lsp web");
  });
  if (response.ok) return (await response.json()) as Answers[Route];
  if (response.status === 401) throw new Refused("Open the address that ctx-lsp web printed, with its token.");
  const { error } = (await response.json().catch(() => ({}))) as { error?: string };
  throw new Error(error ?? `The server failed with status ${response.status}; its terminal shows why.`);
}
