// Sums of ink, a row of a band at a time, and the palette entries that stand for them.
import { hasAlpha, MAX_COLOURS, toByte, type Rgba } from '../../model/colour.js';
import { nearestEntry } from '../colour/blend.js';
import { addTints } from '../colour/tints.js';
import type { BlockRow } from './smooth-layers.js';
import { type Footprints, MAX_TAPS } from './smooth-footprints.js';

/** With more, the palette is better spent on tints of each. */
const MAX_MIXED_INKS = 6;

export interface Mixer {
  /** How many numbers of `sums` each column has. All are 0 for the background. */
  readonly channels: number;
  add(sums: Float32Array, blocks: BlockRow, columns: Footprints, weight: number): void;
  /** `indices` starts as all background. */
  resolve(sums: Float32Array, indices: Uint8Array): void;
}

/** For cells of one colour, entry 1, where a sum is their coverage. */
export function oneColourMixer(palette: Rgba[], steps: number): Mixer {
  const tints = addTints(palette, 1, steps);
  return {
    channels: 1,
    add(sums, { length, columns, inks }, { firsts, shares, taps }, weight) {
      for (let at = 0; at < length; at++) {
        const first = firsts[columns[at]];
        const from = columns[at] * MAX_TAPS;
        const ink = inks[at] * weight;
        // Where blocks are many, each has just two taps.
        sums[first] += ink * shares[from];
        sums[first + 1] += ink * shares[from + 1];
        for (let tap = 2; tap < taps; tap++) sums[first + tap] += ink * shares[from + tap];
      }
    },
    resolve(sums, indices) {
      const bits = new Int32Array(sums.buffer, sums.byteOffset);
      for (let first = 0, { length } = indices; first < length; first += 4) {
        if ((bits[first] | bits[first + 1] | bits[first + 2] | bits[first + 3]) === 0) continue;
        for (let at = first, end = Math.min(first + 4, length); at < end; at++) {
          indices[at] = tints[(sums[at] * steps + 0.5) | 0];
        }
      }
    },
  };
}

/** Flipped in a key, so that opaque colours come first and need only a small table. */
const ALPHA_BITS = 63 << 18;

/** Colours that agree in their top six bits share a palette entry. */
const keyOf = (red: number, green: number, blue: number, alpha: number): number =>
  ALPHA_BITS ^ (((alpha >> 2) << 18) | ((red >> 2) << 12) | ((green >> 2) << 6) | (blue >> 2));

function premultiplied([red, green, blue, alpha]: Rgba): Rgba {
  const scaled = (level: number): number => toByte((level * alpha) / 255);
  return [scaled(red), scaled(green), scaled(blue), alpha];
}

/** An ink's entry, and that of what it is laid over. */
type Mixture = readonly [ink: number, under: number];

/** Adds tints of each ink over the background, and where there is room, over each other. */
function addMixtures(palette: Rgba[], inks: readonly number[], steps: number): void {
  const add = (mixtures: readonly Mixture[], share: number): Uint8Array[] => {
    const each = Math.floor((share * (MAX_COLOURS - palette.length)) / mixtures.length);
    return mixtures.map(([ink, under]) => addTints(palette, ink, Math.min(steps, 1 + each), under));
  };
  const overBackground = (entries: readonly number[]): Mixture[] => entries.map((ink) => [ink, 0]);
  if (inks.length > MAX_MIXED_INKS) return void add(overBackground(inks), 1);
  add(overBackground(inks), 0.5);
  const pairs = inks.flatMap((ink, at) => inks.slice(0, at).map((under): Mixture => [ink, under]));
  // At a corner two inks and the background meet.
  const quartiles = (tints: Uint8Array): number[] =>
    [1, 2, 3].map((quarter) => tints[(quarter * tints.length) >> 2]);
  add(overBackground(add(pairs, 0.5).flatMap(quartiles)), 1);
}

/** For any colours, where a sum is the premultiplied difference from the background. */
export function manyColourMixer(palette: Rgba[], inks: readonly number[], steps: number): Mixer {
  addMixtures(palette, inks, steps);
  const colours = palette.map(premultiplied);
  const [red, green, blue, alpha] = colours[0];
  const deltas = Float32Array.from(colours.flat(), (level, at) => level - colours[0][at % 4]);
  // One more than the entry, so that 0 is a colour not yet met. Earlier entries are the exact ones.
  const entries = new Uint16Array(hasAlpha(palette) ? 2 ** 24 : 2 ** 18);
  colours.forEach((colour, entry) => (entries[keyOf(...colour)] ||= entry + 1));
  const nearest = (key: number): number => {
    const level = (shift: number): number => (((key ^ ALPHA_BITS) >> shift) & 63) * 4 + 1.5;
    const wanted: Rgba = [level(12), level(6), level(0), level(18)];
    return nearestEntry(colours, wanted);
  };
  return {
    channels: 4,
    add(sums, { length, columns, values, inks }, { firsts, shares, taps }, weight) {
      for (let at = 0; at < length; at++) {
        const from = columns[at] * MAX_TAPS;
        const delta = 4 * values[at];
        for (let tap = 0, to = 4 * firsts[columns[at]]; tap < taps; tap++, to += 4) {
          const ink = inks[at] * weight * shares[from + tap];
          sums[to] += ink * deltas[delta];
          sums[to + 1] += ink * deltas[delta + 1];
          sums[to + 2] += ink * deltas[delta + 2];
          sums[to + 3] += ink * deltas[delta + 3];
        }
      }
    },
    resolve(sums, indices) {
      const bits = new Int32Array(sums.buffer, sums.byteOffset);
      for (let at = 0, from = 0; at < indices.length; at++, from += 4) {
        if ((bits[from] | bits[from + 1] | bits[from + 2] | bits[from + 3]) === 0) continue;
        const key = keyOf(
          red + sums[from] + 0.5,
          green + sums[from + 1] + 0.5,
          blue + sums[from + 2] + 0.5,
          alpha + sums[from + 3] + 0.5,
        );
        indices[at] = (entries[key] ||= nearest(key) + 1) - 1;
      }
    },
  };
}
