import { chmod, mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Destination } from './target.js';

/** A hidden folder of this run's own, where an output grows until it is complete. */
export function makeStagingFolder(parent: string): Promise<string> {
  return mkdtemp(join(parent, '.lifereel-'));
}

export function removeStagingFolder(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true, maxRetries: 3 });
}

/** Missing folders are made only now, so that a failed run has none to take back. */
export async function moveInto(
  staged: string,
  { path, mode }: Extract<Destination, { kind: 'file' }>,
): Promise<void> {
  // Some file systems keep no permissions.
  if (mode !== undefined) await chmod(staged, mode).catch(() => {});
  await mkdir(dirname(path), { recursive: true });
  await rename(staged, path);
}
