// An empty line inside a frame makes a recording look like one tall matrix with gaps.
import type { Block } from './blocks.js';

const MOST_STRAY_GAPS = 2;
/** Enough for two frames with their stray gaps, and to see whether more fit. */
export const BLOCKS_WEIGHED = 8;

/** The block below the first gap but for which these blocks would be frames of one height. */
export function belowStrayGap(blocks: readonly Block[]): Block | undefined {
  const filled = blocks.filter(({ rows }) => rows.length > 0);
  // Some programs put an empty line after every row.
  if (filled.every(({ rows }) => rows.length === 1)) return undefined;
  let total = 0;
  const ends = filled.map(({ rows }) => (total += rows.length));
  const isWhole = blocks.length < BLOCKS_WEIGHED;
  for (const height of ends) {
    const strays = ends.filter((end) => end % height !== 0);
    const frames = ends.length - strays.length;
    if (height < 2 || frames < 2 || frames !== Math.floor(total / height)) continue;
    if (strays.length === 0 || strays.length > MOST_STRAY_GAPS) continue;
    if (!isWhole || total % height === 0) return filled[ends.indexOf(strays[0]) + 1];
  }
  return undefined;
}
