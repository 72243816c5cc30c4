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
    const rows = [...source.lines(first.start)].filter(({ text }) => !isComment(text));
    const dead = rows.some(({ text }) => text.includes('.')) ? '.' : ' ';
    const margin = rows.reduce(
      (least, { text, indent }) => (text ? Math.min(least, indent) : least),
      Infinity,
    );
    // Empty lines between the comments and the first row are dead rows, as in Golly.
    const lastText = above.findLastIndex(({ text }) => text !== '');
    const top = above[lastText]?.text.startsWith('!') ? above.length - lastText - 1 : 0;
    const builder = new RunListBuilder();
    rows.forEach((row, index) => {
      const x = dead === ' ' ? row.indent - margin : 0;
      addPictureRow(builder, source, row, { x, y: top + index, dead });
    });
    return { name: nameIn(above), cells: builder.finish() };
  },
};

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
