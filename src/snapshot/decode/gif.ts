import type { ParsedGif, decompressFrame } from 'gifuct-js';
import { InputError } from '../../model/errors.js';
import { pack } from '../picture.js';
import type { Animation, Layer } from './layers.js';

type Block = ParsedGif['frames'][number];
type ImageBlock = Parameters<typeof decompressFrame>[0];

const TRAILER = 0x3b;
const MAX_CODE_SIZE = 8;
const DISPOSALS = ['keep', 'keep', 'clear', 'restore'] as const;

export function isGif(bytes: Buffer): boolean {
  return bytes.toString('latin1', 0, 4) === 'GIF8';
}

export async function parseGif(bytes: Buffer): Promise<Animation> {
  if (bytes.at(-1) !== TRAILER) throw new InputError('it is cut short');
  const { parseGIF, decompressFrame } = (await import('gifuct-js')).default;
  const gif = parseGIF(new Uint8Array(bytes).buffer);

  function decode(block: ImageBlock): Uint32Array {
    if (block.image.data.minCodeSize > MAX_CODE_SIZE) throw new InputError('a frame is damaged');
    const { pixels, colorTable, transparentIndex } = decompressFrame(block, gif.gct, false);
    const table = Uint32Array.from(colorTable, ([red, green, blue], index) =>
      index === transparentIndex ? 0 : pack(red, green, blue),
    );
    const patch = new Uint32Array(pixels.length);
    for (let i = 0; i < patch.length; i++) patch[i] = table[pixels[i]];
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

/** Joins each image to its control block, from which other extensions may part it. */
function* imageBlocks(blocks: readonly Block[]): Generator<ImageBlock> {
  let pending = {};
  for (const block of blocks) {
    if ('image' in block) yield { ...pending, ...block };
    pending = 'image' in block ? {} : { ...pending, ...block };
  }
}
