import { InputError } from '../../model/errors.js';
import { quoted } from '../../model/printable.js';
import { formatCount, MAX_TEXT_MATRIX_CELLS } from '../limits.js';
import { type Line, type Source } from '../source.js';

const ZERO = 48;
const SPACE = 32;
const NUMBER = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i;

export function valueOf(token: string): number | undefined {
  if (token === '0' || token === '1') return Number(token === '1');
  if (NUMBER.test(token)) return Number(token);
  return /^(true|false)$/i.test(token) ? Number(token.length === 4) : undefined;
}

export function unevenRow(source: Source, line: Line, length: number, first: number): InputError {
  return source.error(line, 0, `this row has ${length} values, but the first has ${first}`);
}

export function leftOut(): InputError {
  return new InputError('NumPy left cells out of this print', {
    hint: 'Save it with numpy.savetxt, or print it with threshold=sys.maxsize.',
  });
}

/** Gathers the values of a matrix from text, in reading order. */
export class TextValues {
  length = 0;
  /** Whether the text spelt out a dead cell. */
  hasZero = false;
  /** A byte a cell, until a value does not fit one. */
  private values: Uint8Array | Float64Array = new Uint8Array(1024);

  constructor(private readonly source: Source) {}

  at(index: number): number {
    return this.values[index];
  }

  /** Takes the token that starts at this index of the line. */
  add(token: string, line: Line, index: number): void {
    const value = valueOf(token);
    if (value === undefined) throw this.notANumber(token, line, index);
    if (value === 0) this.hasZero = true;
    this.push(value);
  }

  /**
   * The fast path: takes single digits from this index on, for as long as each has the separator
   * after it, and perhaps a space. Returns the index at which it stopped.
   */
  addDigits(text: string, index: number, separator: string): number {
    const code = separator.charCodeAt(0);
    while (index + 2 < text.length && text.charCodeAt(index + 1) === code) {
      const digit = text.charCodeAt(index) - ZERO;
      if (digit < 0 || digit > 9) break;
      this.hasZero ||= digit === 0;
      this.push(digit);
      index += text.charCodeAt(index + 2) === SPACE ? 3 : 2;
    }
    return index;
  }

  push(value: number): void {
    if (this.length === this.values.length) this.grow();
    if (value !== (value & 0xff) && this.values.BYTES_PER_ELEMENT === 1) {
      this.values = new Float64Array(this.values);
    }
    this.values[this.length++] = value;
  }

  checkRoom(cells: number): void {
    if (cells <= MAX_TEXT_MATRIX_CELLS) return;
    const limit = formatCount(MAX_TEXT_MATRIX_CELLS);
    throw new InputError(`a matrix in text may have at most ${limit} cells`);
  }

  private grow(): void {
    const { values, length } = this;
    this.checkRoom(length + 1);
    const room = Math.min(2 * length, MAX_TEXT_MATRIX_CELLS);
    this.values = values.BYTES_PER_ELEMENT === 1 ? new Uint8Array(room) : new Float64Array(room);
    this.values.set(values);
  }

  private notANumber(token: string, line: Line, index: number): InputError {
    if (token === '...') {
      const { message, hint } = leftOut();
      return this.source.error(line, index, message, hint);
    }
    return this.source.error(line, index, `${quoted(token)} is not a number`);
  }
}
