// How the images of two sides become grids: where the cells lie, and how one is read.
import { InputError } from '../../model/errors.js';
import type { Size } from '../../model/rect.js';
import type { Task } from '../../model/task.js';
import { hashesOf } from '../sequence.js';
import type { Geometry } from '../geometry.js';
import type { Facts, ImageFrame, ImageSequence, Legend } from '../sequence.js';
import type { Bitmap } from '../../codecs/decode/bitmap.js';
import { CENTRE_READER, readGrid, type CellGrid, type CellReader } from './cell-grid.js';
import { squareCells } from './edges.js';
import { CLEAN_READER, requireLargeCells } from './lossy.js';
import type { Change } from './result.js';
import { CELL_SIZE_HINT, countEdges } from './infer.js';

/** A frame, with the cells that were read from its pixels. */
export interface ParsedFrame {
  readonly size: Size;
  /** Only where both sides are lossless. */
  readonly bitmap?: Bitmap;
  readonly geometry: Geometry;
  readonly grid: CellGrid;
  readonly facts?: Facts;
  /** Only where both sides have one. */
  readonly hash?: string;
  readonly legend?: Legend;
}

/** What the frames of one comparison have in common. */
export interface ParseSettings {
  /** Reads a video's cells. Absent where both sides are lossless, and pixels can be trusted. */
  readonly noisy?: CellReader;
  /** False where no cells could be found, and each pixel stands for one. */
  readonly knowsCells: boolean;
  /** For frames that do not know their own. */
  readonly geometry?: Geometry;
  readonly inferredCellSize?: number;
}

/** Enough to show the cells of a lossless side, without decoding all of it twice. */
const SAMPLED_FRAMES = 16;

async function readFrame(
  frame: ImageFrame,
  geometry: Geometry,
  noisy?: CellReader,
  isLossy?: boolean,
): Promise<Pick<ParsedFrame, 'size' | 'bitmap' | 'grid'>> {
  if (!noisy) {
    const bitmap = await frame.bitmap();
    return { size: bitmap, bitmap, grid: readGrid(bitmap, geometry, CENTRE_READER) };
  }
  requireLargeCells(geometry.scale);
  const cells = frame.readCells?.(geometry);
  if (cells) return cells;
  const bitmap = frame.screen ?? (await frame.bitmap());
  return { size: bitmap, grid: readGrid(bitmap, geometry, isLossy ? noisy : CLEAN_READER) };
}

export async function parseFrames(
  frames: Change<ImageFrame>,
  sides: Change<ImageSequence>,
  { noisy, geometry: fallback }: ParseSettings,
): Promise<Change<ParsedFrame>> {
  const parse = async (side: keyof typeof sides, other: ImageFrame): Promise<ParsedFrame> => {
    const frame = frames[side];
    const { facts, geometry = other.geometry ?? fallback } = frame;
    const { lossy, legend } = sides[side];
    if (!geometry) throw new Error('a frame has no geometry');
    const cells = await readFrame(frame, geometry, noisy, lossy);
    return { ...cells, geometry, facts, hash: hashesOf(frame, other)?.[0], legend };
  };
  const { expected, actual } = frames;
  return { expected: await parse('expected', actual), actual: await parse('actual', expected) };
}

/** `pair` is the first that differs. Until there is one, a lossless comparison needs no cells. */
export async function exactSettings(
  sides: Change<ImageSequence>,
  pair: Change<ImageFrame>,
  { cellSize, needsCells }: { cellSize?: number; needsCells: boolean },
  task: Task,
): Promise<ParseSettings> {
  if (pair.expected.geometry ?? pair.actual.geometry) return { knowsCells: true };
  const bitmap = await pair.expected.bitmap();
  const histogram = await countEdges(sides.expected, SAMPLED_FRAMES, task);
  histogram.add(bitmap);
  // A stray pixel on the actual side must not hide cells that the expected side shows.
  const expectedSize = histogram.cellSize();
  const expectedGeometry = histogram.geometry(expectedSize || 1);
  const hasGaps = expectedSize > 1 && histogram.gap(expectedSize) > 0;
  histogram.add(await pair.actual.bitmap());
  const sharedSize = histogram.cellSize();
  // The actual side may show smaller cells than the expected one does, but no other lattice.
  const isFiner = sharedSize > 1 && (expectedSize <= 1 || expectedSize % sharedSize === 0);
  const size = cellSize ?? (isFiner && !hasGaps ? sharedSize : expectedSize);
  const knowsCells = size > 1 || cellSize !== undefined;
  if (needsCells && !knowsCells) {
    throw new InputError('--max-diff-cells: the pictures do not show how large a cell is', {
      hint: CELL_SIZE_HINT,
    });
  }
  const inferred = size === expectedSize ? expectedGeometry : histogram.geometry(size || 1);
  const geometry = knowsCells ? inferred : squareCells(bitmap, 1);
  const inferredCellSize = knowsCells && cellSize === undefined ? size : undefined;
  return { knowsCells, geometry, inferredCellSize };
}
