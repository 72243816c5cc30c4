// Where cells lie, from the places at which a picture's colour changes. Those edges repeat with the
// cells' pitch: once a cell where cells touch, and on both sides of each gap or grid line.
import { gcd } from '../../model/gcd.js';
import { BORDER, edgesAt, placesOf, waveOf } from '../wave.js';

/** Along one axis. */
export interface Profile {
  /** How many pixels differ from the one before, at each place. */
  readonly edges: Float64Array;
  /** How often the colour changes along the line of pixels that crosses the axis there. */
  readonly crossings: Float64Array;
}

/** The pixels of one axis that show the grid. */
export interface Extent {
  readonly start: number;
  readonly end: number;
}

export interface Ruler extends Profile, Extent {}

/** How much of a straight edge is left when gaps interrupt it. */
const STRAIGHT = 0.55;
const UNBROKEN = 0.95;
const SMALLEST_GAPPED = 4;
const SMALLEST_FRACTIONAL = 2.5;
/** Edges that were rounded to pixels keep at least this much in phase. */
const COHERENT = 0.75;

/** Away from any border. */
export function interiorOf({ start, end }: Extent, { edges }: Profile): Extent {
  return { start: start && start + BORDER, end: end < edges.length ? end - BORDER + 1 : end };
}

function innerEdges(ruler: Ruler): number[] {
  const { start, end } = interiorOf(ruler, ruler);
  return placesOf(ruler.edges).filter((at) => at >= start && at < end);
}

/** Margins show where long straight edges enclose most of the mean frame. */
export function withoutMargins(profiles: readonly Profile[]): Extent[] {
  const lines = profiles.map(({ edges }) => {
    const longest = edges.reduce((a, b) => Math.max(a, b));
    return placesOf(edges).filter((at) => edges[at] >= longest * 0.8);
  });
  const spans = lines.map((places) => places[places.length - 1] - places[0]);
  const boxed = profiles.map((profile, axis) => {
    let [start, end] = [lines[axis][0], lines[axis][lines[axis].length - 1]];
    // Grid lines run on through the outermost cells, where no line closes them.
    const crossLines = lines[1 - axis].filter((at, i, all) => all[i - 1] !== at - 1).length;
    const isRuled = (at: number): boolean => crossLines > 3 && profile.crossings[at] >= crossLines;
    while (isRuled(start - 1)) start--;
    while (isRuled(end)) end++;
    // A border straddles the grid's end.
    let [first, last] = [start, end];
    while (lines[axis].includes(first + 1)) first++;
    while (lines[axis].includes(last - 1)) last--;
    return { ...profile, start: (start + first) >> 1, end: (end + last) >> 1 };
  });
  const isStraight = (share: number): boolean =>
    profiles.every(({ edges }, axis) => edges[lines[axis][0]] >= share * spans[1 - axis]);
  // In a small grid that fills the picture, the edges of live cells may line up by chance.
  const fillsPicture =
    profiles.flatMap(({ edges }) => [edges.length, ...placesOf(edges)]).reduce(gcd) > 1;
  const isEnclosing = profiles.every(({ edges }, axis) =>
    placesOf(edges).every((at) => at >= lines[axis][0] && at <= lines[axis].at(-1)!),
  );
  const isChance = fillsPicture && !(isEnclosing && isStraight(UNBROKEN)) && !gappedPitch(boxed);
  const isBox =
    isStraight(STRAIGHT) &&
    !isChance &&
    profiles.some(({ edges }, axis) => spans[axis] >= edges.length * 0.6) &&
    boxed.every((ruler) => innerEdges(ruler).length > 0);
  return isBox ? boxed : profiles.map(({ edges }) => ({ start: 0, end: edges.length }));
}

/** The shortest stretch of one period that holds every edge: a gap, a line, or a single edge. */
function seamOf(places: readonly number[], pitch: number): { at: number; width: number } {
  const phases = [...new Set(places.map((at) => at % pitch))].sort((a, b) => a - b);
  let seam = { at: phases[0] ?? 0, width: (phases.at(-1) ?? 0) - (phases[0] ?? 0) };
  phases.slice(1).forEach((at, before) => {
    const width = pitch - (at - phases[before]);
    if (width < seam.width) seam = { at, width };
  });
  return seam;
}

/** The widest gap or line between cells of this pitch. */
export function gapOf(rulers: readonly Ruler[], pitch: number): number {
  if (!Number.isInteger(pitch)) return 0;
  return Math.max(...rulers.map((ruler) => seamOf(innerEdges(ruler), pitch).width));
}

