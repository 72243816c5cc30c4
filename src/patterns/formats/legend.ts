// Which symbols of a text grid are dead, and which alive.
import { InputError } from '../../model/errors.js';
import { quoted } from '../../model/printable.js';
import type { ReadOptions } from '../choose.js';
import { isFence } from '../paste.js';

export const DEAD = '.-_·∙□◻☐○░';
/** Alone, any of these is alive. Which of ⬛ and ⬜ is ink depends on the screen, so both are here. */
const LIVE = 'OoXx*#@+•■◼●▓█⬛⬜';
/** Among dots, Golly takes all of these for live cells, however they are mixed. */
const CLASSIC = '.OoXx*';
const BETWEEN_CELLS = String.raw`\s,;\uFE0F`;
/** Under `--alive`, a line with more unknown symbols than this is words. */
const MAX_UNKNOWN_SYMBOLS = 2;

function anyBut(symbols: Iterable<string>, flags = 'u'): RegExp {
  const escaped = [...symbols].map((symbol) => `\\u{${symbol.codePointAt(0)!.toString(16)}}`);
  return new RegExp(`[^${escaped.join('')}${BETWEEN_CELLS}]`, flags);
}

/** The different symbols in these rows, in the order in which they first appear. */
export function symbolsIn(rows: readonly string[], seen: readonly string[] = []): string[] {
  const symbols = [...seen];
  let unseen = anyBut(symbols);
  for (const row of rows) {
    for (let match; (match = unseen.exec(row)); unseen = anyBut(symbols)) symbols.push(match[0]);
  }
  return symbols;
}

export class Legend {
  private readonly alive?: string[];
  private readonly dead: string;
  private readonly known: string;
  private unknown?: RegExp;

  constructor({ alive, readAs }: ReadOptions) {
    this.alive = alive === undefined ? undefined : symbolsIn([String(alive)]);
    // Bits are a matrix, unless a grid was asked for.
    const [zero, one] = readAs === 'plaintext' ? '01' : ['', ''];
    this.dead = DEAD + zero;
    this.known = this.dead + LIVE + one + (alive ?? '');
  }

  knows(symbol: string): boolean {
    return this.known.includes(symbol);
  }

  isRow(text: string): boolean {
    if (!/[^\s,;]/.test(text) || isFence(text)) return false;
    if (text.startsWith('!') && !this.known.includes('!')) return false;
    return text.startsWith('#') ? this.unknownIn(text) < 0 : this.strayIn(text) < 0;
  }

  /** The index of a symbol that keeps this text from being a row, or -1. */
  strayIn(text: string): number {
    const first = this.unknownIn(text);
    if (!this.alive || first < 0) return first;
    const others = new Set(text.match(anyBut(this.known, 'gu')));
    return others.size > MAX_UNKNOWN_SYMBOLS ? first : -1;
  }

  /** Of the symbols that a grid uses, those that are alive. */
  liveAmong(symbols: readonly string[]): readonly string[] {
    if (this.alive) return this.alive;
    const live = symbols.filter((symbol) => !this.dead.includes(symbol));
    const isClassic = symbols.includes('.') && symbols.every((symbol) => CLASSIC.includes(symbol));
    if (isClassic || (live.length <= 1 && symbols.length - live.length <= 1)) return live;
    const names = symbols.map(quoted).join(', ');
    throw new InputError(`the grid does not tell which of ${names} are alive`, {
      hint: `Name the live ones, as in --alive '${live.at(-1) ?? symbols.at(-1)}'.`,
    });
  }

  /** The state of each code point, in a grid that uses these symbols. */
  statesByCode(symbols: readonly string[]): Uint8Array {
    const codes = this.liveAmong(symbols).map((symbol) => symbol.codePointAt(0)!);
    const states = new Uint8Array(Math.max(0xff, ...codes) + 1);
    for (const code of codes) states[code] = 1;
    return states;
  }

  private unknownIn(text: string): number {
    return text.search((this.unknown ??= anyBut(this.known)));
  }
}
