/** Quick Open passes on only the first word of a query, and then drops every name that does not spell the query. */

import type { CancellationToken, SymbolInformation } from "vscode";
import type { ProvideWorkspaceSymbolsSignature } from "vscode-languageclient";

export async function symbolsForQuickOpen(
  word: string,
  token: CancellationToken,
  find: ProvideWorkspaceSymbolsSignature,
): Promise<SymbolInformation[]> {
  // Further words may name a member, as in "uart time", so the members of what the word names come along.
  const queries = /[\p{L}\d]$/u.test(word) ? [word, `${word}.`] : [word];
  const answers = await Promise.all(queries.map(async (query) => (await find(query, token)) ?? []));
  const byPlace = new Map<string, SymbolInformation>();
  for (const symbol of answers.flat()) {
    const place = JSON.stringify([symbol.location.uri.toString(), symbol.location.range]);
    if (!spells(symbol.name, word)) symbol.name += ` (${word})`;
    if (!byPlace.has(place)) byPlace.set(place, symbol);
  }
  return [...byPlace.values()];
}

function spells(name: string, word: string): boolean {
  const text = name.toLowerCase();
  let next = 0;
  return Array.from(word.toLowerCase()).every((character) => (next = text.indexOf(character, next) + 1) > 0);
}