/** The pitch at which gaps or lines part every cell from the next, alike on both axes. */
function gappedPitch(rulers: readonly Ruler[]): number | undefined {
  const places = rulers.map(innerEdges);
  const reach = Math.max(...places.map((all) => (all.at(-1) ?? 0) - (all[0] ?? 0)));
  let best: { pitch: number; share: number } | undefined;
  for (let pitch = SMALLEST_GAPPED; pitch <= reach; pitch++) {
    const seams = places.map((all) => seamOf(all, pitch));
    const { width } = seams[0];
    const share = width / pitch;
    if (width === 0 || width !== seams[1].width || share >= (best?.share ?? 0.5)) continue;
    // A seam of two sides and nothing between, or a line that is blurred over a few pixels.
    const isSeam = places.every((all, axis) => {
      const depths = all.map((at) => (at - seams[axis].at + pitch) % pitch);
      if (width <= 3 && depths.length >= 12) return true;
      const sides = [0, width].map((side) => depths.filter((depth) => depth === side).length);
      // Cells show in no gap, so no edge crosses one.
      const { crossings } = rulers[axis];
      const isBlank = all.every((at, i) => depths[i] > 0 || crossings[at] === 0);
      return isBlank && sides[0] + sides[1] === depths.length && Math.min(...sides) >= 2;
    });
    if (isSeam) best = { pitch, share };
  }
  return best?.pitch;
}

/** For a grid that was scaled to fill its box, as in a figure. */
function fractionalPitch(rulers: readonly Ruler[]): number | undefined {
  const edges = rulers.map((ruler) => edgesAt(innerEdges(ruler), ruler.edges));
  if (edges.some((all) => all.length < 5)) return undefined;
  const lengths = rulers.map(({ start, end }) => end - start);
  const length = Math.max(...lengths);
  const fit = (pitch: number): number => Math.min(...edges.map((all) => waveOf(all, pitch).score));
  let best = { pitch: 0, fit: COHERENT };
  for (let count = 4; length / count >= SMALLEST_FRACTIONAL; count++) {
    for (let border = 0; border <= 2 * BORDER; border += 0.25) {
      const pitch = (length - border + 1) / count;
      const fills = lengths.every((all) => Math.abs(all - Math.round(all / pitch) * pitch) <= 4);
      const found = fills && pitch >= SMALLEST_FRACTIONAL ? fit(pitch) : 0;
      if (found > best.fit + (best.pitch > pitch * 1.4 ? 1 : 0)) best = { pitch, fit: found };
    }
  }
  return best.pitch || undefined;
}

/** Edges nearly everywhere fit no pitch, and would take longest to search. */
function isCrowded({ edges, start, end }: Ruler): boolean {
  return placesOf(edges).length > (end - start) * 0.7;
}

/** The largest cells that explain every edge: 1 where none do, and 0 with too few edges. */
export function pitchOf(rulers: readonly Ruler[]): number {
  if (rulers.some(isCrowded)) return 1;
  const spacing = (places: readonly number[]): number =>
    places.reduce((size, at) => gcd(size, at - places[0]), 0);
  const touching = rulers.map((ruler) => spacing(innerEdges(ruler))).reduce(gcd);
  // The sides of a margin tell a small pattern's cells from their multiples.
  const withSides = rulers
    .map((ruler) => spacing([ruler.start, ...innerEdges(ruler), ruler.end]))
    .reduce(gcd);
  const plain = rulers[0].start > 0 && withSides > 1 ? withSides : touching;
  return gappedPitch(rulers) ?? (plain === 1 ? (fractionalPitch(rulers) ?? 1) : plain);
}

/** The pixel at which the first whole cell starts. Part of its gap may lie outside the picture. */
export function originOf(ruler: Ruler, pitch: number): number {
  const places = innerEdges(ruler);
  const { at, width } = Number.isInteger(pitch)
    ? seamOf(places, pitch)
    : { at: waveOf(edgesAt(places, ruler.edges), pitch).shift, width: 0 };
  // Stray edges leave no seam, and then most edges decide.
  const hasSeam = width < pitch / 2;
  const phase = hasSeam ? at + Math.floor(width / 2) : commonestPhase(ruler, places, pitch);
  const overhang = hasSeam ? Math.ceil(width / 2) : 0;
  const slack = ruler.start > 0 || !Number.isInteger(pitch) ? Math.min(BORDER, pitch / 2) : 0;
  const earliest = ruler.start - Math.max(overhang, slack);
  return places.length === 0 ? ruler.start : phase + Math.ceil((earliest - phase) / pitch) * pitch;
}

function commonestPhase({ edges }: Ruler, places: readonly number[], pitch: number): number {
  const votes = new Array<number>(pitch).fill(0);
  for (const at of places) votes[at % pitch] += edges[at];
  return votes.indexOf(Math.max(...votes));
}
