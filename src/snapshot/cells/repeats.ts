// Cells of a whole number of pixels are drawn alike, so along a line of pixels each step from one
// colour to another recurs only whole cells apart. That measures the pitch exactly, where the edges
// of a few cells are too short a ruler to tell a count from the next.
import type { Bitmap } from '../../codecs/decode/bitmap.js';
import { AXES, EXTENT, type Axis } from '../../frame/projection.js';
import { gcd } from '../../model/gcd.js';
import { grown, type Rect } from '../../model/rect.js';
import { BORDER } from '../wave.js';
import type { Box } from './boxes.js';
import { edgeProfile, fitSpacing, isClearlyBetter, type Lattice, type Spacing } from './lattice.js';

const SMALLEST_REPEAT = 4;
const MOST_SAMPLES = 4;

interface Repeat {
  /** The greatest common divisor of the distances at which steps recur. */
  readonly pitch: number;
  /** The longest of them. */
  readonly reach: number;
}

/** Adds to what is known. It stops once the pitch is too small for a cell. */
function repeatAlong(samples: readonly Bitmap[], area: Rect, axis: Axis, known: Repeat): Repeat {
  const { width } = samples[0];
  const [along, across] = axis === 'x' ? [1, width] : [width, 1];
  const [length, lines] = axis === 'x' ? [area.width, area.height] : [area.height, area.width];
  let { pitch, reach } = known;
  for (let line = 0; line < lines && (pitch === 0 || pitch >= SMALLEST_REPEAT); line++) {
    const start = area.y * width + area.x + line * across;
    const places = new Map<number, number>();
    for (const { pixels } of samples) {
      for (let at = 1, i = start + along; at < length; at++, i += along) {
        if (pixels[i] === pixels[i - along]) continue;
        const step = Math.imul(pixels[i - along], 0x9e3779b1) ^ pixels[i];
        if (!places.has(step)) places.set(step, at);
        const apart = Math.abs(at - places.get(step)!);
        pitch = gcd(pitch, apart);
        reach = Math.max(reach, apart);
      }
    }
  }
  return { pitch, reach };
}

/** Nothing, unless it is near the given pitch: sparse cells may all lie an even number apart. */
function repeatIn(samples: readonly Bitmap[], box: Rect, given: Lattice): Repeat | undefined {
  const [few, inside] = [samples.slice(0, MOST_SAMPLES), grown(box, -BORDER)];
  const none: Repeat = { pitch: 0, reach: 0 };
  const repeat = AXES.reduce((known, axis) => repeatAlong(few, inside, axis, known), none);
  const isNear = AXES.every((axis) => repeat.pitch < 1.5 * given[axis].pitch);
  return repeat.pitch >= SMALLEST_REPEAT && isNear ? repeat : undefined;
}

/** Whether cells fall a whole cell out of step with the repeat, from the first to the last. */
function drifts({ pitch, count }: Spacing, repeat: Repeat): boolean {
  return Math.abs(pitch - repeat.pitch) * count > pitch;
}

/** By how many cells the count is off, if cells of this pitch fill the box and fit no worse. */
function missOf(samples: readonly Bitmap[], box: Box, { pitch }: Repeat, given: Lattice): number {
  const misses = AXES.map((axis) => {
    const length = box[EXTENT[axis]];
    const count = Math.round(length / pitch);
    const fills = count > 0 && Math.abs(length - count * pitch) <= Math.max(1, pitch / 4);
    if (!fills) return undefined;
    const miss = Math.abs(count - given[axis].count);
    const rival = miss > 0 && fitSpacing(edgeProfile(samples, box, axis), count);
    return rival && isClearlyBetter(given[axis], rival) ? undefined : miss;
  });
  return misses.every((miss) => miss !== undefined) ? Math.max(...misses) : 0;
}

/** Whether the box shows another count of cells than the given one. */
export function isMiscounted(samples: readonly Bitmap[], box: Box, given: Lattice): boolean {
  const repeat = repeatIn(samples, box, given);
  if (!repeat) return false;
  // Over a short reach, cells of a fractional size may be rounded to equal widths.
  const isRefuted = AXES.some(
    (axis) => repeat.reach > box[EXTENT[axis]] / 2 && drifts(given[axis], repeat),
  );
  return isRefuted || missOf(samples, box, repeat, given) > 0;
}

/** Whether a lattice in part of the picture is one cell off, where the whole is nothing but cells. */
export function isOneOff(samples: readonly Bitmap[], given: Lattice): boolean {
  const whole = { x: 0, y: 0, width: samples[0].width, height: samples[0].height };
  const isNearlyWhole = AXES.every(
    (axis) => whole[EXTENT[axis]] < given[axis].pitch * (given[axis].count + 1.5),
  );
  const hasHalfCellMargin = AXES.every(
    (axis) => Math.abs(given[axis].origin / given[axis].pitch - 0.5) < 0.25,
  );
  const repeat = isNearlyWhole && !hasHalfCellMargin && repeatIn(samples, whole, given);
  return !!repeat && missOf(samples, whole, repeat, given) === 1;
}
