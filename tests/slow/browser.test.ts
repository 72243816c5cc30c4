// Plays each format in a real Chromium, and checks its size, duration and colours.
import { readFileSync, writeFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { chromium, type Browser } from 'playwright-core';
import { PNG } from 'pngjs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { render } from '../../src/index.js';
import { workspace } from '../support/command.js';
import { findProgram } from '../support/programs.js';

const executablePath = findProgram('chromium');
const [DEAD, ALIVE] = [
  [0x44, 0x01, 0x54],
  [0xfd, 0xe7, 0x25],
];
/** A blinker in 5x5 cells of 16 pixels: flat, upright, flat, upright, over two seconds. */
const SCENE = { pattern: 'blinker', gridSize: 5, cellSize: 16, frames: 4, fps: 2 };

describe.skipIf(!executablePath)('Chromium', () => {
  let browser: Browser;
  beforeAll(
    async () =>
      void (browser = await chromium.launch({
        executablePath,
        args: ['--force-color-profile=srgb'],
      })),
  );
  afterAll(() => browser.close());

  async function show(format: string, tag: string, more = {}) {
    const { path } = workspace();
    await render({ ...SCENE, ...more, output: path(`a.${format}`) });
    writeFileSync(path('page.html'), `<${tag} id="subject" muted src="a.${format}">`);
    const page = await browser.newPage();
    await page.goto(pathToFileURL(path('page.html')).href);
    const subject = page.locator('#subject');
    /** Which way the blinker lies, judged by colours that must be within `tolerance`. */
    async function pose(tolerance: number) {
      const { width, height, data } = PNG.sync.read(await subject.screenshot());
      expect([width, height]).toEqual([80, 80]);
      const has = (x, y, colour) =>
        colour.every(
          (value, channel) =>
            Math.abs(data[((y * 16 + 8) * 80 + x * 16 + 8) * 4 + channel] - value) <= tolerance,
        );
      if (has(1, 2, ALIVE) && has(2, 1, DEAD)) return 'flat';
      return has(2, 1, ALIVE) && has(1, 2, DEAD) ? 'upright' : 'neither';
    }
    return { page, subject, pose, path };
  }

  test.each([
    ['mp4', 'small'],
    ['mp4', 'balanced'],
    ['mp4', 'high'],
    ['webm', 'balanced'],
  ])('plays %s at %s quality', async (format, quality) => {
    const { subject, pose } = await show(format, 'video', { quality });
    await expect
      .poll(() => subject.evaluate((video: HTMLVideoElement) => video.readyState), {
        timeout: 20_000,
      })
      .toBe(4);
    expect(await pose(4)).toBe('flat');
    const duration = await subject.evaluate(async (video: HTMLVideoElement) => {
      await video.play();
      await new Promise((resolve) => video.addEventListener('ended', resolve));
      return video.duration;
    });
    expect(duration).toBeCloseTo(2, 2);
    expect(await pose(4)).toBe('upright');
  });

  test.each([
    ['gif', 'image/gif'],
    ['apng', 'image/png'],
    ['webp', 'image/webp'],
  ])('plays %s', async (format, type) => {
    const { page, pose, path } = await show(format, 'img');
    for (const next of ['upright', 'flat'])
      await expect.poll(() => pose(0), { timeout: 20_000 }).toBe(next);
    const bytes = [...readFileSync(path(`a.${format}`))];
    const played = await page.evaluate(
      async ([bytes, type]) => {
        const decoder = new ImageDecoder({
          data: new Uint8Array(bytes as number[]),
          type: type as string,
        });
        await decoder.tracks.ready;
        await decoder.completed;
        const { frameCount, repetitionCount } = decoder.tracks.selectedTrack!;
        let microseconds = 0;
        for (let frameIndex = 0; frameIndex < frameCount; frameIndex++)
          microseconds += (await decoder.decode({ frameIndex })).image.duration!;
        return { frameCount, repetitionCount, microseconds };
      },
      [bytes, type],
    );
    expect(played).toEqual({ frameCount: 4, repetitionCount: Infinity, microseconds: 2e6 });
  });
});
