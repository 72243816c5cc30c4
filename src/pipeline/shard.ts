import { stat } from 'node:fs/promises';
import { InputError } from '../model/errors.js';
import type { Cells } from '../model/cells.js';
import { isQuadtree, type QuadNode } from '../model/quadtree.js';
import { FORMATS, type Format, type Quality } from '../sinks/index.js';
import type { FrameRange } from './film.js';
import { digestOf, fingerprintIn, type Part } from './fingerprint.js';
import { LOOK_OPTIONS } from './options/table.js';
import type { Job, Written } from './outputs.js';
import type { Stage } from './stage.js';

export interface Shard {
  readonly index: number;
  readonly count: number;
}

export function checkShardable(format: Format): void {
  if (FORMATS[format].medium === 'video' || ['gif', 'apng', 'frames'].includes(format)) return;
  throw new InputError(`${format} cannot be rendered in shards`, {
    hint: 'Use video, GIF, APNG or PNG frames.',
  });
}

export function shardRange({ index, count }: Shard, frameCount: number): FrameRange {
  if (count > frameCount) {
    throw new InputError(`${frameCount} frames cannot be split into ${count} shards`);
  }
  const edge = (parts: number): number => Math.floor((parts * frameCount) / count);
  return { first: edge(index - 1), end: edge(index) };
}

export function partOf(
  stage: Stage,
  job: Job,
  shard: Shard,
  quality: Quality,
  { width, height, frames, seconds = 0 }: Omit<Written, 'bytes'>,
): Part {
  return { ...shard, scene: sceneDigest(stage, job, quality), width, height, frames, seconds };
}

/** The job's part, if an earlier run has already written it. */
export async function finishedPart(
  stage: Stage,
  job: Job,
  shard: Shard,
  quality: Quality,
): Promise<Written | undefined> {
  const { path, target, format } = job;
  // What a function reads from outside itself cannot be hashed, so its part may be out of date.
  if (!('path' in target) || stage.setup.rule.family === 'custom') return undefined;
  const stats = await stat(target.path).catch(() => undefined);
  const part = stats?.isFile() ? (await fingerprintIn(target.path))?.part : undefined;
  if (!stats || part?.index !== shard.index || part.count !== shard.count) return undefined;
  if (part.scene !== sceneDigest(stage, job, quality)) return undefined;
  const { width, height, frames, seconds } = part;
  return { path, format, width, height, frames, seconds, bytes: stats.size, kept: true };
}

/** Equal wherever the frames would be: the pattern's path, the engine and the machine have no say. */
function sceneDigest({ scene, setup }: Stage, { plan, format }: Job, quality: Quality): string {
  const lookKeys = Object.keys(LOOK_OPTIONS) as (keyof typeof LOOK_OPTIONS)[];
  const look = [...lookKeys.map((key) => scene[key]), scene.downsample, scene.hold, scene.loop];
  const description = JSON.stringify(
    [look, plan, format, quality, { ...setup, cells: cellsDigest(setup.cells) }],
    (_, value: unknown) => (typeof value === 'function' ? String(value) : value),
  );
  return digestOf(description);
}

function cellsDigest(cells: Cells): string {
  if (isQuadtree(cells)) return JSON.stringify([nodeDigest(cells.root, new Map()), cells.centre]);
  const runs = new Float64Array(4096);
  let [digest, length] = ['', 0];
  cells.forEachRun((...run) => {
    runs.set(run, length);
    length = (length + run.length) % runs.length;
    if (length === 0) digest = digestOf(digest, runs);
  });
  return digestOf(digest, runs.subarray(0, length));
}

function nodeDigest(node: QuadNode | null, known: Map<QuadNode, string>): string {
  if (!node) return '';
  const digest =
    known.get(node) ??
    digestOf(
      'states' in node ? node.states : node.quadrants.map((each) => nodeDigest(each, known)).join(),
    );
  known.set(node, digest);
  return digest;
}
