// The row and column numbers that pandas, R and spreadsheets put around a table.
import type { Claim } from '../choose.js';
import type { Matrix } from '../from-matrix.js';
import { isOnOff } from './table.js';

/** So many values that count up are a numbering: the first around any values, the second around bits. */
const SURE_LENGTH = 8;
export const SURE_LENGTH_AROUND_BITS = 5;

/** Where the cell above the row numbers was left blank: in the table, or in a line of titles. */
export type Corner = 'table' | 'titles' | undefined;

function countsUp(length: number, valueAt: (index: number) => number): boolean {
  for (let at = 1; at < length; at++) if (valueAt(at) !== valueAt(0) + at) return false;
  return length > 0 && (valueAt(0) === 0 || (valueAt(0) === 1 && length > 1));
}

export function inset(table: Matrix, left: number, top: number): Matrix {
  const { width, height } = table;
  return { width: width - left, height: height - top, get: (x, y) => table.get(x + left, y + top) };
}

/** The claims on a table that may be numbered, given those that `claimsOn` makes for a bare one. */
export function claimsWithinNumbering(
  table: Matrix,
  corner: Corner,
  claimsOn: (table: Matrix) => Claim[],
): Claim[] {
  const { width, height } = table;
  const across = (from: number): boolean => countsUp(width - from, (x) => table.get(x + from, 0));
  const down = (from: number): boolean => countsUp(height - from, (y) => table.get(0, y + from));
  if (corner === 'titles' && width > 1 && down(0)) return claimsOn(inset(table, 1, 0));
  if (corner === 'table' && height > 1 && across(1) && (down(1) || width > 3)) {
    return claimsOn(inset(table, 1, 1));
  }

  const top = Number(height > 1 && width > 2 && across(0));
  const left = Number(height > 2 && width > 2 && down(0));
  if (top + left === 0) return claimsOn(table);
  const inner = inset(table, left, top);
  const holdsBits = isOnOff(inner);
  // Of three columns, the first may count up because the points lie in a line.
  const length = Math.max(top * width, width > 3 ? left * height : 0);
  if (length >= (holdsBits ? SURE_LENGTH_AROUND_BITS : SURE_LENGTH)) return claimsOn(inner);
  const description = `a numbering in the first ${top ? 'row' : 'column'}, and then cells`;
  return [
    ...claimsOn(table).map((claim) => ({
      ...claim,
      winsByStates: claim.winsByStates && !holdsBits,
    })),
    { ...claimsOn(inner)[0], fit: 'plausible', description },
  ];
}
