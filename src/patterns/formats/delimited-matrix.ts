import { quoted } from '../../model/printable.js';
import type { Claim } from '../choose.js';
import type { Matrix } from '../from-matrix.js';
import { type Line, type Source } from '../source.js';
import { findBlock, notesOnRest, readUnderSizeLine, type Block } from './block.js';
import { isComment, type TextReader } from './format.js';
import { claimsWithinNumbering, type Corner } from './numbering.js';
import { axesIn, tableClaims } from './table.js';
import { TextValues, unevenRow, valueOf } from './text-matrix.js';

/** What programs and spreadsheets write where a value is missing or wrong. */
const NO_VALUE = /^(-?(nan|inf)|n\/?a|null|none|#(N\/A|[A-Z/0]+[!?]))$/i;
/** So many rows are enough to find the separator. */
const SAMPLE_ROWS = 50;

export interface Sheet extends Matrix {
  readonly hasBlankCorner: boolean;
  readonly blanksAreCells: boolean;
  /** The first line with a blank among its cells, apart from a corner. */
  readonly gappedLine?: Line;
}

/** The fields of a line from its first value to its last, as a stretch of all the values. */
interface Row {
  readonly line: Line;
  readonly offset: number;
  readonly from: number;
  readonly to: number;
  readonly fields: number;
  readonly hasGap?: boolean;
}

function isRow(text: string): boolean {
  if (/^\d[\d\s,;]*$/.test(text.slice(0, 40))) return true;
  if (text.startsWith('!') || /^#(?![A-Z/0]+[!?]|N\/A)/.test(text)) return false;
  const fields = text
    .slice(0, 1000)
    .split(/[\s,;"|]+/, 100)
    .filter(Boolean);
  const values = fields.filter((field) => valueOf(field) !== undefined || NO_VALUE.test(field));
  // A row with one bad value must reach the reader, to be refused and not taken for a title.
  return values.length > fields.length / 2;
}

/** CSV, TSV and NumPy's `savetxt`: one row a line. */
export const delimitedMatrix: TextReader = {
  isRow,

  claims(source, lines) {
    const isRowLine = ({ text }: Line): boolean => isRow(text);
    const block = findBlock(lines, isRowLine);
    if (!block) return [];
    const { above, rows, below } = withBlankRowsAbove(source, firstOfStack(source, block));
    const sheet = readUnderSizeLine(rows, (some) => readSheet(source, some));
    const faulty = [above.at(-1), below[0]].find((line) => line && isFaultyRow(line.text, sheet));
    if (faulty) throw source.error(faulty, 0, `${quoted(faulty.text)} is not a row of numbers`);
    const notes = notesOnRest(source, below, isRowLine);
    const header = above.findLast(({ text }) => /[^\s,;]/.test(text));
    const titles = header ? source.untrimmed(header) : '';
    const hasIndex =
      /^("")?[,;\t]/.test(titles) &&
      titles.split(/[,;\t]/).filter((title) => /[^\s"]/.test(title)).length === sheet.width - 1;
    const corner: Corner = hasIndex ? 'titles' : sheet.hasBlankCorner ? 'table' : undefined;
    const claims = claimsWithinNumbering(sheet, corner, (table) =>
      tableClaims(table, axesIn(titles), { notes }),
    );
    return claims.map((claim) => withoutBlankPoints(claim, source, sheet));
  },
};

/** A blank may be a dead cell, but it is no coordinate. */
function withoutBlankPoints(claim: Claim, source: Source, { gappedLine }: Sheet): Claim {
  if (claim.format !== 'points' || !gappedLine) return claim;
  const read = (): never => {
    const hint = 'If the rows are cells and not points, give --read-as matrix.';
    throw source.error(gappedLine, 0, 'a value of this point is missing', hint);
  };
  return { ...claim, read };
}

/** A line next to the sheet that has words enough for a title, but is laid out as a row. */
function isFaultyRow(text: string, { width, blanksAreCells }: Sheet): boolean {
  if (isComment(text)) return false;
  const fields = text.split(/[,;\t]/).filter(Boolean);
  if (blanksAreCells && fields.length === 1) return /^[,;].*\d/.test(text);
  return fields.length === width && fields.some((field) => /^\s*[01]\s*$/.test(field));
}

function isEmpty(source: Source, line: Line): boolean {
  return line.text === '' && !source.untrimmed(line).includes('\t');
}

/** Empty lines are only gaps, unless they part matrices of one size, of two rows or more. */
function firstOfStack(source: Source, block: Block): Block {
  const { rows } = block;
  const heights = [0];
  for (const row of rows) {
    if (!isEmpty(source, row)) heights[heights.length - 1]++;
    else if (heights.at(-1)) heights.push(0);
  }
  const [height, ...others] = heights.filter(Boolean);
  if (height < 2 || others.length === 0 || others.some((other) => other !== height)) return block;
  return { ...block, rows: rows.slice(0, height), below: [...rows.slice(height), ...block.below] };
}

/** A sheet whose dead cells are blank may start with rows of nothing but separators. */
function withBlankRowsAbove(source: Source, { above, rows, below }: Block): Block {
  const start =
    above.findLastIndex((line) => /[^\s,;"]/.test(line.text) || isEmpty(source, line)) + 1;
  return { above: above.slice(0, start), rows: [...above.slice(start), ...rows], below };
}

function separatorOf(source: Source, lines: readonly Line[]): string | undefined {
  const sample = lines.slice(0, SAMPLE_ROWS);
  const has = (mark: RegExp): boolean =>
    sample.some(({ text }) => mark.test(text) && /\w/.test(text));
  if (has(/;/)) return ';';
  if (has(/[^\s,]\t/)) return '\t';
  if (has(/,/)) return ',';
  if (has(/\|/)) return '|';
  // With one value a row, all the tabs are around it.
  return !has(/../) && sample.some((line) => source.untrimmed(line).includes('\t'))
    ? '\t'
    : undefined;
}

/**
 * Reads one matrix from its lines. A blank is dead. In a sheet that writes its zeros, rows and outer
 * columns that are all blank are only gaps.
 */
export function readSheet(source: Source, lines: readonly Line[]): Sheet {
  const values = new TextValues(source);
  const separator = separatorOf(source, lines);
  const leastHeight = lines.filter(({ text }) => /\w/.test(text)).length;
  const all = lines
    .filter((line) => !isEmpty(source, line))
    .map((line, y) => {
      // The first row tells of too many cells long before the last is read.
      if (y === 1) values.checkRoom(values.length * leastHeight);
      return separator ? addSeparated(values, line, separator, source) : addSpaced(values, line);
    });
  const filled = all.filter(({ from, to }) => to > from);
  const blanksAreCells = separator !== undefined && separator !== '|' && !values.hasZero;
  const rows = blanksAreCells ? all : filled;
  if (!separator && isPrintedHeader(values, rows))
    rows[0] = { ...rows[0], from: 1, to: rows[1].to, fields: rows[1].to };

  const left = blanksAreCells
    ? 0
    : filled.reduce((least, { from }) => Math.min(least, from), Infinity);
  const needed = filled.reduce((most, { to }) => Math.max(most, to), 0);
  const right = blanksAreCells
    ? rows.reduce((most, { fields }) => Math.max(most, fields), 0)
    : needed;
  // Editors trim the tabs at the end of a line.
  if (!(blanksAreCells && separator === '\t') && filled.some(({ fields }) => fields < needed)) {
    const odd = filled.find(({ fields }) => fields !== filled[0].fields)!;
    throw unevenRow(source, odd.line, odd.fields - left, filled[0].fields - left);
  }
  values.checkRoom((right - left) * rows.length);
  return {
    width: right - left,
    height: rows.length,
    blanksAreCells,
    gappedLine: filled.find(
      ({ from, to, hasGap }, y) =>
        hasGap || to < needed || (from > left && (y > 0 || needed - left < 3)),
    )?.line,
    hasBlankCorner: rows[0]?.from === left + 1,
    get(x, y) {
      const { offset, from, to } = rows[y];
      return x + left >= from && x + left < to ? values.at(offset + x + left - from) : 0;
    },
  };
}

/** pandas prints its column numbers with nothing above the row numbers. */
function isPrintedHeader(values: TextValues, [header, next]: readonly Row[]): boolean {
  if (!next || next.to !== header.to + 1 || header.line.indent <= next.line.indent) return false;
  return Array.from({ length: header.to }).every((_, x) => values.at(x) === x);
}

/** A row of bare bits, such as 0110, has a cell for each digit. */
function addSpaced(values: TextValues, line: Line): Row {
  const { text } = line;
  const offset = values.length;
  if (/^[01]+$/.test(text)) {
    for (let index = 0; index < text.length; index++) values.add(text[index], line, index);
  } else if (/[^\s,;"]/.test(text)) {
    const tokens = /\S+/g;
    tokens.lastIndex = values.addDigits(text, 0, ' ');
    for (const match of text.matchAll(tokens)) values.add(withPoint(match[0]), line, match.index);
  }
  const fields = values.length - offset;
  return { line, offset, from: 0, to: fields, fields };
}

function addSeparated(values: TextValues, line: Line, separator: string, source: Source): Row {
  const text = separator === '\t' ? source.untrimmed(line) : line.text;
  const indent = separator === '\t' ? line.indent : 0;
  const offset = values.length;
  let start = values.addDigits(text, 0, separator);
  let [from, to, fields] = [0, values.length - offset, values.length - offset];
  let hasGap = false;
  for (let end; start <= text.length; start = end + 1, fields++) {
    end = text.indexOf(separator, start);
    if (end < 0) end = text.length;
    const padded = text.slice(start, end);
    const field = (padded.includes('"') ? padded.replaceAll('"', '') : padded).trim();
    if (field === '') continue;
    if (to === 0) from = to = fields;
    hasGap ||= to < fields;
    for (; to < fields; to++) values.push(0);
    values.add(withPoint(field), line, start + padded.indexOf(field[0]) - indent);
    to++;
  }
  return { line, offset, from, to, fields, hasGap };
}

/** Spreadsheets in many countries write 1,0 for 1.0. */
function withPoint(field: string): string {
  return field.length > 1 ? field.replace(',', '.') : field;
}
