// The lines that programs print between frames.
import { isTitle } from '../../patterns/formats/block.js';
import { CLEAR } from './text-reader.js';

/** Too short to pass for words: `t=3`, `--- 3 ---`, `[3/10]`, `3:`. */
const COUNTER = /^(\p{L}+\s*[=:#]?\s*\d+:?|[-=*]{2,}\s*\d+\s*[-=*]*|\[\d+(\/\d+)?\]|\d+:)$/u;

export function isFrameTitle(text: string): boolean {
  return COUNTER.test(text) || isTitle(text);
}

/** Whether one of these could stand above a frame, but not above a pattern. */
export function hasBareCounter(lines: readonly string[]): boolean {
  return lines.some((line) => COUNTER.test(line.trim()) && !isTitle(line));
}

/** What the titles of all frames have in common. */
export function wordingOf(title: string): string {
  return title.replace(/\s*\d[\d.,]*/g, '0');
}

/** Whether a title tells one frame from the next: it counts, or the screen was cleared. */
export function isCounting(title: string): boolean {
  return title === CLEAR || /\d/.test(title);
}

export function shareCounter(titles: readonly string[], others: readonly string[]): boolean {
  const wordings = titles.filter(isCounting).map(wordingOf);
  return others.some((other) => wordings.includes(wordingOf(other)));
}

/** Whether the last words of a text are the title of a frame that never came. */
export function announcesFrame(last: readonly string[], aboveFirst: readonly string[]): boolean {
  const title = aboveFirst.findLast((text) => /\d/.test(text));
  const words = last.filter((text) => text !== CLEAR).at(-1);
  if (!title || !words) return false;
  return wordingOf(title).startsWith(wordingOf(words));
}
