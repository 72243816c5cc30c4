import { InputError } from '../model/errors.js';
import type { MapRule } from '../model/rule.js';
import { mapRule } from './life-like.js';
import { BITS, HEXAGONAL, MOORE, tabulate, VON_NEUMANN } from './neighbourhood.js';

const NEIGHBOURHOOD_BY_LENGTH: Record<number, number> = {
  86: MOORE,
  22: HEXAGONAL,
  6: VON_NEUMANN,
};

/** `MAP`, then one bit for each arrangement of the neighbourhood in base 64, then perhaps states. */
export function parseMap(text: string): MapRule | undefined {
  const match = /^MAP([a-z\d+/]{86}|[a-z\d+/]{22}|[a-z\d+/]{6})(?:==)?(?:\/(\d+))?$/i.exec(text);
  if (!match) return undefined;
  const [, digits, states = '2'] = match;
  const bits = Buffer.from(digits, 'base64');
  const lives = tabulate((index) => {
    const place = gatherBits(index, NEIGHBOURHOOD_BY_LENGTH[digits.length]);
    return ((bits[place >> 3] << (place & 7)) & 0x80) !== 0;
  });
  return mapRule(`MAP${digits}${states === '2' ? '' : `/${states}`}`, Number(states), lives);
}

/** Wolfram's elementary rules. Each generation adds a row below, and live cells never die. */
export function parseWolfram(text: string): MapRule | undefined {
  if (!/^W\d+$/i.test(text)) return undefined;
  const number = Number(text.slice(1));
  if (number > 254 || number % 2 === 1) {
    throw new InputError('only the even Wolfram numbers from 0 to 254 are supported');
  }
  const lives = tabulate((index) => (index & BITS.C) !== 0 || ((number >> (index >> 6)) & 1) === 1);
  return mapRule(`W${number}`, 2, lives);
}

/** The bits of `value` that `mask` selects, packed together. */
function gatherBits(value: number, mask: number): number {
  let gathered = 0;
  for (let bit: number = BITS.NW; bit > 0; bit >>= 1) {
    if (mask & bit) gathered = 2 * gathered + Number((value & bit) !== 0);
  }
  return gathered;
}
