// Tells a recording from a pattern by reading no further than its second frame.
import { createReadStream, statSync, type Stats } from 'node:fs';
import { resolve } from 'node:path';
import { InputError } from '../../model/errors.js';
import type { Pattern } from '../../model/pattern.js';
import { printable } from '../../model/printable.js';
import type { CellMatrix, RecordingStream } from '../../model/recording.js';
import { builtInPattern } from '../../patterns/built-ins.js';
import { isNpy, NPY_PREFIX_BYTES } from '../../patterns/formats/npy.js';
import type { MatrixRows } from '../../patterns/from-matrix.js';
import {
  findPattern,
  patternFromMatrix,
  readPattern,
  type ReadOptions,
} from '../../patterns/index.js';
import type { LoadedPattern } from '../../patterns/loaded-pattern.js';
import { Source } from '../../patterns/source.js';
import type { Promised } from '../length.js';
import { copied, fileChunks, iteratorOf, unpackedReader, type ByteReader } from './bytes.js';
import { checkFrameFiles, folderFrames, frameFiles } from './folder.js';
import { isRowOfValues, matrixFrames, type Matrices } from './matrices.js';
import { npyFrames, type Reopen } from './npy.js';
import { boxOf, patternFrame } from './pattern-frame.js';
import type { Frames } from './states.js';
import { recordingOf } from './stream.js';
import { TextReader } from './text-reader.js';
import { textFrames } from './text.js';

/** A path or a pattern's name, bytes such as stdin's, one matrix, or many. */
export type RecordingSource = string | AsyncIterable<Uint8Array> | MatrixRows | Matrices;

export interface OpenOptions extends ReadOptions {
  /** Where paths start. */
  readonly cwd?: string;
  /** What to call a source that is not a path. */
  readonly name?: string;
}

type Opened = LoadedPattern | RecordingStream;

export function isRecording(opened: Pattern | RecordingStream): opened is RecordingStream {
  return 'frames' in opened;
}

/** A single pattern or matrix gives one frame. */
export async function openRecording(
  source: RecordingSource,
  options: OpenOptions = {},
): Promise<RecordingStream> {
  return asRecording(await openPatternOrRecording(source, options));
}

export async function openPatternOrRecording(
  source: RecordingSource,
  options: OpenOptions = {},
): Promise<Opened> {
  const opened = await (typeof source === 'string'
    ? openPath(source, options)
    : openIterable(source, options));
  return options.readAs === 'recording' ? asRecording(opened) : opened;
}

function asRecording(opened: Opened): RecordingStream {
  if (isRecording(opened)) return opened;
  const frames = [patternFrame(opened, boxOf(opened))];
  return { ...recordingOf(opened.name, opened.format, frames), name: opened.name };
}

function forOnePattern(options: OpenOptions): ReadOptions {
  return options.readAs === 'recording' ? { alive: options.alive } : options;
}

async function openPath(name: string, options: OpenOptions): Promise<Opened> {
  const path = resolve(options.cwd ?? '.', name);
  const stats = statsOf(path);
  try {
    if (stats?.isFile()) {
      const open: Reopen = () => unpackedReader(fileChunks(path));
      const reader = await open();
      const recording = await recordingIn(reader, name, options, open);
      if (recording) return recording;
      await reader.close();
    } else if (stats && !stats.isDirectory()) {
      return await openBytes(createReadStream(path), name, options);
    } else if (stats && !builtInPattern(name)) {
      const files = frameFiles(path);
      checkFrameFiles(printable(name), files);
      const frames = folderFrames(path, files, forOnePattern(options));
      if (files.length > 0) return recordingOf(name, 'folder', frames);
    }
  } catch (cause) {
    const { code, syscall } = cause as NodeJS.ErrnoException;
    if (!syscall) throw cause;
    throw new InputError(`${printable(name)}: the file cannot be read (${code})`, { cause });
  }
  return findPattern(name, options.cwd, forOnePattern(options));
}

/** `findPattern` says what is wrong with a path that has none. */
function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

async function openIterable(
  source: Exclude<RecordingSource, string>,
  options: OpenOptions,
): Promise<Opened> {
  if (Array.isArray(source) && (source.length === 0 || isRowOfValues(source[0]))) {
    return patternFromMatrix(source as MatrixRows, forOnePattern(options));
  }
  const iterator = iteratorOf<unknown>(source);
  const first = await iterator.next();
  const items = resumed(first, iterator);
  const isBytes =
    Symbol.asyncIterator in source && (first.done || first.value instanceof Uint8Array);
  if (isBytes)
    return openBytes(items as AsyncIterable<Uint8Array>, options.name ?? 'stdin', options);
  return recordingOf(options.name ?? 'recording', 'matrices', matrixFrames(items));
}

async function* resumed<T>(
  first: IteratorResult<T, unknown>,
  iterator: Iterator<T, unknown> | AsyncIterator<T, unknown>,
): AsyncGenerator<T> {
  try {
    for (let step = first; !step.done; step = await iterator.next()) yield step.value;
  } finally {
    await iterator.return?.();
  }
}

async function openBytes(
  chunks: AsyncIterable<Uint8Array>,
  name: string,
  options: OpenOptions,
): Promise<Opened> {
  const reader = await unpackedReader(chunks);
  const recording = await recordingIn(reader, name, options);
  return recording ?? readPattern(copied(reader.rest()), name, forOnePattern(options));
}

/** If there is none, a reader that cannot be reopened is back at its start. */
async function recordingIn(
  reader: ByteReader,
  name: string,
  options: OpenOptions,
  reopen?: Reopen,
): Promise<(RecordingStream & Promised) | undefined> {
  try {
    const head = await reader.peek(NPY_PREFIX_BYTES);
    const format = isNpy(head) ? 'npy' : 'text';
    if (!reopen) reader.mark();
    const frames =
      format === 'npy'
        ? await npyFrames(reader, reopen)
        : await textFrames(TextReader.of(reader, head), printable(name), options);
    if (!frames) return void reader.rewind();
    reader.forget();
    return { ...recordingOf(name, format, closing(frames, reader)), promised: frames.promised };
  } catch (error) {
    await reader.close();
    throw new Source(Buffer.alloc(0), printable(name)).blame(error);
  }
}

async function* closing(frames: Frames, reader: ByteReader): AsyncGenerator<CellMatrix> {
  try {
    yield* frames;
  } finally {
    await reader.close();
  }
}
