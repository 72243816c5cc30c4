import { readFileSync, type Dirent } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { InputError, OutputError } from '../model/errors.js';
import { completed, openByteSink } from '../sinks/bytes.js';
import { decodePng } from './decode/png.js';
import { once, type Print } from './footage.js';

/** Any failure to read or decode a file, as an error that names the file. */
export function unreadable(path: string, cause: unknown, hint?: string): InputError {
  const { code, message } = cause as NodeJS.ErrnoException;
  const reason = code === 'ENOENT' ? 'it does not exist' : message;
  return new InputError(`cannot read ${path}: ${reason}`, { hint, cause });
}

export async function readingFrom<Value>(
  path: string,
  read: () => Promise<Value> | Value,
  hint?: string,
): Promise<Value> {
  try {
    return await read();
  } catch (cause) {
    throw unreadable(path, cause, hint);
  }
}

export async function readPrint(path: string, hint?: string): Promise<Print> {
  // Frames are so small that a trip through the thread pool would cost more than the read.
  const png = await readingFrom(path, () => readFileSync(path), hint);
  return { png, picture: once(() => readingFrom(path, () => decodePng(png), hint)) };
}

/** A folder that does not exist is empty. Hidden files, such as .gitkeep, are left out. */
export function listFolder(folder: string): Promise<Dirent[]> {
  return readdir(folder, { withFileTypes: true }).then(
    (entries) => entries.filter(({ name }) => !name.startsWith('.')),
    (cause: NodeJS.ErrnoException) => {
      if (cause.code === 'ENOENT') return [];
      throw unreadable(folder, cause);
    },
  );
}

/** Replaces a file all at once, or leaves it as it was. */
export async function saveFile(path: string, content: Uint8Array | string): Promise<void> {
  const sink = await openByteSink({ path });
  await completed(sink, () => sink.write(content));
}

export function removeFile(path: string): Promise<void> {
  return rm(path, { force: true }).catch((cause: Error) => {
    throw new OutputError(`cannot remove ${path}: ${cause.message}`, { cause });
  });
}
