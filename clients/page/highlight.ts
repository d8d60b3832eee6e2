import { element } from "../dom";

/** Drops case and accents, and keeps every offset. */
function fold(text: string): string {
  return text.replace(/[^]/gu, (character) => {
    const folded = character.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
    return folded.length === character.length ? folded : character;
  });
}

/** Whether a word, or a part of an identifier, starts at the offset. Chinese has no such boundaries. */
function startsWord(text: string, offset: number): boolean {
  return (
    offset === 0 ||
    !/^(\p{L}\p{Ll}|\p{Lu}\p{Lu}(?!\p{Ll})|\d\d)/u.test(text.slice(offset - 1, offset + 2)) ||
    /\p{Lo}/u.test(text.charAt(offset - 1))
  );
}

/** The text with each word that starts with one of the terms marked. */
export function highlighted(text: string, terms: string[]): (Node | string)[] {
  const folded = fold(text);
  const marked = new Array<boolean>(text.length).fill(false);
  for (const term of terms.filter(Boolean).map(fold)) {
    for (let start = folded.indexOf(term); start >= 0; start = folded.indexOf(term, start + 1)) {
      if (!startsWord(text, start)) continue;
      const end = start + term.length;
      const ending = /\p{Ll}$/u.test(text.slice(start, end)) ? /^\p{Ll}*/u.exec(text.slice(end))?.[0] : "";
      marked.fill(true, start, end + (ending?.length ?? 0));
    }
  }
  const parts: (Node | string)[] = [];
  for (let start = 0; start < text.length;) {
    const next = marked.indexOf(!marked[start], start);
    const part = text.slice(start, next < 0 ? undefined : next);
    parts.push(marked[start] ? element("mark", {}, part) : part);
    start += part.length;
  }
  return parts;
}
