import { existsSync } from 'node:fs';
import * as v from 'valibot';
import { InputError } from '../model/errors.js';
import type { RecordingStream } from '../model/recording.js';
import type { Task } from '../model/task.js';
import { entriesOf, OptionError, parseOptions } from '../options/parse.js';
import { framesPerSecondOf } from '../options/scene.js';
import { DIFF_OPTIONS } from '../options/table.js';
import { isRecording, openPatternOrRecording } from '../recordings/read/index.js';
import type { OpenOptions, RecordingSource } from '../recordings/read/index.js';
import { CellSides, isImageSequence } from '../snapshot/cell-sides.js';
import {
  openSequence,
  openVideos,
  type Comparison,
  type ImageSequence,
} from '../snapshot/index.js';
import { compare, type DiffResult } from './compare.js';
import { checkRun, isPictures } from './open-run.js';

const diffSchema = v.strictObject(entriesOf(DIFF_OPTIONS));

export type DiffOptions = v.InferInput<typeof diffSchema>;
/** The path of pictures or of a recording, a recording's bytes, or its matrices. */
export type DiffSide = RecordingSource;

const CELLS_HINT = 'To compare only which cells live, whatever the size and look, add --cells.';

/** Compares any two runs: recordings, baselines, folders of PNGs, PNG, APNG and GIF files, or videos. */
export async function diff(
  expected: DiffSide,
  actual: DiffSide,
  options: DiffOptions = {},
  task: Task = {},
): Promise<DiffResult> {
  checkRun('diff: expected', expected);
  checkRun('diff: actual', actual);
  const settings = parseOptions(diffSchema, options);
  const framesPerSecond = framesPerSecondOf(settings);
  const [first, second] = await openSides(expected, actual, settings, task);

  if (settings.cells || !isImageSequence(first) || !isImageSequence(second)) {
    const sides = new CellSides({ ...settings, framesPerSecond }, task);
    try {
      const cells = await sides.read({ expected: first, actual: second });
      return await compare(cells.expected, cells.actual, settings, task);
    } finally {
      await sides.close();
    }
  }

  for (const [key, flag] of [
    ['gridSize', '--grid-size'],
    ['crop', '--crop'],
  ] as const) {
    if (settings[key]) throw new OptionError([key], `${flag} needs --cells`, CELLS_HINT);
  }
  // A limit on cells that was given, and not assumed, needs pictures in which cells can be found.
  const maxDiffCells = options.maxDiffCells === undefined ? undefined : settings.maxDiffCells;
  const result = await compare(first, second, { ...settings, maxDiffCells, framesPerSecond }, task);
  return differsInLook(result)
    ? { ...result, message: `${result.message}\n${CELLS_HINT}` }
    : result;
}

function differsInLook({ differences }: Comparison): boolean {
  const blamesCells = differences.some(({ cells, facts, hash }) => cells ?? facts ?? hash);
  return differences.length > 0 && !blamesCells;
}

type Opened = ImageSequence | RecordingStream;

async function openSides(
  expected: DiffSide,
  actual: DiffSide,
  options: OpenOptions,
  task: Task,
): Promise<Opened[]> {
  const arePaths = typeof expected === 'string' && typeof actual === 'string';
  const videos = arePaths && (await openVideos(expected, actual, task));
  if (videos) return videos;
  return [
    await openSide('expected', expected, options, task),
    await openSide('actual', actual, options, task),
  ];
}

async function openSide(
  role: string,
  side: DiffSide,
  { readAs, alive }: OpenOptions,
  task: Task,
): Promise<Opened> {
  const isPath = typeof side === 'string';
  if (isPath && (!existsSync(side) || (await isPictures(side)))) return openSequence(side, task);
  const name = isPath ? side : side === process.stdin ? 'stdin' : role;
  const refuse = (hint: string, cause?: Error): never => {
    const reason = 'it is not a PNG, a GIF or a video, nor a recording';
    throw new InputError(`cannot read ${name}: ${reason}`, { hint, cause });
  };
  const opened = await openPatternOrRecording(side, { readAs, alive, name }).catch((error) => {
    if (!(error instanceof InputError)) throw error;
    return refuse([error.message, error.hint].filter(Boolean).join('\n'), error);
  });
  if (isRecording(opened)) return opened;
  return refuse('Render a pattern first. For a recording of one frame, add --read-as recording.');
}
