import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { PNG } from 'pngjs';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { encodePng } from '../../src/codecs/index.js';
import type { Frame } from '../../src/model/frame.js';
import { encodeFolder, joinVideos, playback, readFingerprint } from '../../src/sinks/index.js';
import {
  cellFrame,
  gifFrames,
  VIRIDIS,
  greys,
  hex,
  naiveRgba,
  noiseFrames,
  reelOf,
} from '../codecs/frames.js';
import { findProgram } from '../support/programs.js';
import { collector, decoded, isWindows, save, scratch, worstError } from './helpers.js';

const ffmpeg = findProgram('ffmpeg');
const ffprobe = findProgram('ffprobe');
const pillow = [findProgram('python3'), findProgram('/usr/bin/python3')].find(
  (python) => python && spawnSync(python, ['-c', 'import PIL']).status === 0,
);

const probe = (path: string, entries: string) =>
  JSON.parse(
    String(execFileSync(ffprobe!, ['-v', 'error', '-show_entries', entries, '-of', 'json', path])),
  );

const PLAY_WEBP = `
import json, sys
from PIL import Image, ImageSequence
image = Image.open(sys.argv[1])
frames = [(f.convert('RGBA').tobytes().hex(), f.info['duration']) for f in ImageSequence.Iterator(image)]
print(json.dumps({'loop': image.info['loop'], 'frames': frames}))`;

/** Frames in each of PNG's colour types, under names that do not sort as text. */
function writeMixedPngs(folder: string, frames: Frame[]) {
  mkdirSync(folder);
  frames.forEach((frame, number) => {
    const png = Object.assign(new PNG(frame), { data: naiveRgba(frame) });
    const colorType = ([6, 2] as const)[number % 3];
    const bytes = colorType ? PNG.sync.write(png, { colorType }) : encodePng(frame);
    writeFileSync(`${folder}/frame ${number + 8}.png`, bytes);
  });
}

afterEach(() => void vi.unstubAllEnvs());

describe.for(['system', 'bundled'])('the %s ffmpeg', (route) => {
  beforeEach(({ skip }) => {
    if (route === 'system') return skip(!ffmpeg);
    vi.stubEnv('FFMPEG_PATH', '');
    vi.stubEnv('PATH', '');
  });

  test.for(['mp4', 'webm'])('%s has every frame, the hold and the fingerprint', async (format) => {
    const name = isWindows ? `a.${format}` : `-gen:1 '100%d' "ж".${format}`;
    const at = scratch();
    const frames = noiseFrames(4);
    const notes: string[] = [];
    const size = await save(at(name), frames, {
      reel: { grain: 8, cellSize: 8, holdSeconds: 0.1 },
      fingerprint: () => 'abc123',
      task: { onNote: (note) => notes.push(note) },
    });
    expect(worstError(await decoded(at(name)), [...frames, frames[3], frames[3]])).toBeLessThan(3);
    expect(await readFingerprint(at(name))).toBe('abc123');
    expect([size, readdirSync(at())]).toEqual([readFileSync(at(name)).length, [name]]);
    expect(notes).toEqual(route === 'bundled' ? [expect.stringContaining('bundled')] : []);
  });

  test('WebP is lossless, and lasts as long as it should', async ({ skip }) => {
    const path = scratch()('a.webp');
    const frames = noiseFrames(
      3,
      5,
      3,
      greys(4, (index) => 85 * index),
    );
    await save(path, frames, {
      reel: { holdSeconds: 1, repeats: false },
      fingerprint: () => 'odd',
    });
    expect(await readFingerprint(path)).toBe('odd');
    skip(!pillow);
    expect(JSON.parse(String(execFileSync(pillow!, ['-c', PLAY_WEBP, path])))).toEqual({
      loop: 1,
      frames: hex(frames.map(naiveRgba)).map((pixels, number) => [pixels, number < 2 ? 50 : 1050]),
    });
  });

  test.for<'mp4' | 'mkv'>(route === 'system' ? ['mp4', 'mkv'] : ['mkv'])(
    '%s parts join with exact timestamps',
    async (format, { skip }) => {
      const at = scratch();
      const frames = noiseFrames(4);
      const part = at(`it's a part.${format}`);
      await save(part, frames, { reel: { framesPerSecond: 30 } });
      await joinVideos(Array(6).fill(part), { path: at('all') }, format, {}, 'whole');
      expect(worstError(await decoded(at('all')), Array(6).fill(frames).flat())).toBeLessThan(3);
      expect(await readFingerprint(at('all'))).toBe('whole');
      skip(!ffprobe);
      const { packets } = probe(at('all'), 'packet=pts_time');
      const times = packets.map(({ pts_time }) => Math.round(1000 * pts_time));
      expect(times).toEqual(Array.from({ length: 24 }, (_, number) => Math.round(number / 0.03)));
    },
  );

  test('a folder of mixed PNGs becomes a video and a GIF, in numeric order', async () => {
    const at = scratch();
    const frames = noiseFrames(5, 4, 8, [...VIRIDIS, [0, 255, 0, 255]]);
    writeMixedPngs(at('100%d'), frames);
    const encode = (format: 'mp4' | 'gif') =>
      encodeFolder(
        at('100%d'),
        { path: at(format) },
        { format, framesPerSecond: 20, quality: 'high' },
        {},
      );
    expect(await encode('mp4')).toMatchObject({ width: 32, height: 32, frames: 5 });
    expect(worstError(await decoded(at('mp4')), frames)).toBeLessThan(2);
    expect((await encode('gif')).bytes).toBe(readFileSync(at('gif')).length);
    const pictures = gifFrames(readFileSync(at('gif'))).map((rgba) => ({ rgba }));
    expect(worstError(pictures, frames)).toBeLessThan(1);
  });

  test('a file that is no video is named', async () => {
    const path = scratch()('a.mp4');
    writeFileSync(path, 'not a video');
    await expect(decoded(path)).rejects.toThrow(`cannot read ${path} as a video`);
  });
});

