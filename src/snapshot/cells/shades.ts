// Measures the colour at the middle of each cell, and sorts those shades into two.
import type { Bitmap, Colour } from '../../codecs/decode/bitmap.js';
import { SHAPED_PITCH, type Lattice, type Spacing } from './lattice.js';

/** Luma, two chromas and alpha. Shades lie end to end in one array. */
export const CHANNELS = 4;
/** Video keeps colour at half the resolution of brightness, so it bleeds between small cells. */
const CHROMA_WEIGHT = 0.3;
/** How far from its middle a cell is measured, in cells. A small disc still covers that square. */
const CORE = 0.18;
/** How far from its middle a large cell must still be of one colour. */
const REACH = 0.27;

export type Shades = Float32Array;

function addShade(shades: Shades, at: number, colour: Colour, weight: number): void {
  const alpha = colour >>> 24;
  const red = colour & 255;
  const green = (colour >>> 8) & 255;
  const blue = (colour >>> 16) & 255;
  const luma = 0.299 * red + 0.587 * green + 0.114 * blue;
  const opacity = (weight * alpha) / 255;
  shades[at] += opacity * luma;
  shades[at + 1] += opacity * CHROMA_WEIGHT * (blue - luma);
  shades[at + 2] += opacity * CHROMA_WEIGHT * (red - luma);
  shades[at + 3] += weight * alpha;
}

export function shadeOf(colour: Colour): Shades {
  const shade = new Float32Array(CHANNELS);
  addShade(shade, 0, colour, 1);
  return shade;
}

/** From one shade to the shade of a cell. */
export function distance(shade: Shades, shades: Shades, cell = 0): number {
  let sum = 0;
  for (let i = 0; i < CHANNELS; i++) sum += (shade[i] - shades[cell * CHANNELS + i]) ** 2;
  return Math.sqrt(sum);
}

/** Each cell's first and last pixel within `radius` cells of a point `offset` cells off its middle. */
function spans(spacing: Spacing, offset: number, radius: number): number[][] {
  const { origin, pitch, count, within } = spacing;
  const inside = (pixel: number): number => Math.max(within[0], Math.min(within[1], pixel));
  return Array.from({ length: count }, (_, i) => {
    const middle = origin + (i + 0.5 + offset) * pitch;
    const half = Math.max(0.5, radius * pitch);
    const first = Math.ceil(middle - half - 0.5);
    return [inside(first), inside(Math.max(first, Math.ceil(middle + half - 0.5) - 1))];
  });
}

export function shadesAt(bitmap: Bitmap, lattice: Lattice, dx = 0, dy = 0, radius = CORE): Shades {
  const { width, pixels } = bitmap;
  const columns = spans(lattice.x, dx, radius);
  const shades = new Float32Array(CHANNELS * lattice.x.count * lattice.y.count);
  let at = 0;
  for (const [top, bottom] of spans(lattice.y, dy, radius)) {
    for (let column = 0; column < columns.length; column++) {
      const left = columns[column][0];
      const right = columns[column][1];
      const weight = 1 / ((bottom - top + 1) * (right - left + 1));
      for (let y = top; y <= bottom; y++) {
        for (let x = left; x <= right; x++) addShade(shades, at, pixels[y * width + x], weight);
      }
      at += CHANNELS;
    }
  }
  return shades;
}

/** The shades to each side of the middles, where cells are large enough to have sides. */
export function flanksOf(bitmap: Bitmap, lattice: Lattice): Shades[] {
  if (Math.min(lattice.x.pitch, lattice.y.pitch) < SHAPED_PITCH) return [];
  return [-REACH, REACH].flatMap((offset) => [
    shadesAt(bitmap, lattice, offset, 0, 0),
    shadesAt(bitmap, lattice, 0, offset, 0),
  ]);
}

export type ShadePair = readonly [Shades, Shades];

export const nearer = (pair: ShadePair, shades: Shades, cell = 0): number =>
  distance(pair[0], shades, cell) <= distance(pair[1], shades, cell) ? 0 : 1;

export function forEachCell(
  frames: readonly Shades[],
  visit: (shades: Shades, cell: number) => void,
): void {
  for (const shades of frames) {
    for (let cell = 0; cell * CHANNELS < shades.length; cell++) visit(shades, cell);
  }
}

function farthestFrom(shade: Shades, frames: readonly Shades[]): Shades {
  let [farthest, most] = [shade, 0];
  forEachCell(frames, (shades, cell) => {
    const apart = distance(shade, shades, cell);
    if (apart <= most) return;
    [farthest, most] = [shades.subarray(cell * CHANNELS, (cell + 1) * CHANNELS), apart];
  });
  return farthest;
}

/** One round of 2-means from the extremes, which is enough for shades that do fall in two. */
export function twoShades(frames: readonly Shades[]): ShadePair {
  const one = farthestFrom(frames[0].subarray(0, CHANNELS), frames);
  const extremes = [one, farthestFrom(one, frames)] as const;
  const sums = extremes.map(() => new Float64Array(CHANNELS));
  const counts = [0, 0];
  forEachCell(frames, (shades, cell) => {
    const side = nearer(extremes, shades, cell);
    counts[side]++;
    for (let i = 0; i < CHANNELS; i++) sums[side][i] += shades[cell * CHANNELS + i];
  });
  const mean = (side: number): Shades =>
    counts[side] > 0 ? Float32Array.from(sums[side], (sum) => sum / counts[side]) : one;
  return [mean(0), mean(1)];
}
