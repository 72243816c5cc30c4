import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { createCanvas } from '@napi-rs/canvas';
import { encode } from 'fast-png';
import { describe, expect, test } from 'vitest';
import { info, render } from '../../src/index.js';
import { parseScene } from '../../src/options/scene.js';
import { loadScene, planFor } from '../../src/scene/load.js';
import { scratch } from '../support/scratch.js';

const boundsOf = async (options) => (await info(options)).bounds!;

function saved(name: string, bytes: Uint8Array | string) {
  const path = scratch()(name);
  writeFileSync(path, bytes);
  return path;
}

/** White, with a black 16x8 block at (8, 16). */
function block(type) {
  const canvas = createCanvas(48, 32);
  const pen = canvas.getContext('2d');
  pen.fillStyle = 'white';
  pen.fillRect(0, 0, 48, 32);
  pen.fillStyle = 'black';
  pen.fillRect(8, 16, 16, 8);
  return canvas.toBuffer(type);
}

describe('text', () => {
  test('a hyphen is a solid bar, and a second line lies 30 cells below', async () => {
    const { bounds, population } = await info({ text: '-' });
    expect(Number(population)).toBe(bounds!.width * bounds!.height);
    expect(await boundsOf({ text: '-\r\n-\n' })).toEqual({
      ...bounds,
      height: bounds!.height + 30,
    });
  });

  test('an accent typed apart is the same letter', async () => {
    expect(await info({ text: 'e\u0301' })).toEqual(await info({ text: '\u00e9' }));
  });

  test('another font gives other cells, and is not reported as ignored', async () => {
    const font = createRequire(import.meta.url).resolve(
      '@fontsource/jetbrains-mono/files/jetbrains-mono-latin-300-normal.woff',
    );
    const notes: string[] = [];
    const light = await info({ text: 'H', font }, { onNote: (note) => notes.push(note) });
    expect(light.population).toBeLessThan((await info({ text: 'H' })).population);
    expect(notes).toEqual([]);
  });

  test.each([60, 400])('it fills most of a grid %i wide', async (width) => {
    const bounds = await boundsOf({ text: 'Life', gridSize: `${width}x200` });
    expect(bounds.width).toBeGreaterThan(0.7 * width);
    expect(Math.abs(2 * bounds.x + bounds.width - width)).toBeLessThanOrEqual(1);
  });

  test.each([
    [{ text: '日' }, /no "日"/],
    [{ text: ' ' }, /nothing to draw/],
    [{ text: 'lifereel', gridSize: 12 }, /not legible/],
    [{ text: 'a', pattern: 'glider' }, /--text and a pattern/],
    [{ text: 'a', image: 'a.png' }, /--text and --image/],
    [{ patterns: [{ text: 'a', pattern: 'glider' }] }, /exactly one/],
    [{ patterns: [{ at: '0,0' }] }, /exactly one/],
  ])('%j is refused', async (options, message) => {
    await expect(info(options)).rejects.toThrow(message);
  });

  test('it shares a world with a pattern', async () => {
    const both = await info({ patterns: [{ text: 'a' }, { pattern: 'glider', at: '40,0' }] });
    expect(both.population).toBe((await info({ text: 'a' })).population + 5n);
  });

  test.each([
    [{}, 130],
    [{ duration: 4 }, 80],
  ])('with %j a banner is wide, rests, and then shows each generation', async (time, frames) => {
    const scene = await loadScene(parseScene({ text: 'Go', ...time }), {});
    const { views, width, height } = await planFor(scene, 'animation');
    const shown = views.map(({ generation }) => generation);
    expect(width).toBeGreaterThan(3 * height);
    expect(shown).toHaveLength(frames);
    expect(shown.lastIndexOf(0)).toBeGreaterThan(30);
    expect(shown.at(-1)).toBeGreaterThan(15);
    expect(new Set(shown).size).toBe(shown.at(-1)! + 1);
  });
});

describe('image', () => {
  test.each(['image/png', 'image/jpeg', 'image/webp'])('%s is read only whole', async (type) => {
    const bytes = block(type);
    expect(await info({ image: saved('a', bytes) })).toMatchObject({
      population: 128n,
      bounds: { x: 8, y: 16, width: 16, height: 8 },
    });
    await expect(info({ image: saved('b', bytes.subarray(0, -20)) })).rejects.toThrow(/cut short/);
  });

  test('a GIF that was rendered from cells gives them back', async () => {
    const image = scratch()('a.gif');
    const look = { colors: 'white,black', cellSize: 1, frames: 1 };
    await render({ pattern: 'pulsar', ...look, output: image });
    expect((await info({ image, period: true })).period).toBe(3);
  });

  test('transparent black is not dark, and nor is yellow', async () => {
    const data = Uint8Array.of(0, 0, 0, 0, 0, 0, 0, 90, 255, 255, 0, 255, 0, 0, 255, 255);
    const image = saved('a.png', encode({ width: 4, height: 1, data }));
    expect(await boundsOf({ image })).toEqual({ x: 3, y: 0, width: 1, height: 1 });
  });

  test('the whole picture is scaled to the grid, and centred', async () => {
    const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 48 32">
      <rect x="8" y="16" width="16" height="8"/></svg>`;
    for (const image of [saved('a.svg', svg), saved('a.png', block('image/png'))]) {
      const bounds = await boundsOf({ image, gridSize: 96 });
      expect(bounds).toEqual({ x: 16, y: 48, width: 32, height: 16 });
    }
  });

  test('a size past the limit is refused from the header', async () => {
    const bytes = block('image/png');
    bytes.writeUInt32BE(9_000_000, 16);
    await expect(info({ image: saved('a.png', bytes) })).rejects.toThrow(/not 9000000x32/);
  });

  test("a GIF's first image says how large and how whole it is", async () => {
    const image = scratch()('a.gif');
    await render({
      pattern: 'block',
      colors: 'white,black',
      cellSize: 1,
      frames: 1,
      output: image,
    });
    const bytes = readFileSync(image);
    const padded = saved('b.gif', Buffer.concat([bytes, Buffer.alloc(100)]));
    expect((await info({ image: padded })).population).toBe(4n);
    const descriptor = bytes.indexOf(',\0\0\0\0');
    const cut = saved('c.gif', bytes.subarray(0, descriptor + 13));
    await expect(info({ image: cut })).rejects.toThrow(/cut short/);
    bytes.fill(0x70, descriptor + 5, descriptor + 9);
    await expect(info({ image: saved('d.gif', bytes) })).rejects.toThrow(/not 28784x28784/);
  });

  test('an SVG that is less than a pixel wide is refused', async () => {
    const svg = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 9999"></svg>';
    await expect(info({ image: saved('a.svg', svg) })).rejects.toThrow(/less than a pixel/);
  });

  test('no output may overwrite it', async () => {
    const image = saved('a.png', block('image/png'));
    for (const start of [{ image }, { patterns: [{ image }] }]) {
      await expect(render({ ...start, output: image })).rejects.toThrow(/is an input/);
    }
    expect(readFileSync(image)).toEqual(block('image/png'));
  });
});
