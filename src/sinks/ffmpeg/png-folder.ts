import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isDark, PNG_SIGNATURE } from '../../codecs/index.js';
import { InputError } from '../../model/errors.js';
import type { Size } from '../../model/rect.js';
import { checkSize, type Format } from '../formats.js';
import { reading } from '../target.js';

const WIDTH_OFFSET = 16;
const HEIGHT_OFFSET = 20;
const COLOUR_TYPE_OFFSET = 25;
const HAS_ALPHA = 4;
const END_CHUNK = Buffer.from('0000000049454e44ae426082', 'hex');

export interface PngFolder extends Size {
  readonly frames: number;
  /** Whether the first frame has dark ink and transparency, which black would hide. */
  readonly needsWhite: boolean;
  /** Each file's bytes, in numeric order. */
  readonly files: () => AsyncGenerator<Uint8Array, void>;
}

/** Bytes after the picture are cut off, since they would spoil the next one in a stream. */
async function readPng(path: string): Promise<Size & { bytes: Buffer }> {
  const file = await reading(path, readFile(path));
  const end = file.lastIndexOf(END_CHUNK);
  if (end < HEIGHT_OFFSET || !file.subarray(0, PNG_SIGNATURE.length).equals(PNG_SIGNATURE)) {
    throw new InputError(`${path} is not a whole PNG file`);
  }
  const [width, height] = [file.readUInt32BE(WIDTH_OFFSET), file.readUInt32BE(HEIGHT_OFFSET)];
  return { width, height, bytes: file.subarray(0, end + END_CHUNK.length) };
}

async function hasDarkInkAndAlpha(png: Buffer): Promise<boolean> {
  if (!(png[COLOUR_TYPE_OFFSET] & HAS_ALPHA) && !png.includes('tRNS')) return false;
  const { data } = (await import('pngjs')).default.PNG.sync.read(png);
  for (let at = 0; at < data.length; at += 4) {
    if (data[at + 3] > 0) return isDark([data[at], data[at + 1], data[at + 2], 255]);
  }
  return false;
}

/** The PNG files of a folder, which have to be of one size. Hidden files are passed over. */
export async function openPngFolder(folder: string, format: Format): Promise<PngFolder> {
  const paths = (await reading(folder, readdir(folder)))
    .filter((name) => /^[^.].*\.png$/is.test(name))
    .sort(new Intl.Collator('en', { numeric: true }).compare)
    .map((name) => join(folder, name));
  if (paths.length === 0) throw new InputError(`${folder} holds no PNG files`);
  const { width, height, bytes } = await readPng(paths[0]);
  checkSize(format, { width, height });
  const needsWhite = await reading(paths[0], hasDarkInkAndAlpha(bytes));

  async function* files(): AsyncGenerator<Uint8Array, void> {
    for (const path of paths) {
      const png = await readPng(path);
      if (png.width !== width || png.height !== height) {
        const sizes = `${png.width}x${png.height}, but ${paths[0]} is ${width}x${height}`;
        throw new InputError(`${path} is ${sizes}`, { hint: 'Make all frames the same size.' });
      }
      yield png.bytes;
    }
  }

  return { width, height, frames: paths.length, needsWhite, files };
}
