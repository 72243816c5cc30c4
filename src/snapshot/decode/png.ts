import { inflateSync } from 'node:zlib';
import type { DecodedPng } from 'fast-png';
import { joinChunks, splitChunks, type Chunk } from '../../codecs/chunks.js';
import { InputError } from '../../model/errors.js';
import type { Size } from '../../model/rect.js';
import { pack, requireSize, type Colour, type Picture } from '../picture.js';

const DEPTH_OFFSET = 8;
const COLOUR_TYPE_OFFSET = 9;
const INTERLACE_OFFSET = 12;
const INDEXED_COLOUR = 3;
/** By colour type. */
const CHANNELS = [1, 0, 3, 1, 2, 0, 4];
/** Four channels of 16 bits, and at worst a filter byte each. */
const MOST_BYTES_PER_PIXEL = 9;

/** The colours as they are stored: gamma and colour profiles are not applied. */
export async function decodePng(bytes: Buffer): Promise<Picture> {
  const chunks = splitChunks(bytes);
  const data = chunks.filter(({ type }) => type === 'IDAT').map(({ data }) => data);
  return decodeImage(chunks[0].data, chunks, data);
}

/** Decodes the image with this header and compressed data, in the colours that `chunks` give. */
export async function decodeImage(
  header: Buffer,
  chunks: readonly Chunk[],
  compressed: readonly Buffer[],
): Promise<Picture> {
  const size = { width: header.readUInt32BE(0), height: header.readUInt32BE(4) };
  requireSize(size);
  const data = Buffer.concat(compressed);
  requireFittingData(header, size, data);
  if (
    header[COLOUR_TYPE_OFFSET] === INDEXED_COLOUR &&
    !chunks.some(({ type }) => type === 'PLTE')
  ) {
    throw new InputError('it has no palette');
  }
  const png = joinChunks([
    { type: 'IHDR', data: header },
    ...chunks.filter(({ type }) => type === 'PLTE' || type === 'tRNS'),
    { type: 'IDAT', data },
  ]);
  return { ...size, pixels: pixelsOf(await decodeSamples(png, header[INTERLACE_OFFSET] !== 0)) };
}

/** The decoders would inflate any amount, and make up the end of the last line. */
function requireFittingData(header: Buffer, { width, height }: Size, data: Buffer): void {
  const lineBits = width * header[DEPTH_OFFSET] * CHANNELS[header[COLOUR_TYPE_OFFSET]];
  let cause: unknown;
  try {
    const lines = inflateSync(data, { maxOutputLength: width * height * MOST_BYTES_PER_PIXEL });
    // Interlacing only adds to this.
    if (lines.length >= height * (1 + Math.ceil(lineBits / 8))) return;
  } catch (error) {
    cause = error;
  }
  throw new InputError('its image data is damaged', { cause });
}

type Samples = Omit<DecodedPng, 'text'>;

/** fast-png keeps a palette image packed, which is what makes it quick, but misreads Adam7. */
async function decodeSamples(png: Buffer, interlaced: boolean): Promise<Samples> {
  if (!interlaced) return (await import('fast-png')).decode(png);
  const { width, height, data } = (await import('pngjs')).default.PNG.sync.read(png);
  return { width, height, data, depth: 8, channels: 4 };
}

function pixelsOf(image: Samples): Uint32Array {
  return image.channels === 1 ? lookUp(image, colourTable(image)) : combineChannels(image);
}

/** The colour of each value of a palette or grey image. */
function colourTable({ palette, depth, transparency }: Samples): Uint32Array {
  if (palette) return Uint32Array.from(palette, ([r, g, b, alpha]) => pack(r, g, b, alpha));
  return Uint32Array.from({ length: 2 ** depth }, (_, value): Colour => {
    const grey = Math.round((value * 255) / (2 ** depth - 1));
    return value === transparency?.[0] ? 0 : pack(grey, grey, grey);
  });
}

function lookUp({ width, height, data, depth }: Samples, table: Uint32Array): Uint32Array {
  const pixels = new Uint32Array(width * height);
  if (depth >= 8) {
    for (let i = 0; i < pixels.length; i++) pixels[i] = table[data[i]];
    return pixels;
  }
  const rowBits = Math.ceil((width * depth) / 8) * 8;
  const mask = (1 << depth) - 1;
  for (let y = 0, i = 0; y < height; y++) {
    for (let x = 0, bit = y * rowBits; x < width; x++, bit += depth) {
      pixels[i++] = table[(data[bit >>> 3] >> (8 - depth - (bit & 7))) & mask];
    }
  }
  return pixels;
}

function combineChannels({
  width,
  height,
  data,
  depth,
  channels,
  transparency,
}: Samples): Uint32Array {
  const pixels = new Uint32Array(width * height);
  const bytes = depth === 16 ? data.map((value) => Math.round(value / 257)) : data;
  const [green, blue] = channels === 2 ? [0, 0] : [1, 2];
  const hasAlpha = channels % 2 === 0;
  for (let i = 0, at = 0; i < pixels.length; i++, at += channels) {
    const alpha = hasAlpha ? bytes[at + channels - 1] : 255;
    pixels[i] = pack(bytes[at], bytes[at + green], bytes[at + blue], alpha);
  }
  if (!transparency) return pixels;
  const [r, g, b] = transparency;
  return pixels.map((colour, i) =>
    data[3 * i] === r && data[3 * i + 1] === g && data[3 * i + 2] === b ? 0 : colour,
  );
}
