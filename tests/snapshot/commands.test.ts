import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { split } from 'shlex';
import { expect, test } from 'vitest';
import { check } from '../../src/index.js';
import { workspace } from '../support/command.js';

/** With no PATH there is no ffmpeg, and the command was not started by npm. */
function project() {
  const { folder, run } = workspace();
  const env = { PATH: '', FFMPEG_PATH: 'missing', npm_command: undefined };
  return { cwd: folder, lifereel: (...args: string[]) => run(args, { env }) };
}

test('a check goes from missing to failing to accepted', async () => {
  const { cwd, lifereel } = project();
  const baseline = "it's a $BASE; line";
  const args = ['check', 'a.rle', '--view', '-2,-2,9,9', '--frames', '4', '--baseline', baseline];
  const junit = () => readFileSync(join(cwd, 'junit.xml'), 'utf8');
  writeFileSync(join(cwd, 'a.rle'), '3o!');
  expect(await lifereel(...args, '--junit', 'junit.xml')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/no baseline[^]*--update/),
  });
  expect(junit()).toContain('errors="1"');
  expect(existsSync(join(cwd, baseline))).toBe(false);
  expect((await lifereel(...args, '--update')).status).toBe(0);

  writeFileSync(join(cwd, 'a.rle'), '3o4$4bo!');
  const { status, stdout } = await lifereel(...args, '--report', 'report', '--junit', 'junit.xml');
  expect(status).toBe(1);
  expect(stdout).toContain('frame 0, generation 0: 1 cell differs: (4, 4) should be dead');
  expect(junit()).toContain('failures="1"');
  expect(existsSync(join(cwd, 'report/0000-difference.png'))).toBe(true);

  const [program, ...accept] = split(stdout.trimEnd().split('\n').at(-1)!);
  expect(program).toBe('lifereel');
  expect((await lifereel(...accept)).stdout).toContain('4 frames, 1 written');
  expect(JSON.parse((await lifereel(...args, '--json')).stdout)).toMatchObject({ passed: true });
});

test('diff gives 0, 1 or 2, with no ffmpeg', async () => {
  const { lifereel } = project();
  await lifereel('pulsar', '--frames', '3', '-o', 'a.gif', '-o', 'a.apng', '-o', 'b.png');
  expect(await lifereel('diff', 'a.gif', 'a.apng')).toMatchObject({
    status: 0,
    stdout: 'All 3 frames match.\n',
  });
  expect((await lifereel('diff', 'a.gif', 'b.png')).status).toBe(1);
  expect((await lifereel('diff', 'a.gif', 'c.gif')).status).toBe(2);
});

test.each([
  { theme: 'dark' },
  { colorBy: 'trail' },
  { colorBy: 'age' },
  { colorBy: 'birth' },
] as const)('%o is a change of colours, not of cells', async (look) => {
  const scene = { pattern: 'pulsar', frames: 3, baseline: workspace().folder };
  await check({ ...scene, update: true });
  const { message } = await check({ ...scene, ...look });
  expect(message).toContain('only the colours differ');
  expect(message).not.toContain('should be');
});

test('a random seed is refused', async () => {
  await expect(
    check({ seed: 'random', baseline: workspace().folder, update: true }),
  ).rejects.toThrow('--seed random');
});
