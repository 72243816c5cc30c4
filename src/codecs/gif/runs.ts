import type { BandPair } from '../changes.js';

/** A picture as runs of one colour. Each row of runs stands for one or more equal lines. */
export interface Runs {
  /** A length in pixels, shifted left by 8 bits, plus a colour. */
  readonly runs: Int32Array;
  /** Where each row's runs end. */
  readonly rowEnds: number[];
  readonly rowHeights: number[];
  /** The bitwise or of every colour. */
  readonly colourBits: number;
}

/**
 * A pixel that has not changed may be drawn again or left transparent, and no one choice compresses
 * best everywhere: `redraw` them all, `skip` them all, or take whichever gives the `longest` run.
 */
export const STRATEGIES = ['longest', 'skip', 'redraw'] as const;
export type Strategy = (typeof STRATEGIES)[number];

/** Writes one row's runs from `count` on, and gives the new count. */
function addRow(
  { columnWidths, indices, before }: BandPair,
  start: number,
  strategy: Strategy,
  transparent: number,
  runs: Int32Array,
  count: number,
): number {
  const end = start + columnWidths.length;
  const maySkip = strategy !== 'redraw';
  const mustSkip = strategy === 'skip';
  for (let at = start; at < end;) {
    const colour = indices[at];
    let skipped = at;
    if (maySkip) while (skipped < end && indices[skipped] === before[skipped]) skipped++;
    let drawn = at;
    while (drawn < end && indices[drawn] === colour && !(mustSkip && before[drawn] === colour)) {
      drawn++;
    }
    let length = 0;
    for (const stop = Math.max(skipped, drawn); at < stop; at++) length += columnWidths[at - start];
    runs[count++] = (length << 8) | (skipped >= drawn ? transparent : colour);
  }
  return count;
}

/** Gives a function that cuts pictures into runs. Each result is valid until the next. */
export function createRunCutter(): (
  pairs: readonly BandPair[],
  strategy: Strategy,
  transparent: number,
) => Runs {
  let runs = new Int32Array(0);
  return (pairs, strategy, transparent) => {
    const most = pairs.reduce((sum, { indices }) => sum + indices.length, 0);
    if (runs.length < most) runs = new Int32Array(2 * most);
    const rowEnds: number[] = [];
    const rowHeights: number[] = [];
    let count = 0;
    for (const pair of pairs) {
      pair.rowHeights.forEach((height, row) => {
        count = addRow(pair, row * pair.columnWidths.length, strategy, transparent, runs, count);
        rowEnds.push(count);
        rowHeights.push(height);
      });
    }
    let colourBits = 0;
    for (let i = 0; i < count; i++) colourBits |= runs[i] & 0xff;
    return { runs, rowEnds, rowHeights, colourBits };
  };
}
