// Infers the cells' size and colours from one side's pixels, where nothing states them.
import type { Size } from '../../model/rect.js';
import { yieldToEventLoop, type Task } from '../../model/task.js';
import type { Geometry } from '../geometry.js';
import { noFrames, type ImageSequence } from '../sequence.js';
import { sameSize, type Colour, type Bitmap } from '../../codecs/decode/bitmap.js';
import { ColourCounter } from './by-colour.js';
import { readGrid } from './cell-grid.js';
import { EdgeHistogram, squareCells } from './edges.js';
import {
  cannotJudge,
  CLEAN_READER,
  coloursAmong,
  MEAN_READER,
  requireLargeCells,
  SMALLEST_CELL,
} from './lossy.js';

export const CELL_SIZE_HINT =
  'Give the pixels per cell with --cell-size, or compare with a baseline.';

/** Two videos cannot show their cells' size. */
export function requireCellSize(cellSize: number | undefined): asserts cellSize is number {
  if (cellSize === undefined) throw cannotJudge('the cell size is unknown', CELL_SIZE_HINT);
  requireLargeCells(cellSize);
}

export async function inferGeometry(
  guide: ImageSequence,
  cellSize: number | undefined,
  task: Task,
): Promise<Geometry & { readonly gap?: number }> {
  if (guide.lossy) {
    requireCellSize(cellSize);
    if (guide.video) return squareCells(guide.video.size, cellSize);
    for await (const bitmap of bitmapsOf(guide, task)) return squareCells(bitmap, cellSize);
    throw noFrames(guide);
  }
  if (cellSize !== undefined) requireLargeCells(cellSize);
  const histogram = await countEdges(guide, Infinity, task);
  const found = histogram.cellSize();
  if (cellSize === undefined && found < SMALLEST_CELL * (histogram.showsOneShape() ? 2 : 1)) {
    const reason = `${guide.name} shows no cells of ${SMALLEST_CELL} pixels or more`;
    throw cannotJudge(reason, CELL_SIZE_HINT);
  }
  if (cellSize !== undefined && found % cellSize !== 0) {
    const reason = `${guide.name} is not made of cells of ${cellSize} pixels`;
    throw cannotJudge(reason, 'Correct --cell-size. Pictures with text need a baseline.');
  }
  return { ...histogram.geometry(cellSize ?? found), gap: histogram.gap(found) };
}

/** How often each colour, or each noisy shade, fills a cell. */
export async function countShades(
  guide: ImageSequence,
  geometry: Geometry,
  task: Task,
): Promise<Map<Colour, number>> {
  const reader = guide.lossy ? MEAN_READER : CLEAN_READER;
  const counter = new ColourCounter();
  let size: Size | undefined;
  for await (const bitmap of bitmapsOf(guide, task)) {
    if (!sameSize(bitmap, (size ??= bitmap))) continue;
    counter.add(readGrid(bitmap, geometry, reader).colours);
  }
  return counter.totals();
}

export function inferColours(guide: ImageSequence, counts: ReadonlyMap<Colour, number>): Colour[] {
  const colours = guide.lossy ? coloursAmong(counts) : [...counts.keys()];
  if (colours.length > (guide.lossy ? 1 : 0)) return colours;
  throw cannotJudge(`no two colours can be told apart in ${guide.name}`, CELL_SIZE_HINT);
}

export async function countEdges(
  sequence: ImageSequence,
  limit: number,
  task: Task,
): Promise<EdgeHistogram> {
  let histogram: EdgeHistogram | undefined;
  for await (const bitmap of bitmapsOf(sequence, task)) {
    (histogram ??= new EdgeHistogram(bitmap)).add(bitmap);
    if (--limit === 0) break;
  }
  if (!histogram) throw noFrames(sequence);
  return histogram;
}

/** Each is valid until the next. */
async function* bitmapsOf(sequence: ImageSequence, task: Task): AsyncGenerator<Bitmap> {
  for await (const image of sequence.frames(true)) {
    await yieldToEventLoop(task);
    yield image.screen ?? image.bitmap();
  }
}
