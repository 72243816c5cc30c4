import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { LIFEREEL, workspace } from '../support/command.js';

const ENDLESS = '--grid-size 500 --rule seeds --frames 100000';

describe.skipIf(process.platform === 'win32')('signals', () => {
  test.each([
    ['SIGINT', 130, 'old.gif'],
    ['SIGTERM', 143, 'old.mp4'],
    ['SIGINT', 130, 'old.txt'],
  ] as const)('%s gives status %i, and leaves only %s as it was', async (signal, status, name) => {
    const { start, path, files } = workspace();
    writeFileSync(path(name), 'earlier');
    const { child, ended } = start(`${ENDLESS} -o ${name}`);
    await vi.waitFor(() => expect(files()).toHaveLength(2), { timeout: 30_000 });
    child.kill(signal);
    expect(await ended).toMatchObject({ status, stderr: expect.not.stringMatching(/\n\s+at /) });
    expect(files()).toEqual([name]);
    expect(readFileSync(path(name), 'utf8')).toBe('earlier');
  });

  test('a signal that comes twice still clears up', async () => {
    const { path, files } = workspace();
    const echo = `process.once('SIGINT', () => setImmediate(() => process.kill(process.pid, 'SIGINT')))`;
    const preload = `--import=data:text/javascript,${encodeURIComponent(echo)}`;
    const child = spawn(process.execPath, [
      preload,
      LIFEREEL,
      ...ENDLESS.split(' '),
      '-o',
      path('a.gif'),
    ]);
    await vi.waitFor(() => expect(files()).toHaveLength(1), { timeout: 30_000 });
    child.kill('SIGINT');
    expect(await once(child, 'exit')).toEqual([130, null]);
    expect(files()).toEqual([]);
  });

  test('a long jump answers SIGINT', async () => {
    const { child, ended } = workspace().start(
      'info --seed random --grid-size 2000 --rule seeds --start 2^40',
    );
    await once(child.stderr, 'readable');
    child.kill('SIGINT');
    expect((await ended).status).toBe(130);
  });

  test('a build on several threads clears up after SIGTERM', async () => {
    const { start, path, files } = workspace();
    const defaults = { 'grid-size': 500, rule: 'seeds', frames: 100_000 };
    const scenes = { a: { output: 'a.gif' }, b: { output: 'b.gif' }, c: { output: 'c.gif' } };
    writeFileSync(path('scenes.json'), JSON.stringify({ defaults, scenes }));
    const { child, ended } = start('build scenes.json --jobs 2');
    await vi.waitFor(() => expect(files()).toHaveLength(3), { timeout: 30_000 });
    child.kill('SIGTERM');
    expect((await ended).status).toBe(143);
    expect(files()).toEqual(['scenes.json']);
  });

  test('after SIGKILL the target is still the old file', async () => {
    const { start, path, files } = workspace();
    writeFileSync(path('old.gif'), 'earlier');
    const { child, ended } = start(`${ENDLESS} -o old.gif`);
    await vi.waitFor(() => expect(files()).toHaveLength(2), { timeout: 30_000 });
    child.kill('SIGKILL');
    await ended;
    expect(readFileSync(path('old.gif'), 'utf8')).toBe('earlier');
  });
});

test('a closed stdout ends the run in silence', async () => {
  const { start, files } = workspace();
  const { child, ended } = start(`${ENDLESS} -o - --format txt -o other.txt`);
  await once(child.stdout, 'readable');
  child.stdout.destroy();
  expect(await ended).toMatchObject({ status: 141, stderr: '' });
  expect(files()).toEqual([]);
});

test.skipIf(!existsSync('/dev/full'))('when one output fails, no other is replaced', async () => {
  const { run, path, files } = workspace();
  writeFileSync(path('old.txt'), 'earlier');
  const { status, stderr } = await run(
    'pulsar --frames 3 -o old.txt -o new/a.png -o /dev/full --format gif',
  );
  expect({ status, stderr }).toEqual({
    status: 2,
    stderr: expect.stringContaining('no space left'),
  });
  expect(files()).toEqual(['old.txt']);
  expect(readFileSync(path('old.txt'), 'utf8')).toBe('earlier');
});

test.each([
  ['pulsar -o a.mp4 -o b.gif --format gif', 'a.mp4 does not go with --format gif'],
  ['pulsar --no-frames -o a.gif', '--frames takes a value'],
  ['--quiet list patterns', 'the command list must come before any flag'],
  ['biuld scenes.yaml', 'Did you mean build?'],
  ['lwss a.gif', 'unexpected a.gif'],
])('%s says: %s', async (line, message) => {
  const { run, files } = workspace();
  expect(await run(line)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  expect(files()).toEqual([]);
});

test('an APNG may be named .png', async () => {
  const { run, path } = workspace();
  await run('blinker -o a.png --format apng');
  expect(readFileSync(path('a.png')).includes('acTL')).toBe(true);
});

test('info names the file whose rule it cannot run', async () => {
  const { run, path } = workspace();
  writeFileSync(path('odd.rle'), 'x = 3, y = 1, rule = Foo\n3o!');
  const { stderr } = await run('info glider odd.rle missing.rle');
  expect(stderr).toContain('lifereel: odd.rle: the rule Foo');
  expect(stderr).toContain('lifereel: missing.rle: there is no');
});
