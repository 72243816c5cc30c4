import { splitChunks, type Chunk } from '../../codecs/chunks.js';
import { InputError } from '../../model/errors.js';
import type { Animation, Layer } from './layers.js';
import { decodeImage } from './png.js';

const DISPOSALS = ['keep', 'clear', 'restore'] as const;
const SEQUENCE_NUMBER_BYTES = 4;

/** Hands each frame to the PNG decoder as a picture of its own. Null for a still PNG. */
export function parseApng(bytes: Buffer): Animation | null {
  const chunks = splitChunks(bytes);
  const control = chunks.find(({ type }) => type === 'acTL')?.data;
  if (!control) return null;
  const header = chunks[0].data;
  const colours = chunks.filter(({ type }) => type === 'PLTE' || type === 'tRNS');
  const layers: Layer[] = [];
  // Data before the first fcTL is the poster for viewers without APNG, and joins no layer.
  let compressed: Buffer[] = [];
  for (const { type, data } of chunks) {
    if (type === 'fcTL') layers.push(layerOf(data, header, colours, (compressed = [])));
    if (type === 'IDAT') compressed.push(data);
    if (type === 'fdAT') compressed.push(data.subarray(SEQUENCE_NUMBER_BYTES));
  }
  if (layers.length !== control.readUInt32BE(0)) throw new InputError('frames are missing');
  const [width, height] = [header.readUInt32BE(0), header.readUInt32BE(4)];
  return { width, height, repeats: control.readUInt32BE(4) !== 1, layers };
}

function layerOf(control: Buffer, header: Buffer, colours: Chunk[], compressed: Buffer[]): Layer {
  const [width, height, x, y] = [4, 8, 12, 16].map((offset) => control.readUInt32BE(offset));
  const ownHeader = (): Buffer => Buffer.concat([control.subarray(4, 12), header.subarray(8)]);
  return {
    area: { x, y, width, height },
    seconds: control.readUInt16BE(20) / (control.readUInt16BE(22) || 100),
    disposal: DISPOSALS[control[24]] ?? 'keep',
    blends: control[25] === 1,
    decode: async () => (await decodeImage(ownHeader(), colours, compressed)).pixels,
  };
}
