import { InputError } from '../../model/errors.js';
import type { CellMatrix } from '../../model/recording.js';
import type { Size } from '../../model/rect.js';
import type { Promised } from '../length.js';
import type { Matrix } from '../../patterns/from-matrix.js';
import { formatCount, MAX_FRAME_CELLS, MAX_FRAME_SIDE } from '../../patterns/limits.js';

/** Frames as a reader gives them. It need not check their sizes, nor say in which one it failed. */
export type Frames = (AsyncIterable<CellMatrix> | Iterable<CellMatrix>) & Promised;

export function checkFrameSize({ width, height }: Size): void {
  if (width < 1 || height < 1)
    throw new InputError('a frame needs at least one row and one column');
  if (Math.max(width, height) > MAX_FRAME_SIDE) {
    throw new InputError(`a frame may have at most ${formatCount(MAX_FRAME_SIDE)} cells a side`);
  }
  if (width * height <= MAX_FRAME_CELLS) return;
  throw new InputError(`a frame may have at most ${formatCount(MAX_FRAME_CELLS)} cells`);
}

/** All dead. */
export function emptyFrame({ width, height }: Size): CellMatrix {
  checkFrameSize({ width, height });
  return { width, height, states: new Uint8Array(width * height) };
}

export function frameOf(matrix: Matrix): CellMatrix {
  const frame = emptyFrame(matrix);
  const { width, height, states } = frame;
  for (let y = 0, at = 0; y < height; y++) {
    for (let x = 0; x < width; x++, at++) {
      const value = matrix.get(x, y);
      states[at] = value;
      if (states[at] !== value) throw notAState(value, x, y);
    }
  }
  return frame;
}

export function notAState(value: number, x: number, y: number): InputError {
  return new InputError(`the value ${value} in row ${y + 1}, column ${x + 1} is not a state`, {
    hint: 'A recording holds booleans, or whole numbers from 0 to 255.',
  });
}

export function cutShort(): InputError {
  return new InputError('the recording stops before this frame ends');
}

export function otherSize(size: Size, first: Size): InputError {
  return new InputError(
    `it is ${size.width}x${size.height} cells, but the first frame is ${first.width}x${first.height}`,
  );
}
