// Fits evenly spaced cells to one axis of a box. Colour changes at the cells' boundaries and not at
// their centres, whatever their shape, so the edge profile's Fourier component at the right pitch
// is strong, and its phase places the cells to a fraction of a pixel.
import type { Bitmap } from '../../codecs/decode/bitmap.js';
import { EXTENT, type Axis } from '../../frame/projection.js';
import type { Rect } from '../../model/rect.js';
import { edgesAt, placesOf, waveOf, type Edge } from '../wave.js';
import type { Box } from './boxes.js';
import { contrast, NOISE } from './samples.js';

/** Cell i covers the pixels from `origin + i * pitch` to the next. */
export interface Spacing {
  readonly origin: number;
  readonly pitch: number;
  readonly count: number;
  /** 1 where every edge lies on a boundary, and near 0 where edges ignore them. */
  readonly score: number;
  /** The first and last pixel that may be measured. */
  readonly within: readonly [number, number];
}

export type Lattice = Readonly<Record<Axis, Spacing>>;

export interface EdgeProfile {
  readonly start: number;
  readonly length: number;
  /** Whether the ends are those of the outer cells' ink, short of any gap around it. */
  readonly isLoose: boolean;
  readonly edges: readonly Edge[];
}

/** Below this, edges on whole pixels cannot show a pitch. */
export const SMALLEST_PITCH = 2;
/** Cells this large may be round, or have wide gaps. */
export const SHAPED_PITCH = 6;
const PITCH_STEPS = 8;

export function edgeProfile(samples: readonly Bitmap[], box: Box, axis: Axis): EdgeProfile {
  const length = box[EXTENT[axis]];
  const sums = edgeSums(samples, box, axis);
  // The box's own border says nothing of the pitch.
  const border = length > 32 ? 2 : 0;
  const inner = placesOf(sums).filter((i) => i > border && i < length - border);
  const edges = edgesAt(inner, sums, box[axis]);
  return { start: box[axis], length, isLoose: box.margin !== undefined, edges };
}

function edgeSums(samples: readonly Bitmap[], area: Rect, axis: Axis): Float64Array {
  const sums = new Float64Array(area[EXTENT[axis]]);
  const isAcross = axis === 'x';
  for (const { width, pixels } of samples) {
    const back = isAcross ? 1 : width;
    for (let y = isAcross ? 0 : 1; y < area.height; y++) {
      const row = (area.y + y) * width + area.x;
      for (let x = isAcross ? 1 : 0; x < area.width; x++) {
        if (pixels[row + x] === pixels[row + x - back]) continue;
        const step = contrast(pixels[row + x], pixels[row + x - back]);
        if (step > NOISE) sums[isAcross ? x : y] += step * step;
      }
    }
  }
  return sums;
}

/** The best `count` cells whose ends lie near the box's, and never half a cell from them. */
export function fitSpacing({ start, length, isLoose, edges }: EdgeProfile, count: number): Spacing {
  const nominal = length / count;
  // A frame may be drawn over the outer cells, as far as their middles.
  const frame = nominal < 3 ? 0 : 1;
  const within = [start + frame, start + length - 1 - frame] as const;
  let best = { origin: start, pitch: nominal, count, within, score: nominal === 1 ? 1 : 0 };
  if (nominal < SMALLEST_PITCH) return best;
  const slack = Math.min(0.45 * nominal, isLoose ? Infinity : Math.max(1.5, 0.15 * nominal));
  for (let step = -PITCH_STEPS; step <= PITCH_STEPS; step++) {
    const stretch = (2 * slack * step) / PITCH_STEPS;
    const pitch = (length + stretch) / count;
    const centred = start - stretch / 2;
    const wave = waveOf(edges, pitch, centred, slack - Math.abs(stretch) / 2);
    // Where few cells live, many pitches do as well, and the box decides.
    const score = wave.score - 1e-4 * Math.abs(step);
    if (score > best.score) best = { ...best, origin: centred + wave.shift, pitch, score };
  }
  return best;
}

const isSnug = ({ pitch, score }: Spacing): boolean => score > (pitch < SHAPED_PITCH ? 0.45 : 0.1);

export const isClearlyBetter = (a: Spacing, b: Spacing): boolean =>
  1 - b.score > 2 * (1 - a.score) + 0.002 || a.score > b.score + 0.15;

function rivalsOf(profile: EdgeProfile, { count }: Spacing): Spacing[] {
  const reach = Math.min(12, Math.ceil(count / 4));
  return Array.from({ length: 2 * reach + 1 }, (_, i) => count - reach + i)
    .filter((other) => other > 0 && other !== count && profile.length / other >= SMALLEST_PITCH)
    .map((other) => fitSpacing(profile, other));
}

/** Nothing, if the edges do not bear the count out. */
export function spacingFor(profile: EdgeProfile, count: number): Spacing | undefined {
  const spacing = fitSpacing(profile, count);
  if (spacing.pitch === 1) return spacing;
  if (!isSnug(spacing)) return undefined;
  return rivalsOf(profile, spacing).some((rival) => isClearlyBetter(rival, spacing))
    ? undefined
    : spacing;
}

/** The counts that the edges single out from those near them, from the largest cells down. */
export function likelySpacings(profile: EdgeProfile, most: number): Spacing[] {
  const found: Spacing[] = [];
  for (let count = 3; profile.length / count >= SMALLEST_PITCH && found.length < most; count++) {
    const spacing = fitSpacing(profile, count);
    if (!isSnug(spacing)) continue;
    if (rivalsOf(profile, spacing).every((rival) => isClearlyBetter(spacing, rival))) {
      found.push(spacing);
    }
  }
  return found;
}
