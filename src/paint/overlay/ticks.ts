import { blockEdge, type Shot } from '../../model/plan.js';

export interface Tick {
  readonly label: string;
  /** The middle of its cell, in pixels from the viewport's edge. */
  readonly pixel: number;
}

/** Round coordinates within a shot's region, at least `spacing` pixels apart. */
export function ticksFor(shot: Shot, axis: 'x' | 'y', spacing: number): Tick[] {
  const start = shot.region[axis];
  const end = start + shot.region[axis === 'x' ? 'width' : 'height'];
  const step = roundStep(spacing / shot.scale);
  const ticks: Tick[] = [];
  for (let cell = Math.ceil(start / step) * step; cell < end; cell += step) {
    const block = Math.floor((cell - start) / 2 ** shot.level);
    const middle = (blockEdge(shot, axis, block) + blockEdge(shot, axis, block + 1)) / 2;
    ticks.push({ label: String(cell), pixel: Math.floor(middle) });
  }
  return ticks;
}

/** The least of 1, 2, 5, 10, 20 and so on that is large enough. */
function roundStep(least: number): number {
  for (let power = 1; ; power *= 10) {
    const factor = [1, 2, 5].find((each) => each * power >= least);
    if (factor) return factor * power;
  }
}

/** The longest coordinate that any of the shots may have to label. */
export function longestLabel(shots: readonly Shot[], axis: 'x' | 'y'): string {
  let [least, most] = [0, 0];
  for (const { region } of shots) {
    least = Math.min(least, region[axis]);
    most = Math.max(most, region[axis] + region[axis === 'x' ? 'width' : 'height'] - 1);
  }
  const [low, high] = [String(least), String(most)];
  return low.length > high.length ? low : high;
}
