// What all unmarked texts share: titles, perhaps a size line, one block of rows, and what follows.
import { quoted } from '../../model/printable.js';
import type { Size } from '../../model/rect.js';
import { isFence } from '../paste.js';
import { type Line, type Source } from '../source.js';
import { isComment, nameOn } from './format.js';

/** More lines of words than this are prose. */
const MAX_TITLE_LINES = 5;
export const RULE_OFF = /^[-=_]{3,}$/;
/** Titles with too few letters to pass for words: blanks, Markdown's `|---|`, and `x,y`. */
const TABLE_HEAD = /^([\s,;"]+|\|[-:| ]+|[\s,;"]*[xy][\s,;"]+[xy][\s,;"]*)$/i;
const SIZE_LINE = /^(\d{1,9})(?:[\s,;x×]+(\d{1,9}))?[\s,;]*$/i;

export interface Block {
  readonly above: readonly Line[];
  /** Without comments. Empty lines stay, and so do faulty rows, for the reader to refuse. */
  readonly rows: readonly Line[];
  readonly below: readonly Line[];
}

/** Words, column names or a rule-off line, not a faulty row of cells or a stray rule. */
export function isTitle(whole: string): boolean {
  const text = whole.slice(0, 200);
  const letters = text.replace(/[^\p{L}]|[box]/giu, '').length;
  if (/\brule\s*=|^\.|\.\.\p{L}/iu.test(text)) return false;
  if (RULE_OFF.test(text) || TABLE_HEAD.test(text)) return true;
  return (
    letters >= 2 && letters >= text.replace(/[\s,;"]/g, '').length / 5 && !/\$.*[$!]/.test(text)
  );
}

function isWritten({ text }: Line): boolean {
  return /[^\s,;"]/.test(text) && !isComment(text);
}

/** Data with no mark of its own is trusted only under what is clearly a title. */
export function isUnderTitles(above: readonly Line[]): boolean {
  const titles = above.filter(isWritten);
  return titles.length <= MAX_TITLE_LINES && titles.every(({ text }) => isTitle(text));
}

/** The first block of rows, if all above it is titles. It ends where another title comes. */
export function findBlock(
  lines: readonly Line[],
  isRow: (line: Line) => boolean,
): Block | undefined {
  let start = -1;
  for (let at = 0, titles = 0; start < 0; at++) {
    if (at === lines.length || titles > MAX_TITLE_LINES + 1) return undefined;
    if (isRow(lines[at])) start = at;
    else if (isWritten(lines[at])) titles++;
  }
  const last = lines.findLastIndex((line, at) => at < start && isWritten(line));
  if (last >= 0 && SIZE_LINE.test(lines[last].text)) start = last;
  const above = lines.slice(0, start);
  if (!isUnderTitles(above)) return undefined;

  const rows = [lines[start]];
  let end = start + 1;
  for (; end < lines.length; end++) {
    const line = lines[end];
    if (line.text === '' || isRow(line)) rows.push(line);
    else if (isFence(line.text) || nameOn(line) || (isWritten(line) && isTitle(line.text))) break;
    else if (!isComment(line.text)) rows.push(line);
  }
  const below = lines.slice(end);
  // A size line above what this reader cannot read is no pattern.
  const isOnlySize = SIZE_LINE.test(rows[0].text) && isAlone(rows) && !isAlone(lines.slice(start));
  if (isOnlySize) return undefined;
  return above.some(isWritten) && endsProse(rows) ? undefined : { above, rows, below };
}

/** A last line such as "42", "..." or "xo" is more likely the end of a note than a pattern. */
function endsProse(rows: readonly Line[]): boolean {
  return /^([\d.]+|[ox#]{1,2}|[-_]+)$/i.test(rows[0].text) && isAlone(rows);
}

function isAlone(lines: readonly Line[]): boolean {
  return lines.every(({ text }, at) => at === 0 || text === '' || isFence(text));
}

/** Below a block may come more of its kind, or words. Both are left out, with a note. */
export function notesOnRest(
  source: Source,
  below: readonly Line[],
  isRow: (line: Line) => boolean,
): string[] {
  const written = below.filter(
    (line) => isRow(line) || (isWritten(line) && !RULE_OFF.test(line.text)),
  );
  const others = written.filter((line) => !isRow(line));
  const stray = others.find(({ text }) => !isTitle(text) && !SIZE_LINE.test(text));
  if (stray) throw source.error(stray, 0, `${quoted(stray.text)} is not part of a pattern`);
  if (written.length === 0) return [];
  const [{ start, text }] = written;
  if (others.length < written.length) return [secondPatternNote(source, start)];
  return [`${source.placeOf(start)}: ${quoted(text)} is below the cells, and is left out`];
}

export function secondPatternNote(source: Source, offset: number): string {
  return `${source.placeOf(offset)}: another pattern starts here, and only the first is read`;
}

/**
 * Reads the rows under a line such as `3 4` if that is their size, in either order. One number is
 * the side of a square, or counts pairs. Otherwise the line is a row like any other.
 */
export function readUnderSizeLine<Read extends Size>(
  rows: readonly Line[],
  read: (rows: readonly Line[]) => Read,
): Read {
  const [{ text }, ...others] = rows;
  const [, first, second] = SIZE_LINE.exec(text) ?? [];
  const [a, b] = [Number(first), Number(second ?? first)];
  const isRowOfBits = /^[01]+$/.test(text) && text.length === others[0]?.text.length;
  if (!(a > 1 || b > 1) || isRowOfBits) return read(rows);
  const isFilled = (line: Line): boolean => line.text !== '';
  const rest = others.slice(others.findIndex(isFilled), others.findLastIndex(isFilled) + 1);
  if (rest.length !== a && rest.length !== b) return read(rows);
  const found = read(rest);
  const { width, height } = found;
  const isCount = second === undefined && width === 2 && height === a;
  const fits = (width === a && height === b) || (width === b && height === a) || isCount;
  return fits ? found : read(rows);
}
