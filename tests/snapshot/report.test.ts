import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { PNG } from 'pngjs';
import { describe, expect, onTestFinished, test } from 'vitest';
import type { Film } from '../../src/model/frame.js';
import { Report, writeJunit } from '../../src/snapshot/index.js';
import { findProgram } from '../support/programs.js';
import { compare, filmOf, flipped, glider, save, scratch } from './films.js';

const path = scratch();
const run = glider(10);
const changed = filmOf(flipped(flipped(run, 3, 9, 1), 7, 3, 3).slice(0, 9));
const MARKUP = '</script><img src=x onerror="document.title=1"> <!-- & é';

async function report(actual: Film | string, folder = path()) {
  const writer = await Report.open(folder);
  const comparison = await compare(filmOf(run), actual, { onFrame: writer.add.bind(writer) });
  return writer.write(comparison, { expected: MARKUP, actual: 'new.gif' });
}

test('a report holds pictures of each frame that differs, and none from an earlier run', async () => {
  const folder = path();
  await report(await save(changed, path('.gif')), folder);
  const images = ['actual', 'difference', 'expected'];
  expect(readdirSync(folder)).toEqual([
    ...['0003', '0007'].flatMap((frame) => images.map((image) => `${frame}-${image}.png`)),
    '0009-expected.png',
    'index.html',
  ]);
  const changedCell = images.map((image) => {
    const { data, width } = PNG.sync.read(readFileSync(join(folder, `0003-${image}.png`)));
    return data.readUint32BE(4 * (5 * width + 37)).toString(16);
  });
  expect(changedCell).toEqual(['fde725ff', '72b2ff', '440154ff']);

  writeFileSync(join(folder, 'notes.md'), 'mine');
  await report(filmOf(run), folder);
  expect(readdirSync(folder)).toEqual(['index.html', 'notes.md']);
});

test.each(['index.html', '0000.png'])(
  "a report stays out of a folder with someone's %s",
  async (name) => {
    const folder = path();
    mkdirSync(folder);
    writeFileSync(join(folder, name), 'mine');
    await expect(report(changed, folder)).rejects.toThrow('is not from a report');
  },
);

describe.skipIf(!findProgram('chromium'))('in Chromium', () => {
  test('the page finds, scrubs and blinks, and its text stays text', async () => {
    const { chromium } = await import('playwright-core');
    const browser = await chromium.launch({ executablePath: findProgram('chromium') });
    onTestFinished(() => browser.close());
    const page = await browser.newPage({ offline: true });
    const [errors, requests]: unknown[][] = [[], []];
    page.on('pageerror', (error) => errors.push(error));
    page.on('request', (request) => requests.push(request.url()));
    const url = pathToFileURL(await report(changed)).href;
    await page.clock.install();
    await page.goto(url);
    await page.clock.pauseAt(Date.now() + 3_600_000);

    expect(await page.textContent('#expected figcaption span')).toBe(MARKUP);
    expect(await page.textContent('#position')).toBe('Frame 3, generation 3');
    expect(await page.textContent('#findings')).toBe('1 cell differs: (9, 1) should be dead');
    expect(await page.getAttribute('#actual circle', 'cx')).toBe('38');
    expect(await page.locator('img:visible').count()).toBe(3);
    const marks = await page.$$eval('#strip rect', (all) => all.map((r) => r.getAttribute('x')));
    expect(marks).toEqual(['2.5', '6.5', '8.5']);

    await page.click('#next');
    expect(await page.textContent('#findings')).toContain('(3, 3) should be alive');
    await page.fill('#scrubber', '9');
    expect(await page.textContent('#findings')).toBe('the actual run has ended');
    await page.click('#strip', { position: { x: 1, y: 5 } });
    expect(await page.textContent('#findings')).toBe('This frame matches.');

    await page.click('#blink');
    const shown = () => page.locator('figure:visible').getAttribute('id');
    expect(await shown()).toBe('expected');
    await page.clock.runFor(500);
    expect(await shown()).toBe('actual');

    expect(errors).toEqual([]);
    expect(requests).toEqual([url]);

    const junit = path('.xml');
    await writeJunit(junit, `${MARKUP}\x1b`, await compare(filmOf(run), changed));
    const parsed = await page.evaluate(
      (xml) => {
        const root = new DOMParser().parseFromString(xml, 'text/xml');
        return [
          root.querySelector('testcase')?.getAttribute('name'),
          root.querySelector('failure')?.textContent,
        ];
      },
      readFileSync(junit, 'utf8'),
    );
    expect(parsed).toEqual([`${MARKUP}\ufffd`, expect.stringContaining('(9, 1) should be dead')]);
  });
});

test('a JUnit file replaces an earlier one, and never a pattern', async () => {
  const [junit, pattern] = [path('.xml'), path('.rle')];
  for (const word of ['first', 'second']) await writeJunit(junit, 'a', new Error(word));
  expect(readFileSync(junit, 'utf8')).toContain('second');
  writeFileSync(pattern, '3o!');
  await expect(writeJunit(pattern, 'a', new Error('no'))).rejects.toThrow('is not XML');
  expect(readFileSync(pattern, 'utf8')).toBe('3o!');
});
