import type { BandPair } from '../changes.js';
import type { Image } from './blocks.js';
import type { ColourTable } from './colour-table.js';
import { RunCompressor } from './lzw.js';
import { createRunCutter, STRATEGIES, type Strategy } from './runs.js';

/** The strategies compete again after this many bytes or frames, whichever comes first. */
const CONTEST_FRAMES = Number(process.env.CF ?? 12);
/** Below this many bytes a frame is cheap enough for a contest of its own. */
const SMALL_IMAGE_BYTES = Number(process.env.SM ?? 2048);

function firstUnusedSlot(pairs: readonly BandPair[]): number | undefined {
  const isUsed = new Uint8Array(256);
  for (const { indices } of pairs) for (let i = 0; i < indices.length; i++) isUsed[indices[i]] = 1;
  const slot = isUsed.indexOf(0);
  return slot < 0 ? undefined : slot;
}

/** Gives a function that compresses the changed part of each frame, by the best strategy. */
export function createImageCompressor(
  table: ColourTable,
): (pairs: readonly BandPair[], isFirst: boolean) => Image {
  const compressor = new RunCompressor();
  const cut = createRunCutter();
  let champion: Strategy = 'redraw';
  let framesToContest = 0;

  function compress(pairs: readonly BandPair[], strategy: Strategy, spare = 0): Image {
    const transparent = strategy === 'redraw' ? table.clearSlot : spare;
    return { ...compressor.compress(cut(pairs, strategy, spare)), transparent };
  }

  return (pairs, isFirst) => {
    const spare = table.clearSlot ?? firstUnusedSlot(pairs);
    if (isFirst || spare === undefined) return compress(pairs, 'redraw');
    let best = compress(pairs, champion, spare);
    if (--framesToContest < 0 || best.bytes.length < SMALL_IMAGE_BYTES) {
      framesToContest = CONTEST_FRAMES;
      for (const strategy of STRATEGIES.filter((other) => other !== champion)) {
        const image = compress(pairs, strategy, spare);
        if (image.bytes.length < best.bytes.length) [best, champion] = [image, strategy];
      }
    }
    table.reserve(best.transparent ?? 0);
    return best;
  };
}
