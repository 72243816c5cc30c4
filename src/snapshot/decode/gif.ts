import type { ParsedGif, decompressFrame } from 'gifuct-js';
import { InputError } from '../../model/errors.js';
import { pack } from '../picture.js';
import type { Animation, Layer } from './layers.js';
import { decompress } from './lzw.js';

type Block = ParsedGif['frames'][number];
type ImageBlock = Parameters<typeof decompressFrame>[0];

const TRAILER = 0x3b;
const DISPOSALS = ['keep', 'keep', 'clear', 'restore'] as const;

export function isGif(bytes: Buffer): boolean {
  return bytes.toString('latin1', 0, 4) === 'GIF8';
}

export async function parseGif(bytes: Buffer): Promise<Animation> {
  // Some programs pad a file with zeros.
  if (bytes.findLast((byte) => byte !== 0) !== TRAILER) throw new InputError('it is cut short');
  const { parseGIF } = (await import('gifuct-js')).default;
  const gif = parseGIF(new Uint8Array(bytes).buffer);

  function decode({ image, gce }: ImageBlock): Uint32Array {
    const { width, height, lct } = image.descriptor;
    const colours = lct.exists ? (image as { lct?: ParsedGif['gct'] }).lct : gif.gct;
    if (!colours) throw new InputError('a frame has no colour table');
    const table = Uint32Array.from(colours, ([red, green, blue]) => pack(red, green, blue));
    if (gce?.extras.transparentColorGiven) table[gce.transparentColorIndex] = 0;
    const slots = decompress(image.data.blocks, image.data.minCodeSize, width * height);
    const patch = new Uint32Array(slots.length);
    storedRows(height, lct.interlaced).forEach((y, row) => {
      for (let x = 0; x < width; x++) patch[y * width + x] = table[slots[row * width + x]];
    });
    return patch;
  }

  const layers = [...imageBlocks(gif.frames)].map((block): Layer => {
    const { left: x, top: y, width, height } = block.image.descriptor;
    const control: Partial<ImageBlock['gce']> = block.gce ?? {};
    return {
      area: { x, y, width, height },
      seconds: (control.delay ?? 0) / 100,
      disposal: DISPOSALS[control.extras?.disposal ?? 0] ?? 'keep',
      blends: true,
      decode: () => decode(block),
    };
  });
  const repeats = gif.frames.some(
    (block) => 'application' in block && block.application.id === 'NETSCAPE2.0',
  );
  return { width: gif.lsd.width, height: gif.lsd.height, repeats, layers };
}

/** An image's rows in the order of the file. Interlacing takes every 8th first, then halves. */
function storedRows(height: number, isInterlaced: boolean): number[] {
  const rows = Array.from({ length: height }, (_, y) => y);
  const passOf = (y: number): number => [8, 4, 2, 1].findIndex((step) => y % step === 0);
  return isInterlaced ? rows.sort((a, b) => passOf(a) - passOf(b)) : rows;
}

/** Joins each image to its control block, from which other extensions may part it. */
function* imageBlocks(blocks: readonly Block[]): Generator<ImageBlock> {
  let pending = {};
  for (const block of blocks) {
    if ('image' in block) yield { ...pending, ...block };
    pending = 'image' in block ? {} : { ...pending, ...block };
  }
}
