// Reads a video's cells from the means that ffmpeg takes of their middles, where those are clear.
import type { Bitmap } from '../../codecs/decode/bitmap.js';
import type { Strip } from '../../io/ffmpeg/middles.js';
import { colourMapper } from '../compare/by-colour.js';
import { SMALLEST_CELL } from '../compare/lossy.js';
import type { ImageFrame, ImageSequence } from '../sequence.js';
import type { Spacing } from './lattice.js';
import type { Reading } from './reading.js';
import { distance, nearer, shadeOf } from './shades.js';

/** The share of the tolerance within which a mean needs no look at the pixels. */
const CLEAR = 0.3;
const UNCLEAR = 2;

function stripOf({ origin, pitch, count }: Spacing, limit: number): Strip | undefined {
  const [start, end] = [Math.round(origin), Math.round(origin + pitch * count)];
  const fits = start >= 0 && end <= limit && end - start >= SMALLEST_CELL * count;
  return fits ? { start, length: end - start, count } : undefined;
}

function sidesReader({ shades, tolerance }: Reading): (means: Bitmap) => Uint8Array | undefined {
  const sidesOf = colourMapper((colour) => {
    const shade = shadeOf(colour);
    const side = nearer(shades, shade);
    return distance(shades[side], shade) <= CLEAR * tolerance ? side : UNCLEAR;
  });
  return ({ pixels }) => {
    const sides = new Uint8Array(sidesOf(pixels));
    return sides.includes(UNCLEAR) ? undefined : sides;
  };
}

/** Every frame, and its cells' sides where they are known without its pixels. */
export async function* framesWithSides(
  sequence: ImageSequence,
  reading: Reading,
): AsyncGenerator<ImageFrame & { readonly sides?: Uint8Array }, void> {
  const { video } = sequence;
  const x = video && stripOf(reading.lattice.x, video.size.width);
  const y = video && stripOf(reading.lattice.y, video.size.height);
  if (!x || !y) return yield* sequence.frames();
  const read = sidesReader(reading);
  for await (const { means, bitmap } of video.withPixels(video.middles({ x: [x], y: [y] }))) {
    yield { sides: read(means), bitmap };
  }
}
