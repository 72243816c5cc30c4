import type { Bitmap } from '../../codecs/decode/bitmap.js';
import { AXES } from '../../frame/projection.js';
import type { Rect, Size } from '../../model/rect.js';
import { candidateBoxes, flushBoxes, type Box } from './boxes.js';
import { edgeProfile, fitSpacing, likelySpacings, spacingFor, type Lattice } from './lattice.js';
import { hasMargin, isMagnified, showsCellSize } from './plausible.js';
import { tryLattice, type Trial } from './reading.js';
import { isMiscounted, isOneOff } from './repeats.js';

export interface GridHints {
  readonly gridSize?: Size;
  /** In pixels. */
  readonly crop?: Rect;
}

/** How many counts are tried along an axis, where none is given. */
const MOST_GUESSES = 4;

const isSquare = ({ x, y }: Lattice): boolean => Math.abs(x.pitch / y.pitch - 1) < 0.02;

function readAsGiven(
  samples: readonly Bitmap[],
  box: Box,
  { width, height }: Size,
  isLossy: boolean,
): Trial | undefined {
  if (box.width < width || box.height < height) return undefined;
  const x = spacingFor(edgeProfile(samples, box, 'x'), width);
  const y = x && spacingFor(edgeProfile(samples, box, 'y'), height);
  if (!x || !y) return undefined;
  const trial = tryLattice(samples, { x, y }, isLossy);
  return trial && !isMagnified(trial) && !isMiscounted(samples, box, trial.lattice)
    ? trial
    : undefined;
}

function* likelyLattices(samples: readonly Bitmap[], box: Box): Generator<Lattice> {
  const [across, down] = AXES.map((axis) => edgeProfile(samples, box, axis));
  const columns = likelySpacings(across, MOST_GUESSES);
  const rows = columns.length > 0 ? likelySpacings(down, MOST_GUESSES) : [];
  yield* columns.flatMap((x) => rows.map((y) => ({ x, y }))).filter(isSquare);
  // Pixels are cells only in a picture that holds nothing else.
  if (box.width === samples[0].width && box.height === samples[0].height) {
    yield { x: fitSpacing(across, box.width), y: fitSpacing(down, box.height) };
  }
}

function readUnaided(samples: readonly Bitmap[], box: Box, isLossy: boolean): Trial | undefined {
  // Dead cells may go on past the last ink, and a video's blur can pass for other cells.
  if (box.margin !== undefined || isLossy) return undefined;
  for (const lattice of likelyLattices(samples, box)) {
    const trial = tryLattice(samples, lattice, isLossy);
    // A tolerance for dither would also take a faint margin for dead cells.
    if (trial?.kind !== 'flat') continue;
    if (!isMagnified(trial) && showsCellSize(trial) && !hasMargin(trial)) return trial;
  }
}

function search(
  samples: readonly Bitmap[],
  { gridSize, crop }: GridHints,
  isLossy: boolean,
): Trial | undefined {
  const read = (box: Box): Trial | undefined =>
    gridSize ? readAsGiven(samples, box, gridSize, isLossy) : readUnaided(samples, box, isLossy);
  if (crop) return read(crop);
  for (const box of candidateBoxes(samples)) {
    const trial = read(box);
    if (trial) return trial;
  }
  const flush = gridSize ? flushBoxes(samples[0], gridSize).flatMap((box) => read(box) ?? []) : [];
  return flush.length === 1 ? flush[0] : undefined;
}

/** Nothing, unless a lattice reads every cell of the samples with confidence. */
export function findGrid(
  samples: readonly Bitmap[],
  hints: GridHints,
  isLossy: boolean,
): Trial | undefined {
  const trial = search(samples, hints, isLossy);
  return trial && hints.gridSize && !hints.crop && isOneOff(samples, trial.lattice)
    ? undefined
    : trial;
}
