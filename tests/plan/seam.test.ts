import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { frames, parsePattern } from '../../src/index.js';

async function pictures(options) {
  const hashes: string[] = [];
  for await (const picture of frames({ cellSize: 3, ...options, loop: true })) {
    hashes.push(createHash('sha1').update(picture.rgba()).digest('hex'));
  }
  return hashes;
}

/** Renders two laps, so the second is stepped and painted in its own right. */
async function expectSeamless(options) {
  const lap = await pictures(options);
  expect(await pictures({ ...options, frames: 2 * lap.length })).toEqual([...lap, ...lap]);
  return lap;
}

const LOOKS = [
  {},
  { step: 7, grid: true },
  { colorBy: 'trail', step: 3 },
  { colorBy: 'age', history: 40 },
  { colorBy: 'birth', step: 2 },
  { cellSize: 2.5, colorBy: 'trail' },
  { cellSize: 1 / 4, colorBy: 'trail' },
  { step: 2 ** 40 + 1, colorBy: 'trail' },
];
const PATTERNS = ['pulsar', 'glider', 'weekender', 'gosper-gun'];

test.each(PATTERNS.flatMap((pattern) => LOOKS.map((look) => [pattern, look])))(
  '%s with %j is seamless',
  async (pattern, look) => {
    await expectSeamless({ pattern, ...look });
  },
);

test.each([
  ['a glider on a torus', { glider: true, gridSize: 8, colorBy: 'trail' }],
  ['a soup', { gridSize: 20, colorBy: 'age' }],
  ['a gun in its starting view', { gosper: true, edge: 'infinite', cellSize: 1 }],
  ['a window far down a stream', { pattern: 'gosper-gun', view: '200,180,30,30' }],
  ['a gun with trails, from --start', { pattern: 'gosper-gun', start: 500, colorBy: 'trail' }],
  ['the debris of a methuselah', { pattern: 'r-pentomino', colorBy: 'trail' }],
  ['a B0 rule', { pattern: parsePattern('3o$o!', 'b0'), rule: 'B017/S01', gridSize: 12 }],
])('%s is seamless, and moves', async (_, options) => {
  expect(new Set(await expectSeamless(options)).size).toBeGreaterThan(1);
});
