import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { workspace } from '../support/command.js';

const ROOT = resolve(import.meta.dirname, '../..');

test("the matcher follows vitest's habits", () => {
  const cwd = workspace().folder;
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(ROOT, join(cwd, 'node_modules/lifereel'), 'junction');
  symlinkSync(join(ROOT, 'node_modules/vitest'), join(cwd, 'node_modules/vitest'), 'junction');
  writeFileSync(
    join(cwd, 'a.test.mjs'),
    `import 'lifereel/vitest';
    import { expect, test } from 'vitest';
    const scene = { pattern: 'blinker', frames: 2, view: '-1,-1,5,5', rule: process.env.RULE };
    test('blinks', () => expect(scene).toMatchFrames('blinker'));`,
  );
  const vitest = (env: object, ...args: string[]) => {
    const { status, stdout, stderr } = spawnSync(
      process.execPath,
      ['node_modules/vitest/vitest.mjs', 'run', ...args],
      { cwd, env: { NO_COLOR: '1', ...env }, encoding: 'utf8' },
    );
    return `${stdout}${stderr}status ${status}`;
  };
  expect(vitest({ CI: '1' })).toMatch(/there is no baseline[^]*status 1$/);
  expect(vitest({})).toMatch(/1 written[^]*status 0$/);
  expect(existsSync(join(cwd, '__frames__/a.test.mjs/blinker/0001.png'))).toBe(true);
  expect(vitest({ RULE: 'B/S23' })).toMatch(
    /generation 1: 2 cells differ[^]*vitest run -u[^]*status 1$/,
  );
  expect(vitest({ RULE: 'B/S23' }, '-u')).toMatch(/1 updated[^]*status 0$/);
});