test('15x15 pixels of green are padded to 16x16 with the background, and stay green', async () => {
  const path = scratch()('a.mov');
  const frame = cellFrame(15, 15, 1, () => 1, [
    [0, 0, 0, 255],
    [0, 255, 0, 255],
  ]);
  await save(path, [frame], { quality: 'high' });
  const [{ width, height, rgba }] = await decoded(path);
  expect([width, height]).toEqual([16, 16]);
  [0, 255, 0].forEach((value, channel) =>
    expect(Math.abs(rgba[channel] - value)).toBeLessThanOrEqual(2),
  );
  expect(rgba[4 * 15 + 1]).toBeLessThan(64);
});

test('a stream gets the same bytes as a file, with the index at the front', async () => {
  const path = scratch()('a.mp4');
  const { stream, bytes } = collector();
  await Promise.all([path, { stream }].map((to) => save(to, noiseFrames(3), { format: 'mp4' })));
  expect(bytes().equals(readFileSync(path))).toBe(true);
  expect(bytes().indexOf('moov')).toBeLessThan(bytes().indexOf('mdat'));
});

test.skipIf(!ffprobe).for(['small', 'balanced', 'high'] as const)(
  '%s video suits browsers',
  async (quality) => {
    const path = scratch()('a.mp4');
    await save(path, noiseFrames(5), { quality, reel: { framesPerSecond: 1000 / 70 } });
    expect(probe(path, 'stream').streams[0]).toMatchObject({
      profile: 'High',
      pix_fmt: 'yuv420p',
      color_range: 'tv',
      color_space: 'bt709',
      color_transfer: 'bt709',
      color_primaries: 'bt709',
      has_b_frames: 0,
      r_frame_rate: '100/7',
    });
  },
);

test('a folder with no frames, a stray size or a broken file is refused', async () => {
  const at = scratch();
  const options = { format: 'mp4', framesPerSecond: 30, quality: 'small' } as const;
  const encode = () => encodeFolder(at(), { path: at('a.mp4') }, options, {});
  await expect(encode()).rejects.toThrow('holds no PNG files');
  writeFileSync(at('1.png'), encodePng(noiseFrames(1, 3, 5)[0]));
  writeFileSync(at('2.png'), encodePng(noiseFrames(1, 4, 5)[0]));
  await expect(encode()).rejects.toThrow('2.png is 20x20');
  writeFileSync(at('2.png'), 'text');
  await expect(encode()).rejects.toThrow('2.png is not a whole PNG');
  expect(readdirSync(at())).toEqual(['1.png', '2.png']);
  writeFileSync(at('2.png'), readFileSync(at('1.png')));
  expect(await encode()).toMatchObject({ width: 16, height: 16, frames: 2 });
});

test('parts of another codec or kind are not joined', async () => {
  const at = scratch();
  const join = (name: string) => joinVideos([at(name)], { path: at('a.webm') }, 'webm', {});
  await Promise.all(['a.mp4', 'a.gif'].map((name) => save(at(name), noiseFrames(1))));
  await expect(join('a.mp4')).rejects.toThrow('holds H.264, not VP9');
  await expect(join('a.gif')).rejects.toThrow('is not a video');
});

test.each([
  ['mp4', { width: 16, height: 16, seconds: 1.1 }],
  ['gif', { width: 15, height: 15, seconds: 1.2 }],
  ['frames', { width: 15, height: 15 }],
] as const)(
  'the playback of %s allows for padding, the hold and the fastest rate',
  (format, expected) => {
    const reel = reelOf(noiseFrames(10, 3, 5), { framesPerSecond: 100, holdSeconds: 1 });
    expect(playback(format, reel)).toEqual(expected);
  },
);

test('encoding puts white behind dark cells on a transparent background', async () => {
  const at = scratch();
  const frame = cellFrame(2, 1, 16, (x) => x, [
    [0, 0, 0, 0],
    [0, 0, 0, 255],
  ]);
  writeFileSync(at('0.png'), encodePng(frame));
  await encodeFolder(
    at(),
    { path: at('a.mp4') },
    { format: 'mp4', framesPerSecond: 1, quality: 'high' },
    {},
  );
  const onWhite: Frame = { ...frame, palette: [[255, 255, 255, 255], frame.palette[1]] };
  expect(worstError(await decoded(at('a.mp4')), [onWhite])).toBeLessThan(2);
});
