import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readSceneFile } from '../../src/commands/build/scene-file.js';
import { verify } from '../../src/index.js';
import { parseRender } from '../../src/options/render.js';
import { scratch } from '../support/scratch.js';

async function sceneWith(line: string, encoding: BufferEncoding = 'utf8') {
  const path = scratch()('scenes.yaml');
  writeFileSync(path, `\uFEFFscenes:\n  a:\n    output: a.gif\n    ${line}\n`, encoding);
  const [entry] = await readSceneFile(path);
  return parseRender(entry.request().options);
}

const LONG = 'w'.repeat(10_001);

test('a scene file may be in UTF-16, as PowerShell writes it', async () => {
  expect((await sceneWith('title: Café', 'utf16le')).title).toBe('Café');
});

test.each([
  ['the alias *s is inside what it stands for', 'shots: &s [{ shots: *s }]'],
  ['nested too deeply', `marks: ${'['.repeat(9000)}${']'.repeat(9000)}`],
  ['nested too deeply', `marks:\n      ${'- '.repeat(9000)}1\n    frames: 1`],
  ['marks.0.text: expected at most 10000 characters', `marks: [{ at: [0, 0], text: ${LONG} }]`],
  ['card: expected at most 10000 characters', `shots: [{ card: ${LONG} }]`],
  ['--label: expected', `label: 0,0,${LONG}`],
  ['in whole cells, got [ 0, 0, 0.5, 9 ]', 'marks: [{ box: [0, 0, 0.5, 9] }]'],
])('is refused: %s', async (message, line) => {
  await expect(sceneWith(line)).rejects.toThrow(message);
});

test('--crop is in pixels', async () => {
  await expect(verify('a.gif', { crop: '1,2' })).rejects.toThrow('X,Y,W,H in whole pixels');
});
