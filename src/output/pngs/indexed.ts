// PNG files as palette indices, which is what the ordinary writers take.
import { unpack, type Bitmap, type Colour } from '../../codecs/decode/bitmap.js';
import { MAX_COLOURS, type Palette } from '../../model/colour.js';
import type { Task } from '../../model/task.js';
import type { PngFolder } from './folder.js';

const TRANSPARENT: Colour = 0;
/** The palette is known only after the last frame. Frames beyond this are decoded a second time. */
const MAX_KEPT_BYTES = 2 ** 27;

export interface IndexedPngs {
  readonly palette: Palette;
  /** Row by row. */
  readonly indices: (path: string) => Promise<Uint8Array>;
}

/** Numbers colours as they first appear. An index past the last that fits is meaningless. */
function indicesOf({ pixels }: Bitmap, seen: Map<Colour, number>): Uint8Array {
  const indices = new Uint8Array(pixels.length);
  let [colour, index] = [-1, 0];
  for (let i = 0; i < pixels.length && index < MAX_COLOURS; i++) {
    if (pixels[i] !== colour) {
      colour = pixels[i];
      index = seen.get(colour) ?? seen.size;
      if (index === seen.size) seen.set(colour, index);
    }
    indices[i] = index;
  }
  return indices;
}

/** Nothing, where the files have more colours than a palette. */
export async function indexPngs(pngs: PngFolder, task: Task): Promise<IndexedPngs | undefined> {
  const seen = new Map<Colour, number>();
  const kept = new Map<string, Uint8Array>();
  const read = async (path: string): Promise<Uint8Array> =>
    indicesOf(await pngs.bitmap(path), seen);
  for (const path of pngs.paths) {
    task.signal?.throwIfAborted();
    const indices = await read(path);
    if (seen.size > MAX_COLOURS) return undefined;
    if (kept.size * indices.length < MAX_KEPT_BYTES) kept.set(path, indices);
  }

  // Writers take entry 0 for what lies behind the other colours, and behind a PNG lies nothing.
  const found = [...seen.keys()];
  const hasAlpha = found.some((colour) => unpack(colour)[3] < 255);
  const colours = hasAlpha ? [...new Set([TRANSPARENT, ...found])] : found;
  if (colours.length > MAX_COLOURS) return undefined;
  const entries = Uint8Array.from(found, (colour) => colours.indexOf(colour));
  return {
    palette: colours.map(unpack),
    async indices(path) {
      const indices = kept.get(path) ?? (await read(path));
      return hasAlpha ? indices.map((index) => entries[index]) : indices;
    },
  };
}
