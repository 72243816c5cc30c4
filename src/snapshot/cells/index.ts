// Reads the cells out of pictures that any program drew. Samples of the frames settle the lattice
// and the two colours. Every frame is then held to them, so a doubtful cell is never guessed.
import { sameSize, type Bitmap } from '../../codecs/decode/bitmap.js';
import { InputError } from '../../model/errors.js';
import type { CellMatrix, RecordingStream } from '../../model/recording.js';
import { contains, type Size } from '../../model/rect.js';
import { yieldToEventLoop, type Task } from '../../model/task.js';
import { unmerged } from '../durations.js';
import type { ImageSequence } from '../sequence.js';
import { findGrid, type GridHints } from './find-grid.js';
import { knownCells } from './known-cells.js';
import { polarityOf } from './polarity.js';
import { readSides, type Reading } from './reading.js';
import { framesWithSides } from './reduced.js';
import { sampleFrames } from './samples.js';

export type { GridHints };

export interface Run extends RecordingStream {
  /**
   * The same pictures with the other colour alive, where they leave that in doubt. The run itself
   * is the likelier of the two, and no cell may be blamed on it until this one has been tried.
   */
  readonly inverse?: RecordingStream;
}

const FORMAT = 'pictures';
const CLEAR_CELLS = 'Cells must be sharp, and of two colours.';

const sizeText = ({ width, height }: Size): string => `${width}x${height}`;

function noGrid(name: string, { gridSize, crop }: GridHints): InputError {
  const cells = gridSize ? `${sizeText(gridSize)} cells` : 'the cells';
  const size = gridSize ? 'Check --grid-size' : 'Give the number of cells with --grid-size WxH';
  const place = crop ? 'check --crop' : "give the grid's pixels with --crop X,Y,W,H";
  return new InputError(`cannot make out ${cells} in ${name}`, {
    hint: `${size}, or ${place}. ${CLEAR_CELLS}`,
  });
}

function requireSize(frame: string, bitmap: Bitmap, size: Size): Bitmap {
  if (sameSize(bitmap, size)) return bitmap;
  throw new InputError(`${frame} is ${sizeText(bitmap)} pixels, not ${sizeText(size)}`);
}

async function* cellsOf(
  sequence: ImageSequence,
  size: Size,
  reading: Reading,
  alive: number,
  task: Task,
): AsyncGenerator<CellMatrix, void> {
  const { x, y } = reading.lattice;
  let index = 0;
  for await (const image of framesWithSides(sequence, reading)) {
    await yieldToEventLoop(task);
    const frame = `frame ${index++} of ${sequence.name}`;
    const sides = image.sides ?? readSides(requireSize(frame, await image.bitmap(), size), reading);
    if (!sides) {
      throw new InputError(`cannot make out the cells in ${frame}`, {
        hint: `${CLEAR_CELLS} Draw them larger, or save PNG frames.`,
      });
    }
    if (alive === 0) for (let cell = 0; cell < sides.length; cell++) sides[cell] ^= 1;
    yield { width: x.count, height: y.count, states: sides };
  }
}

function requireInside(name: string, { width, height }: Bitmap, { crop }: GridHints): void {
  if (!crop || contains({ x: 0, y: 0, width, height }, crop)) return;
  throw new InputError(`--crop reaches outside the ${width}x${height} pixels of ${name}`);
}

export async function readCells(
  pictures: ImageSequence,
  hints: GridHints,
  task: Task,
): Promise<Run> {
  const { name, legend, lossy = false } = pictures;
  if (legend) return { name, format: FORMAT, frames: knownCells(pictures, legend, task) };

  const samples = await sampleFrames(pictures, task);
  requireInside(name, samples[0], hints);
  const trial = findGrid(samples, hints, lossy);
  if (!trial) throw noGrid(name, hints);
  const { alive, isSure } = polarityOf(samples[0], trial);
  const sequence = await unmerged(pictures, pictures);
  const runWith = (side: number): RecordingStream => ({
    name,
    format: FORMAT,
    frames: cellsOf(sequence, samples[0], trial, side, task),
  });
  return { ...runWith(alive), inverse: isSure ? undefined : runWith(1 - alive) };
}
