// Joins parts that our own encoders wrote, without decoding their pixels. Every part opens with a
// whole frame, so it does not depend on the one before.
import { InputError } from '../model/errors.js';
import { apngTrailer } from './apng.js';
import { EXTENSION, trailer } from './gif/blocks.js';
import { chunk, PNG_SIGNATURE, uint32s } from './png.js';

export interface AnimationPart {
  readonly name: string;
  /** May be called more than once, so that one part at a time is in memory. */
  readonly read: () => Promise<Buffer>;
}

function damaged(name: string, kind: string): InputError {
  return new InputError(`${name} is not a whole ${kind} file`, {
    hint: 'Give the output the same extension as the parts, or render that part again.',
  });
}

const GIF_SCREEN_BYTES = 13;
const GIF_IMAGE = 0x2c;
const GIF_DESCRIPTOR_BYTES = 10;
const GIF_CONTROL = 0xf9;
const GIF_APPLICATION = 0xff;
const GIF_TRAILER = 0x3b;

function* gifPieces(file: Buffer, name: string, isFirst: boolean): Generator<Uint8Array> {
  if (file.toString('latin1', 0, 6) !== 'GIF89a') throw damaged(name, 'GIF');
  const tableSize = file[10] & 7;
  const table = file.subarray(GIF_SCREEN_BYTES, GIF_SCREEN_BYTES + (6 << tableSize));
  let at = GIF_SCREEN_BYTES + table.length;
  if (isFirst) yield file.subarray(0, at);
  while (file[at] !== GIF_TRAILER) {
    const start = at;
    const isImage = file[at] === GIF_IMAGE;
    if (!isImage && file[at] !== EXTENSION) throw damaged(name, 'GIF');
    at += isImage ? GIF_DESCRIPTOR_BYTES + 1 : 2;
    while (file[at] > 0) at += file[at] + 1;
    const block = file.subarray(start, ++at);
    if (isImage && !isFirst) {
      // Parts number their colours differently, so each image takes its part's table along.
      yield block.subarray(0, GIF_DESCRIPTOR_BYTES - 1);
      yield* [Uint8Array.of(0x80 | tableSize), table, block.subarray(GIF_DESCRIPTOR_BYTES)];
    } else if (isImage || block[1] === GIF_CONTROL || (isFirst && block[1] === GIF_APPLICATION)) {
      yield block;
    }
  }
}

export async function* spliceGifs(
  parts: readonly AnimationPart[],
  comment?: string,
): AsyncGenerator<Uint8Array> {
  for (const [index, { name, read }] of parts.entries()) {
    yield Buffer.concat([...gifPieces(await read(), name, index === 0)]);
  }
  yield trailer(comment);
}

function pngChunks(file: Buffer, name: string): { type: string; data: Buffer }[] {
  const chunks: { type: string; data: Buffer }[] = [];
  for (let at = PNG_SIGNATURE.length; at + 12 <= file.length;) {
    const type = file.toString('latin1', at + 4, at + 8);
    if (type === 'IEND' && chunks.some((seen) => seen.type === 'acTL')) return chunks;
    const end = at + 8 + file.readUInt32BE(at);
    chunks.push({ type, data: file.subarray(at + 8, end) });
    at = end + 4;
  }
  throw damaged(name, 'APNG');
}

export async function* spliceApngs(
  parts: readonly AnimationPart[],
  comment?: string,
): AsyncGenerator<Uint8Array> {
  let frameCount = 0;
  for (const { name, read } of parts) {
    frameCount += pngChunks(await read(), name).filter(({ type }) => type === 'fcTL').length;
  }
  yield PNG_SIGNATURE;
  let sequence = 0;
  for (const [index, { name, read }] of parts.entries()) {
    const chunks = pngChunks(await read(), name).flatMap(({ type, data }) => {
      if (type === 'fcTL' || type === 'fdAT') {
        return chunk(type, uint32s(sequence++), data.subarray(4));
      }
      if (index > 0) return type === 'IDAT' ? chunk('fdAT', uint32s(sequence++), data) : [];
      if (type === 'acTL') return chunk(type, uint32s(frameCount), data.subarray(4));
      return type === 'tEXt' ? [] : chunk(type, data);
    });
    yield Buffer.concat(chunks);
  }
  yield apngTrailer(comment);
}
