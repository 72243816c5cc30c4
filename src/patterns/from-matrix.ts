import { InputError } from '../model/errors.js';
import type { LoadedPattern } from './loaded-pattern.js';
import { RunListBuilder } from './run-list.js';

/** A pattern that is its own grid. Each value is a state, and `rows[y][x]` is the cell (x, y). */
export function patternFromMatrix(rows: readonly ArrayLike<number>[]): LoadedPattern {
  const width = rows[0]?.length;
  if (!width) throw new InputError('a matrix needs at least one row and one column');
  const builder = new RunListBuilder();
  const states = new Uint8Array(width);
  let oddValue: number | undefined;
  for (const [y, row] of rows.entries()) {
    if (row.length !== width) {
      throw new InputError(`row ${y + 1} has ${row.length} values, but the first has ${width}`);
    }
    for (let x = 0; x < width; x++) {
      const value = row[x];
      states[x] = value;
      if (states[x] === value) continue;
      if (!Number.isFinite(value)) {
        throw new InputError(`the value in row ${y + 1}, column ${x + 1} is not a finite number`);
      }
      oddValue ??= value;
      states[x] = 1;
    }
    builder.addRow(0, y, states);
  }
  const board = { width, height: rows.length };
  const cells = builder.finish();
  return { name: 'matrix', format: 'matrix', cells, generation: 0, board, oddValue };
}
