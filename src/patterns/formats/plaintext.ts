import { RunListBuilder } from '../run-list.js';
import { quoted, type Line, type Source } from '../source.js';
import { isComment, nameIn, type PatternFormat } from './format.js';

const ROW = /^[.ox* ]+$/i;
const DBLIFE = "this is David Bell's dblife format, which is not supported";
const DBLIFE_HINT = 'Open it in Golly, and save it as RLE.';

export function isPictureRow(text: string): boolean {
  return ROW.test(text);
}

/** Adds a row of `.` and `O`. A space is a dead cell only in a picture that has no dots. */
export function addPictureRow(
  builder: RunListBuilder,
  source: Source,
  line: Line,
  { x, y, dead = '.' }: { x: number; y: number; dead?: '.' | ' ' },
): void {
  const { text } = line;
  const stray = text.search(dead === '.' ? /[^.ox*]/i : /[^ ox*]/i);
  if (stray >= 0) {
    if (/[\d@]/.test(text[stray]) && isDblifeRow(text)) {
      throw source.error(line, stray, DBLIFE, DBLIFE_HINT);
    }
    throw source.error(line, stray, `${quoted(text[stray])} is neither a dead nor a live cell`);
  }
  for (let start = 0; start < text.length; start++) {
    if (text[start] === dead) continue;
    const gap = text.indexOf(dead, start);
    const end = gap < 0 ? text.length : gap;
    builder.add(x + start, y, end - start, 1);
    start = end;
  }
}

export const plaintext: PatternFormat = {
  name: 'plaintext',
  opensWith: isPictureRow,

  read(source, first, above) {
    const margin = marginOfSpaces(source, first);
    const dead = margin === undefined ? '.' : ' ';
    // Empty lines between the comments and the first row are dead rows, as in Golly.
    const lastText = above.findLastIndex(({ text }) => text !== '');
    let y = above[lastText]?.text.startsWith('!') ? above.length - lastText - 1 : 0;
    const builder = new RunListBuilder();
    for (const line of source.lines(first.start)) {
      if (isComment(line.text)) continue;
      const x = line.indent - (margin ?? line.indent);
      addPictureRow(builder, source, line, { x, y: y++, dead });
    }
    return { name: nameIn(above), cells: builder.finish() };
  },
};

/** The indentation that all rows share. Undefined if dots stand for the dead cells. */
function marginOfSpaces(source: Source, first: Line): number | undefined {
  let margin = first.indent;
  for (const { text, indent } of source.lines(first.start)) {
    if (text === '' || isComment(text)) continue;
    if (text.includes('.')) return undefined;
    margin = Math.min(margin, indent);
  }
  return margin;
}

/** It looks like plaintext, but has repeat counts and cursor commands such as `19k47h@!`. */
export const dblife: PatternFormat = {
  name: 'dblife',
  opensWith: isDblifeRow,
  read(source, first) {
    throw source.error(first, 0, DBLIFE, DBLIFE_HINT);
  },
};

function isDblifeRow(text: string): boolean {
  if (/^[\dhjkl ]*@!?$/.test(text)) return true;
  return /^[\d.O*]+$/i.test(text) && /\d/.test(text) && /[O*]|\.\./i.test(text);
}
