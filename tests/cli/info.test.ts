import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { workspace } from '../support/command.js';

test('one line per pattern, and a bad file does not stop the rest', async () => {
  const { run, path } = workspace();
  writeFileSync(path('bar.rle'), 'x = 4, y = 1\n4o!');
  writeFileSync(path('prose.txt'), 'Dear reader, this is no pattern.\n');
  const { status, stdout } = await run('info prose.txt bar.rle --json --start 2');
  const [bad, good] = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(status).toBe(2);
  expect(bad).toEqual({ file: 'prose.txt', error: expect.stringContaining('prose.txt') });
  expect(good).toEqual({
    file: 'bar.rle',
    format: 'rle',
    rule: 'B3/S23',
    generation: 2,
    population: 6,
    bounds: { x: 0, y: -1, width: 4, height: 3 },
  });
});

test('--period names the kind, the period and the displacement', async () => {
  const { stdout } = await workspace().run('info glider --period --json');
  expect(JSON.parse(stdout)).toMatchObject({
    kind: 'spaceship',
    period: 4,
    displacement: { x: 1, y: 1 },
  });
});

test('a population past 2^53 is printed exactly', async () => {
  // One cell, then 30 levels of four equal quadrants, then a level with one cell more.
  const levels = Array.from(
    { length: 30 },
    (_, index) => `${index + 4}${` ${index + 1}`.repeat(4)}`,
  );
  const lone = Array.from(
    { length: 30 },
    (_, index) => `${index + 4} ${index ? index + 31 : 1} 0 0 0`,
  );
  const input = ['[M2]', '*$', ...levels, ...lone, '34 31 61 0 0', ''].join('\n');
  const { stdout } = await workspace().run('info - --json', { input });
  expect(stdout).toContain(`"population":${4n ** 30n + 1n},`);
});

test('control characters in a name do not reach the terminal', async () => {
  const { stderr } = await workspace().run(['info', 'no\x1b[2Jfile.rle']);
  expect(stderr).toContain('file.rle');
  expect(stderr).not.toContain('\x1b');
});

test.each([
  ['patterns', 'gosper-gun'],
  ['rules', 'B36/S23'],
  ['themes', 'dark'],
  ['colormaps', 'viridis'],
])('list %s shows %s', async (topic, name) => {
  expect((await workspace().run(['list', topic])).stdout).toContain(name);
});
