import { expect, test } from 'vitest';
import '../../src/vitest.js';

test('a glider wraps round a torus', async () => {
  await expect({ glider: true, gridSize: 6, frames: 4, step: 5, cellSize: 16 }).toMatchFrames(
    'torus',
  );
});

test('a gun leaves trails between grid lines', async () => {
  const look = { theme: 'ember', colorBy: 'trail', grid: true, cellSize: 8 } as const;
  await expect({ pattern: 'gosper-gun', start: 60, frames: 2, ...look }).toMatchFrames('trails');
});

test('a figure has a title, axes, a plot and a caption', async () => {
  const overlays = { title: '{name}', caption: 'generation {generation}', axes: true, plot: true };
  await expect({ pattern: 'pulsar', theme: 'light', frames: 3, ...overlays }).toMatchFrames(
    'figure',
  );
});

test('a zoom goes from cells to shades of density', async () => {
  const camera = { cellSize: '4..1/4', size: '128x96' };
  await expect({ gridSize: '512x384', start: 30, frames: 3, ...camera }).toMatchFrames('zoom');
});
