import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { InputError } from '../../model/errors.js';
import { parseMeanings } from '../../model/meaning.js';
import { contains } from '../../model/rect.js';
import type { Task } from '../../model/task.js';
import { reading } from '../../io/target.js';
import { readPngFrame } from '../files.js';
import type { Geometry } from '../geometry.js';
import type { ImageSequence } from '../sequence.js';
import { colourOf } from '../../codecs/decode/bitmap.js';
import { refuseLfsPointer } from '../signature.js';
import type { FrameEntry, StoredManifest } from './manifest.js';
import { FORMAT, MANIFEST_NAME, parseManifest } from './manifest.js';

export function hasManifest(folder: string): boolean {
  return existsSync(join(folder, MANIFEST_NAME));
}

/** Other programs keep a manifest.json beside their frames too. */
export async function isBaseline(folder: string): Promise<boolean> {
  return hasManifest(folder) && (await manifestText(folder)).includes(FORMAT);
}

async function manifestText(folder: string): Promise<string> {
  const path = join(folder, MANIFEST_NAME);
  const bytes = await reading(path, readFile(path));
  refuseLfsPointer(path, bytes);
  return new TextDecoder().decode(bytes);
}

export async function readManifest(folder: string): Promise<StoredManifest> {
  return parseManifest(await manifestText(folder), join(folder, MANIFEST_NAME));
}

function hasBlindSpot(frames: readonly FrameEntry[]): boolean {
  let geometry: Geometry;
  return frames.some(({ hash, bounds, camera: own }) => {
    geometry = own ?? geometry;
    return !hash && !!bounds && (geometry.level > 0 || !contains(geometry.region, bounds));
  });
}

/** `hint` says how to write the baseline, for each fault that an update mends. */
export async function openBaseline(
  folder: string,
  hint?: string,
  task: Task = {},
): Promise<ImageSequence> {
  if (!hasManifest(folder)) throw new InputError(`there is no baseline in ${folder}`, { hint });
  const manifest = await readManifest(folder);
  if ('updating' in manifest) {
    throw new InputError(`the last update of the baseline in ${folder} did not finish`, { hint });
  }
  const { frames, legend, framesPerSecond } = manifest;
  if (frames.length === 0)
    throw new InputError(`the baseline in ${folder} has no frames`, { hint });
  if (hasBlindSpot(frames)) {
    task.onNote?.(
      `The baseline in ${folder} has no hashes, so cells that it does not show may change unnoticed. An update adds them.`,
    );
  }
  const entries = Object.entries(legend);
  return {
    name: folder,
    legend: new Map(entries.map(([hex, text]) => [colourOf(hex), parseMeanings(text)])),
    frameCount: frames.length,
    framesPerSecond,
    async *frames() {
      let geometry;
      for (const { file, camera: own, hash, ...facts } of frames) {
        geometry = own ?? geometry;
        const image = await readPngFrame(join(folder, file), hint);
        yield { ...image, geometry, facts, hash: hash === undefined ? undefined : () => hash };
      }
    },
  };
}
