// What the two grid finders share. compare/lattice.ts finds cells where any change of colour is an
// edge, and cells/lattice.ts fits a count of cells to edges that are blurred or noisy.

/** An edge at n lies between pixels n - 1 and n. */
export interface Edge {
  readonly at: number;
  readonly weight: number;
}

/** A border's own edges lie this near to the grid's end, and keep no step with the cells. */
export const BORDER = 3;
const TURN = 2 * Math.PI;

/** The edges at these places, with weights that add up to 1. `start` is added to each place. */
export function edgesAt(places: readonly number[], strengths: Float64Array, start = 0): Edge[] {
  const total = places.reduce((sum, at) => sum + strengths[at], 0);
  return places.map((at) => ({ at: start + at, weight: strengths[at] / total }));
}

export function placesOf(strengths: Float64Array): number[] {
  return [...strengths.keys()].filter((at) => strengths[at] > 0);
}

/**
 * The edges' Fourier component at a pitch. Its steps fall `shift` pixels past `origin`, and no
 * farther from it than `slack`. The score is 1 where every edge lies on a step.
 */
export function waveOf(
  edges: readonly Edge[],
  pitch: number,
  origin = 0,
  slack = Infinity,
): { score: number; shift: number } {
  let [cos, sin] = [0, 0];
  for (const { at, weight } of edges) {
    const angle = (TURN * (at - origin)) / pitch;
    cos += weight * Math.cos(angle);
    sin += weight * Math.sin(angle);
  }
  const room = (TURN * slack) / pitch;
  const phase = Math.max(-room, Math.min(room, Math.atan2(sin, cos)));
  return { score: cos * Math.cos(phase) + sin * Math.sin(phase), shift: (phase * pitch) / TURN };
}
