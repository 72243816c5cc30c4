import { InputError } from '../model/errors.js';
import type { Size } from '../model/rect.js';
import { bytesOf } from './picture.js';
import { picturesIn, readAnimation } from './sources.js';

export { openBaseline } from './baseline/open.js';
export { updateBaseline, type Update } from './baseline/update.js';
export { compareFilmWithFile, type Match } from './committed.js';
export type { CellChange, Change, Comparison, FrameDifference, Shift } from './compare/result.js';
export { compareFootage, type CompareOptions } from './compare/run.js';
export { footageOfFilm } from './film.js';
export type { Footage } from './footage.js';
export { writeJunit } from './report/junit.js';
export { Report } from './report/report.js';
export { openFootage } from './sources.js';

export interface AnimationFrame extends Size {
  /** The whole picture as a viewer shows it. Do not change it: the next frame builds on it. */
  readonly rgba: Uint8Array;
  readonly seconds: number;
}

/** The stored frames of a GIF or APNG, decoded one at a time. */
export async function* decodeAnimation(path: string): AsyncGenerator<AnimationFrame, void> {
  const animation = await readAnimation(path);
  if (!animation) throw new InputError(`${path} is a still picture, not an animation`);
  const { width, height, layers } = animation;
  let index = 0;
  for await (const picture of picturesIn(path, animation)) {
    yield { width, height, rgba: bytesOf(picture), seconds: layers[index++].seconds };
  }
}
