import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { render } from '../../src/index.js';
import { readFingerprint, scratch } from '../output/helpers.js';
import { findProgram } from '../support/programs.js';

vi.mock('node:os', async (original) => ({ ...(await original()), availableParallelism: vi.fn() }));

const ffmpeg = findProgram('ffmpeg');
const SCENE = { gridSize: '240x135', cellSize: 8, frames: 120 };

beforeAll(() => void vi.stubEnv('FFMPEG_PATH', 'bundled'));
afterAll(() => void vi.unstubAllEnvs());

test.skipIf(!ffmpeg)('pictures, times and fingerprint do not depend on the cores', async () => {
  const at = scratch();
  const results = [];
  for (const cores of [1, 2]) {
    vi.mocked(availableParallelism).mockReturnValue(cores);
    const output = at(`${cores}.mp4`);
    await render({ ...SCENE, output });
    // Each run of x264 signs its work.
    expect(readFileSync(output, 'latin1').match(/x264 - core/g)).toHaveLength(cores);
    const frames = execFileSync(ffmpeg!, ['-v', 'error', '-i', output, '-f', 'framecrc', '-']);
    results.push([String(frames), await readFingerprint(output)]);
  }
  expect(results[1]).toEqual(results[0]);
});

test.skipIf(!ffmpeg).each(['mp4', 'webm'])(
  'nor do those of the installed ffmpeg, in %s',
  async (to) => {
    vi.stubEnv('FFMPEG_PATH', ffmpeg);
    onTestFinished(() => void vi.stubEnv('FFMPEG_PATH', 'bundled'));
    const at = scratch();
    const digests = new Set();
    for (const cores of [1, 2, 32]) {
      vi.mocked(availableParallelism).mockReturnValue(cores);
      const output = at(`${cores}.${to}`);
      await render({ ...SCENE, frames: 20, output });
      digests.add(String(execFileSync(ffmpeg!, ['-v', 'error', '-i', output, '-f', 'md5', '-'])));
    }
    expect(digests.size).toBe(1);
  },
);

test('a split video that is given up leaves nothing behind', async () => {
  vi.mocked(availableParallelism).mockReturnValue(2);
  const at = scratch();
  const controller = new AbortController();
  const onProgress = ({ stage, done }) => stage === 'rendering' && done > 90 && controller.abort();
  const task = { signal: controller.signal, onProgress };
  await expect(render({ ...SCENE, output: at('a.mp4') }, task)).rejects.toThrow('aborted');
  expect(readdirSync(at())).toEqual([]);
});
