import { InputError } from '../../model/errors.js';
import { pack, type Colour } from './bitmap.js';

/** No image holds this value, since invisible colours are all 0. */
const UNLISTED: Colour = 1;

/** Pixels as places in `colours`. Each row starts `stride` after the one above. */
export interface Indexed {
  readonly indices: Uint8Array;
  readonly stride: number;
  readonly colours: Uint32Array;
}

/** The colour of each of the 256 indices, from three bytes a colour and the first few alphas. */
export function paletteColours(rgb: Uint8Array, alphas?: Uint8Array): Uint32Array {
  const colours = new Uint32Array(256).fill(UNLISTED);
  for (let i = 0; 3 * i < rgb.length; i++) {
    colours[i] = pack(rgb[3 * i], rgb[3 * i + 1], rgb[3 * i + 2], alphas?.[i]);
  }
  return colours;
}

/** Viewers disagree on an index past the palette's end, so no colour would be a fair guess. */
export function notInPalette(): InputError {
  return new InputError('a pixel is not in its palette');
}

export function requireListed(pixels: Uint32Array): void {
  if (pixels.includes(UNLISTED)) throw notInPalette();
}

export function lookUp(indices: ArrayLike<number>, colours: Uint32Array): Uint32Array {
  const pixels = new Uint32Array(indices.length);
  for (let i = 0; i < pixels.length; i++) pixels[i] = colours[indices[i]];
  requireListed(pixels);
  return pixels;
}
