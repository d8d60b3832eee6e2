import type { SearchResult } from "./wire";

const LAST_WORD = /(?:^|\s)(?!(?:AND|NOT|NEAR)$)[^\s:"]*?(\p{Lu}?\p{Ll}{2,}|\p{Lu}{3,})$/u;

/** Searches while the user types: a last word that matches nothing is probably unfinished, so it becomes a prefix. */
export async function searchUnfinished<Answer extends Pick<SearchResult, "terms"> | null>(
  query: string,
  search: (query: string) => Promise<Answer>,
): Promise<Answer> {
  const answer = await search(query);
  const word = LAST_WORD.exec(query)?.[1]?.toLowerCase();
  const isUnknown = word && answer?.terms.every((term) => !word.startsWith(term) && !term.startsWith(word));
  return isUnknown ? search(`${query}*`) : answer;
}
