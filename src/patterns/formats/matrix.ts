import { InputError } from '../../model/errors.js';
import { patternFromMatrix } from '../from-matrix.js';
import { formatCount, MAX_TEXT_MATRIX_CELLS } from '../limits.js';
import { quoted, type Line, type Source } from '../source.js';
import { isComment, type PatternFormat, type Reading } from './format.js';

const NUMBER = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i;
const OPENING = /^(\w+\s*=\s*)?([\w.]+\()?\[[\s[]*([-+.\d"\]]|true|false|nan|$)/i;

/** Stands for the gap that pandas leaves before its column numbers, and counts up to them. */
const EMPTY_CORNER = -1;
/** So many values in a row that count up are taken for a numbering, not for states. */
const SURE_NUMBERING = 8;

/** Nested lists, as NumPy prints them and as JSON holds them. */
export const bracketedMatrix: PatternFormat = {
  name: 'matrix',
  opensWith: (text) => OPENING.test(text),

  read(source, first) {
    const table = new Table(source);
    let row: number[] = [];
    let depth = 0;
    let isClosed = false;
    for (const line of source.lines(first.start)) {
      if (isComment(line.text)) continue;
      if (isClosed && /\[|^[\d\]]/.test(line.text)) {
        throw source.error(line, 0, 'more follows the end of the matrix');
      }
      const tokens = /[[\];]|[^\s,[\];]+/g;
      tokens.lastIndex = line.start === first.start ? line.text.indexOf('[') : 0;
      for (let match; !isClosed && (match = tokens.exec(line.text));) {
        const [token] = match;
        if (token === '[') {
          if (++depth > 2 || row.length > 0) {
            throw source.error(line, match.index, 'a matrix must have two dimensions');
          }
        } else if (token === ']' || (token === ';' && depth === 1)) {
          if (row.length > 0 || depth === 2) table.add(row, line);
          row = [];
          isClosed = token === ']' && --depth === 0;
        } else if (token !== ';') {
          row.push(table.value(token, line, match.index));
        }
      }
      if (isClosed && /[[\]]/.test(line.text.slice(tokens.lastIndex))) {
        throw source.error(line, tokens.lastIndex, 'more follows the end of the matrix');
      }
    }
    if (!isClosed) throw source.error(first, 0, 'this "[" is never closed');
    return readingOf(table.rows);
  },
};

/** CSV, TSV and NumPy's `savetxt`: one row a line. */
export const delimitedMatrix: PatternFormat = {
  name: 'matrix',
  opensWith(text) {
    const fields = text.split(/[\s,;"]+/, 100).filter(Boolean);
    const values = fields.filter((field) => valueOf(field) !== undefined);
    // A row with one bad value must reach the reader, to be refused and not taken for a title.
    return values.length > fields.length / 2;
  },

  read(source, first) {
    const table = new Table(source);
    const separator = /;/.exec(first.text)?.[0] ?? /[\t,]/.exec(first.text)?.[0];
    for (const line of source.lines(first.start)) {
      if (isComment(line.text) || /^[\s,;"]*$/.test(line.text)) continue;
      const fields = splitFields(line.text, separator);
      if (table.rows.length === 0 && fields[0] === '' && fields[1] === '0')
        fields[0] = `${EMPTY_CORNER}`;
      let index = 0;
      const row = fields.map((field) => {
        const start = line.text.indexOf(field, index);
        index = start + field.length;
        return table.value(field.replace(',', '.'), line, Math.max(start, 0));
      });
      table.add(row, line);
    }
    if (isListOfPoints(table.rows)) {
      throw new InputError('two columns of numbers may be a matrix or a list of coordinates', {
        hint: 'Put "#Life 1.06" above coordinates, or write a matrix in brackets.',
      });
    }
    return readingOf(withoutNumbering(table.rows));
  },
};

class Table {
  readonly rows: number[][] = [];
  private cellCount = 0;

  constructor(private readonly source: Source) {}

  value(token: string, line: Line, index: number): number {
    if (++this.cellCount > MAX_TEXT_MATRIX_CELLS) {
      const limit = formatCount(MAX_TEXT_MATRIX_CELLS);
      throw new InputError(`a matrix in text may have at most ${limit} cells`);
    }
    const value = valueOf(token);
    if (value !== undefined) return value;
    if (token === '...') {
      const hint = 'Save it with numpy.savetxt, or print it with threshold=sys.maxsize.';
      throw this.source.error(line, index, 'NumPy left cells out of this print', hint);
    }
    const cause = token ? `${quoted(token)} is not a number` : 'a value is missing';
    throw this.source.error(line, index, cause);
  }

  add(row: number[], line: Line): void {
    const width = this.rows[0]?.length ?? row.length;
    if (row.length !== width) {
      const cause = `this row has ${row.length} values, but the first has ${width}`;
      throw this.source.error(line, 0, cause);
    }
    this.rows.push(row);
  }
}

function readingOf(rows: readonly number[][]): Reading {
  return { ...patternFromMatrix(rows), name: undefined };
}

function valueOf(token: string): number | undefined {
  if (token === '0' || token === '1') return Number(token === '1');
  if (NUMBER.test(token)) return Number(token);
  return /^(true|false)$/i.test(token) ? Number(token.length === 4) : undefined;
}

/** A row of bare bits, such as 0110, has a cell for each digit. */
function splitFields(text: string, separator: string | undefined): string[] {
  const most = MAX_TEXT_MATRIX_CELLS + 1;
  if (!separator) return text.split(/^[01]+$/.test(text) ? '' : /\s+/, most);
  const fields = text.split(separator, most).map((field) => field.replaceAll('"', '').trim());
  while (fields.at(-1) === '') fields.pop();
  return fields;
}

function liveValues(rows: readonly number[][], fromRow = 0, fromColumn = 0): Set<number> {
  const values = new Set<number>();
  for (const row of rows.slice(fromRow)) {
    for (let x = fromColumn; x < row.length; x++) if (row[x] !== 0) values.add(row[x]);
  }
  return values;
}

function isListOfPoints(rows: readonly number[][]): boolean {
  if (rows.length < 3 || rows[0].length !== 2 || liveValues(rows).size < 2) return false;
  return new Set(rows.map(String)).size === rows.length;
}

/** Drops the row and column numbers that pandas and spreadsheets put around on-off values. */
function withoutNumbering(rows: number[][]): number[][] {
  const countsUp = (values: readonly number[]): boolean =>
    values.length >= 3 && values[0] <= 1 && values.every((value, at) => value === values[0] + at);
  const top = Number(rows.length > 1 && countsUp(rows[0]));
  const left = Number(rows[0].length > 1 && countsUp(rows.map((row) => row[0])));
  if (top + left === 0) return rows;
  const hasEmptyCorner = top + left === 2 && rows[0][0] === EMPTY_CORNER;
  if (!hasEmptyCorner && liveValues(rows, top, left).size !== 1) return rows;
  if (!hasEmptyCorner && (top ? rows[0] : rows).length < SURE_NUMBERING) {
    throw new InputError(`the first ${top ? 'row' : 'column'} may be a numbering, or cells`, {
      hint: 'Delete a numbering, or write the matrix in brackets.',
    });
  }
  return rows.slice(top).map((row) => row.slice(left));
}
