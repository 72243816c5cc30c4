import type { Rgba } from '../model/colour.js';
import type { Frame, Reel } from '../model/frame.js';
import type { Size } from '../model/rect.js';
import { luma, opaquePalette } from './opaque.js';
import { forEachRow, repeatLine } from './rows.js';

/** Beyond this, the rounding in ffmpeg's scaler can move an edge by a pixel. */
const MAX_ENLARGEMENT = 8;

/** Converts frames to planar 4:2:0 in BT.709's limited range. Its size is even. */
export interface YuvConverter extends Size {
  /** Repeating each sample this many times each way gives the full picture, exactly. */
  readonly enlargement: number;
  readonly byteLength: number;
  readonly convert: (frame: Frame, planes: Uint8Array) => void;
}

/** Blue and red difference in the two halves of a word, so that one addition sums both. */
function packedChroma(colour: Rgba): number {
  const level = (channel: number, span: number): number =>
    Math.round(128 + ((224 / 255) * (channel - luma(colour))) / span);
  return level(colour[2], 1.8556) | (level(colour[0], 1.5748) << 16);
}

/** A square of the grain has to keep two pixels a side, which is one sample of chroma. */
function enlargementFor(grain: number): number {
  let factor = MAX_ENLARGEMENT;
  while (factor > 1 && grain % (2 * factor) !== 0) factor--;
  return factor;
}

export function evenSize({ width, height }: Size): Size {
  return { width: width + (width % 2), height: height + (height % 2) };
}

export function createYuvConverter(reel: Reel): YuvConverter {
  const enlargement = enlargementFor(reel.grain);
  const shrunk = { width: reel.width / enlargement, height: reel.height / enlargement };
  const { width, height } = evenSize(shrunk);
  const palette = opaquePalette(reel.palette);
  const lumas = Uint8Array.from(palette, (colour) => Math.round(16 + (219 / 255) * luma(colour)));
  const chromas = Int32Array.from(palette, packedChroma);
  const halfWidth = width / 2;
  const bluePlane = width * height;
  const redPlane = bluePlane * 1.25;

  // Index 0 is the background, so whatever these lines are not given is padding.
  const padding = new Uint8Array(width);
  const current = new Uint8Array(width);
  const above = new Uint8Array(width);

  function writeLuma(planes: Uint8Array, line: Uint8Array, top: number, count: number): void {
    const start = top * width;
    for (let x = 0; x < line.length; x++) planes[start + x] = lumas[line[x]];
    repeatLine(planes, start, width, count);
  }

  function writeChroma(
    planes: Uint8Array,
    [upper, lower]: Uint8Array[],
    row: number,
    count: number,
  ): void {
    const blue = bluePlane + row * halfWidth;
    const red = redPlane + row * halfWidth;
    for (let i = 0, x = 0; x < upper.length; i++, x += 2) {
      const left = chromas[upper[x]] + chromas[lower[x]];
      const sums = left + chromas[upper[x + 1]] + chromas[lower[x + 1]] + 0x20002;
      planes[blue + i] = sums >> 2;
      planes[red + i] = sums >> 18;
    }
    repeatLine(planes, blue, halfWidth, count);
    repeatLine(planes, red, halfWidth, count);
  }

  function writeRows(planes: Uint8Array, line: Uint8Array, top: number, count: number): void {
    writeLuma(planes, line, top, count);
    if (top % 2 === 1) writeChroma(planes, [above, line], top >> 1, 1);
    const firstPair = (top + 1) >> 1;
    const pairs = ((top + count) >> 1) - firstPair;
    if (pairs > 0) writeChroma(planes, [line, line], firstPair, pairs);
    if ((top + count) % 2 === 1) above.set(line);
  }

  function convert(frame: Frame, planes: Uint8Array): void {
    const visit = (line: Uint8Array, top: number, count: number): void => {
      current.set(line);
      writeRows(planes, current, top, count);
    };
    forEachRow(frame, visit, enlargement);
    if (shrunk.height < height) writeRows(planes, padding, height - 1, 1);
  }

  return { width, height, enlargement, byteLength: bluePlane * 1.5, convert };
}
