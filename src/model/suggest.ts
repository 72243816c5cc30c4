import { closest, distance } from 'fastest-levenshtein';

/** A hint naming the known word nearest to a misspelt one, unless none is near. */
export function didYouMean(word: string, known: readonly string[]): string | undefined {
  if (known.length === 0) return undefined;
  const nearest = closest(word, known);
  const isNear = distance(word, nearest) <= Math.max(2, word.length / 3);
  return isNear ? `Did you mean ${nearest}?` : undefined;
}
