import type { BandPair } from '../changes.js';
import type { Image } from './blocks.js';
import type { ColourTable } from './colour-table.js';
import { RunCompressor } from './lzw.js';
import { RunCutter, STRATEGIES, type Strategy } from './runs.js';

/** The most frames that a strategy keeps without a new contest. */
const LONGEST_REIGN = 16;
/** An image under this size is cheap enough for a contest in every frame. */
const SMALL_IMAGE_BYTES = 2048;

/** All that one image depends on, as data that can be sent to another thread. */
export interface ImageOrder {
  readonly pairs: readonly BandPair[];
  readonly strategy: Strategy;
  readonly clearSlot?: number;
}

/** Someone who may take an order, and then gives a way to ask whether it is done. */
export interface Assistant {
  offer(order: ImageOrder): (() => Image | undefined) | undefined;
}

/** Gives the image if it is ready, and makes it on the spot for a caller who insists. */
export type FutureImage = (insist: boolean) => Image | undefined;

function firstUnusedSlot(pairs: readonly BandPair[]): number | undefined {
  const isUsed = new Uint8Array(256);
  for (const { indices } of pairs) for (let i = 0; i < indices.length; i++) isUsed[indices[i]] = 1;
  const slot = isUsed.indexOf(0);
  return slot < 0 ? undefined : slot;
}

export function createImageCompressor(): (order: ImageOrder) => Image {
  const compressor = new RunCompressor();
  const cutter = new RunCutter();
  return ({ pairs, strategy, clearSlot }) => {
    const transparent = clearSlot ?? (strategy === 'redraw' ? undefined : firstUnusedSlot(pairs));
    const runs = cutter.cut(
      pairs,
      transparent === undefined ? 'redraw' : strategy,
      transparent ?? 0,
    );
    return { ...compressor.compress(runs), transparent };
  };
}

/**
 * Gives a function that compresses the changed part of each frame. The strategies compete on some
 * frames, and the winner serves for twice as many each time that it wins again.
 */
export function createImageMaker({
  clearSlot,
}: ColourTable): (pairs: BandPair[], isFirst: boolean, assistant?: Assistant) => FutureImage {
  const compress = createImageCompressor();
  let champion: Strategy = 'redraw';
  let reign = 0;
  let framesToContest = 0;

  function contest(pairs: BandPair[]): Image {
    const images = STRATEGIES.map((strategy) => compress({ pairs, strategy, clearSlot }));
    const sizes = images.map(({ bytes }) => bytes.length);
    const winner = sizes.indexOf(Math.min(...sizes));
    const isSettled = STRATEGIES[winner] === champion;
    reign = isSettled ? Math.min(2 * reign || 1, LONGEST_REIGN) : reign >> 1;
    framesToContest = sizes[winner] < SMALL_IMAGE_BYTES ? 0 : reign;
    champion = STRATEGIES[winner];
    return images[winner];
  }

  const ready =
    (image: Image): FutureImage =>
    () =>
      image;

  return (pairs, isFirst, assistant) => {
    if (isFirst) return ready(compress({ pairs, strategy: 'redraw', clearSlot }));
    if (framesToContest-- === 0) return ready(contest(pairs));
    const order = { pairs, strategy: champion, clearSlot };
    const poll = assistant?.offer(order);
    if (!poll) return ready(compress(order));
    return (insist) => poll() ?? (insist ? compress(order) : undefined);
  };
}
