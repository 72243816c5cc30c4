// Opens whatever holds frames: a baseline, a folder of PNGs, a GIF, a PNG, an APNG or a video.
import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { InputError } from '../model/errors.js';
import type { Task } from '../model/task.js';
import { frameNumberOf, numberedName } from '../io/numbered-name.js';
import { listPngs } from '../io/png-series.js';
import { reading } from '../io/target.js';
import { sequenceOfAnimation, readAnimation } from './animations.js';
import { isBaseline, openBaseline } from './baseline/open.js';
import { haveSameBytes, readHead, readPngFrame } from './files.js';
import type { ImageSequence } from './sequence.js';
import { kindOf, refuseLfsPointer } from './signature.js';
import { openVideo } from './video.js';

/** Whether a path is for `openSequence`, which also explains why WebP cannot be read. */
export async function isPictures(path: string): Promise<boolean> {
  const entry = await stat(path).catch(() => undefined);
  if (!entry) return numberedName(path)?.suffix.toLowerCase().endsWith('.png') ?? false;
  if (entry.isDirectory()) return (await isBaseline(path)) || (await listPngs(path)).length > 0;
  // Bytes taken from a pipe would be lost to its reader.
  return entry.isFile() && kindOf(await readHead(path)) !== undefined;
}

export async function openSequence(path: string, task: Task): Promise<ImageSequence> {
  const pattern = numberedName(path);
  if (pattern && !existsSync(path)) {
    // Frames are taken however their numbers are padded.
    const digitsIn = (name: string): number =>
      name.length - (pattern.prefix + pattern.suffix).length;
    const names = (await listPngs(dirname(path))).filter(
      (name) => frameNumberOf({ ...pattern, digits: digitsIn(name) }, name) !== undefined,
    );
    return sequenceOfFiles(path, dirname(path), names);
  }
  if ((await reading(path, stat(path))).isDirectory()) {
    if (await isBaseline(path)) return openBaseline(path, undefined, task);
    return sequenceOfFiles(path, path, await listPngs(path));
  }
  const head = await readHead(path);
  refuseLfsPointer(path, head);
  const kind = kindOf(head);
  if (kind === 'video') return openVideo(path, task);
  if (kind === 'webp') {
    throw new InputError(`${path}: WebP cannot be compared`, { hint: 'Render it as APNG too.' });
  }
  if (kind !== 'picture') {
    throw new InputError(`cannot read ${path}: it is not a PNG, a GIF or a video`, {
      hint: 'Render a pattern first, or compare it with a baseline by lifereel check.',
    });
  }
  const animation = await readAnimation(path);
  return animation ? sequenceOfAnimation(path, animation) : sequenceOfFiles(path, '', [path]);
}

async function isVideo(path: string): Promise<boolean> {
  const entry = await stat(path).catch(() => undefined);
  return !!entry?.isFile() && kindOf(await readHead(path)) === 'video';
}

/** Nothing, unless both are videos. They are opened side by side, and equal bytes only once. */
export async function openVideos(
  first: string,
  second: string,
  task: Task,
): Promise<ImageSequence[] | undefined> {
  if (!(await isVideo(first)) || !(await isVideo(second))) return undefined;
  if (await haveSameBytes(first, second)) {
    const original = await openVideo(first, task);
    return [original, { ...original, name: second, copyOf: original }];
  }
  const openings = [first, second].map((path) => openVideo(path, task));
  // No process outlives an error, and the first side's error comes first.
  await Promise.allSettled(openings);
  return Promise.all(openings);
}

function sequenceOfFiles(name: string, folder: string, files: readonly string[]): ImageSequence {
  return {
    name,
    frameCount: files.length,
    async *frames() {
      for (const file of files) yield await readPngFrame(folder ? join(folder, file) : file);
    },
  };
}
