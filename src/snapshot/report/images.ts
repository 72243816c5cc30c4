import { deflateSync } from 'node:zlib';
import { joinChunks } from '../../codecs/chunks.js';
import { encodePng } from '../../codecs/index.js';
import { uint32s } from '../../codecs/png.js';
import type { Palette } from '../../model/colour.js';
import { MARK } from '../compare/frame.js';
import type { Print } from '../footage.js';
import { bytesOf, type Picture } from '../picture.js';

const RGBA_8_BIT = Uint8Array.of(8, 6, 0, 0, 0);
const NO_FILTER = Uint8Array.of(0);

const INK = { background: 0, pattern: 1, gained: 2, lost: 3, stray: 4 } as const;
/** Blue, vermilion and amber stay apart for colour-blind readers. The page's key repeats them. */
const DIFFERENCE_PALETTE: Palette = [
  [255, 255, 255, 255],
  [213, 216, 222, 255],
  [0, 114, 178, 255],
  [213, 45, 20, 255],
  [240, 180, 0, 255],
];

export async function pngOf(print: Print): Promise<Uint8Array> {
  if (print.png) return print.png;
  const picture = await print.picture();
  const { width, height } = picture;
  const bytes = bytesOf(picture);
  const rows = Array.from({ length: height }, (_, y) => [
    NO_FILTER,
    bytes.subarray(4 * width * y, 4 * width * (y + 1)),
  ]);
  return joinChunks([
    { type: 'IHDR', data: Buffer.concat([uint32s(width, height), RGBA_8_BIT]) },
    { type: 'IDAT', data: deflateSync(Buffer.concat(rows.flat()), { level: 3 }) },
  ]);
}

/** The pixels that differ, in strong colours on a faded picture. */
export function differencePng({ width, height, pixels }: Picture, mask: Uint8Array): Uint8Array {
  const background = commonest(pixels);
  const indices = mask.map((mark, i) => {
    const isPattern = !isNear(pixels[i], background);
    if (mark === MARK.same) return isPattern ? INK.pattern : INK.background;
    if (mark === MARK.stray) return INK.stray;
    return isPattern ? INK.lost : INK.gained;
  });
  const [columnWidths, rowHeights] = [width, height].map((n) => new Uint16Array(n).fill(1));
  const bands = [{ columnWidths, rowHeights, indices }];
  return encodePng({ width, height, palette: DIFFERENCE_PALETTE, bands });
}

/** Allows for the noise of a video. */
function isNear(a: number, b: number): boolean {
  for (let shift = 0; shift < 32 && a !== b; shift += 8) {
    if (Math.abs(((a >>> shift) & 255) - ((b >>> shift) & 255)) > 16) return false;
  }
  return true;
}

/** Judged from a sample, whose stride is a prime so that it follows no grid line. */
function commonest(pixels: Uint32Array): number {
  const counts = new Map<number, number>();
  for (let i = 0; i < pixels.length; i += 61)
    counts.set(pixels[i], (counts.get(pixels[i]) ?? 0) + 1);
  return [...counts].reduce((best, entry) => (entry[1] > best[1] ? entry : best))[0];
}
