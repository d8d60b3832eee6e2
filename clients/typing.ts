import type { SearchResult } from "./wire";

const LAST_WORD = /(?:^|\s)(?!(?:AND|NOT|NEAR)$)[^\s:"]*?(\p{Lu}?\p{Ll}{2,}|\p{Lu}{3,})$/u;
const LAST_FILTER = /(?:^|\s)(?:path|scope|tag):[^\s"()]*[^\s"()*]$/;

/** Searches while the user types: a last word or filter that matches nothing is probably unfinished, so it becomes a prefix. */
export async function searchUnfinished<Answer extends (Pick<SearchResult, "terms"> & { results: unknown[] }) | null>(
  query: string,
  search: (query: string) => Promise<Answer>,
): Promise<Answer> {
  const answer = await search(query);
  const word = LAST_WORD.exec(query)?.[1]?.toLowerCase();
  const isUnknown = word && answer?.terms.every((term) => !word.startsWith(term) && !term.startsWith(word));
  return isUnknown || (answer?.results.length === 0 && LAST_FILTER.test(query)) ? search(`${query}*`) : answer;
}
