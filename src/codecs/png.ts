import { promisify } from 'node:util';
import { crc32, deflate, deflateSync } from 'node:zlib';
import type { Palette } from '../model/colour.js';
import type { Frame } from '../model/frame.js';
import type { Size } from '../model/rect.js';
import { forEachRow } from './rows.js';

export const PNG_SIGNATURE = Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a);
const INDEXED_COLOUR = 3;
const FILTER_UP = 2;

export function uint32s(...values: number[]): Buffer {
  const bytes = Buffer.alloc(4 * values.length);
  values.forEach((value, i) => bytes.writeUInt32BE(value, 4 * i));
  return bytes;
}

export function chunk(type: string, ...data: Uint8Array[]): Buffer {
  const body = Buffer.concat([Buffer.from(type), ...data]);
  return Buffer.concat([uint32s(body.length - type.length), body, uint32s(crc32(body))]);
}

/** Everything that comes before the pixels. */
export function pngHead({ width, height }: Size, palette: Palette, bitDepth: number): Buffer {
  const alphas = palette.map(([, , , alpha]) => alpha);
  const translucent = alphas.slice(0, alphas.findLastIndex((alpha) => alpha < 255) + 1);
  return Buffer.concat([
    PNG_SIGNATURE,
    chunk('IHDR', uint32s(width, height), Uint8Array.of(bitDepth, INDEXED_COLOUR, 0, 0, 0)),
    chunk('PLTE', Uint8Array.from(palette.flatMap((colour) => colour.slice(0, 3)))),
    ...(translucent.length > 0 ? [chunk('tRNS', Uint8Array.from(translucent))] : []),
  ]);
}

/** Packs a line, `bitDepth` bits a pixel, writing `codes[index]` for each index. */
function packLine(line: Uint8Array, codes: Uint8Array, bitDepth: number, into: Uint8Array): void {
  const pixelsPerByte = 8 / bitDepth;
  for (let at = 0, x = 0; at < into.length; at++) {
    const end = x + pixelsPerByte;
    const last = Math.min(end, line.length);
    let byte = 0;
    while (x < last) byte = (byte << bitDepth) | codes[line[x++]];
    into[at] = byte << ((end - last) * bitDepth);
  }
}

/** The filtered lines of a frame. A repeat of the line above is all zeros under the Up filter. */
export function scanlines(frame: Frame, codes: Uint8Array, bitDepth: number): Uint8Array {
  const stride = 1 + Math.ceil((frame.width * bitDepth) / 8);
  const bytes = new Uint8Array(stride * frame.height);
  forEachRow(frame, (line, top, height) => {
    packLine(line, codes, bitDepth, bytes.subarray(top * stride + 1, (top + 1) * stride));
    for (let y = top + 1; y < top + height; y++) bytes[y * stride] = FILTER_UP;
  });
  return bytes;
}

/** Keeps only the colours that the frame shows, which decides the bits a pixel. */
function uncompressedPng(frame: Frame): { head: Buffer; lines: Uint8Array } {
  const isUsed = new Uint8Array(256);
  for (const { indices } of frame.bands) {
    for (let i = 0; i < indices.length; i++) isUsed[indices[i]] = 1;
  }
  const palette = frame.palette.filter((_, index) => isUsed[index]);
  let nextCode = 0;
  const codes = isUsed.map((used) => (used ? nextCode++ : 0));
  const bitDepth = [1, 2, 4].find((bits) => palette.length <= 2 ** bits) ?? 8;
  return { head: pngHead(frame, palette, bitDepth), lines: scanlines(frame, codes, bitDepth) };
}

function pngFile(head: Buffer, deflated: Buffer): Uint8Array {
  return Buffer.concat([head, chunk('IDAT', deflated), chunk('IEND')]);
}

export function encodePng(frame: Frame): Uint8Array {
  const { head, lines } = uncompressedPng(frame);
  return pngFile(head, deflateSync(lines));
}

/** The same bytes as `encodePng`, compressed on another thread. */
export async function encodePngInBackground(frame: Frame): Promise<Uint8Array> {
  const { head, lines } = uncompressedPng(frame);
  // Each full chunk waits for the main thread, which is busy with the next frame.
  const chunkSize = Math.max(1024, lines.length >> 2);
  return pngFile(head, await promisify(deflate)(lines, { chunkSize }));
}
