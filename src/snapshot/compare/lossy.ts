// A video's pixels are never quite right, but the mean of a cell's middle stays far nearer to its
// own colour than to any other, provided that cells are large and colours far apart.
import { hasAlpha, luma } from '../../model/colour.js';
import { InputError } from '../../model/errors.js';
import { hexOf, pack, unpack, type Colour } from '../../codecs/decode/bitmap.js';
import { colourMapper } from './by-colour.js';
import { CENTRE_READER, type CellReader } from './cell-grid.js';

export const SMALLEST_CELL = 4;
/** Distances are in 8-bit levels of luma. */
const CLOSEST_COLOURS = 48;
export const MOST_NOISE = 64;
/** Means of one colour in a video mostly lie this near to each other. */
export const USUAL_NOISE = 16;
/** A shade that is rarer than this, and near a commoner one, is noise. */
const RAREST_COLOUR = 0.02;

/** A cell of several colours. No image holds this value, since invisible colours are all 0. */
export const MIXED: Colour = 1;

/** A mean from ffmpeg that the cell's own pixels have to settle. */
export const DOUBTFUL: Colour = 2;
/** How far a mean from ffmpeg may be from ours: it clips after averaging, and rounds the middle. */
const LEEWAY = 12;

export interface NoisyReader extends CellReader {
  readonly inParts: boolean;
  /** What `read` would give for cells with these means from ffmpeg, or else `DOUBTFUL`. */
  snapSurely(means: Uint32Array): Uint32Array;
}

export function cannotJudge(reason: string, hint: string): InputError {
  return new InputError(`video cannot be compared: ${reason}`, { hint });
}

export function requireLargeCells(size: number): void {
  if (size >= SMALLEST_CELL) return;
  throw cannotJudge(
    `cells are under ${SMALLEST_CELL} pixels wide`,
    'Render larger cells, or compare PNG frames, a GIF or an APNG.',
  );
}

/** The channel at `shift` of a colour in front of a grey. */
function levelOver(grey: number, colour: Colour, shift: number): number {
  return grey + ((((colour >>> shift) & 255) - grey) * (colour >>> 24)) / 255;
}

/** Chroma counts half, since video keeps it at half the resolution. */
function distanceOver(grey: number, a: Colour, b: Colour): number {
  const red = levelOver(grey, a, 0) - levelOver(grey, b, 0);
  const green = levelOver(grey, a, 8) - levelOver(grey, b, 8);
  const blue = levelOver(grey, a, 16) - levelOver(grey, b, 16);
  const y = luma([red, green, blue]);
  const [cb, cr] = [(blue - y) / 1.8556, (red - y) / 1.5748];
  return Math.sqrt(y * y + (cb * cb + cr * cr) / 2);
}

/** In front of black or of white, whichever shows more. */
function distance(a: Colour, b: Colour): number {
  const overBlack = distanceOver(0, a, b);
  return a >>> 24 === b >>> 24 ? overBlack : Math.max(overBlack, distanceOver(255, a, b));
}

/** Keeps away from the edges, where grid lines lie and neighbours bleed in. */
const meanOfMiddle: CellReader['read'] = ({ width, pixels }, left, top, right, bottom) => {
  const [insetX, insetY] = [(right - left) >> 2, (bottom - top) >> 2];
  let [red, green, blue, weight, count] = [0, 0, 0, 0, 0];
  for (let y = top + insetY; y < bottom - insetY; y++) {
    for (let x = left + insetX; x < right - insetX; x++, count++) {
      const colour = pixels[y * width + x];
      const alpha = colour >>> 24;
      red += alpha * (colour & 255);
      green += alpha * ((colour >>> 8) & 255);
      blue += alpha * ((colour >>> 16) & 255);
      weight += alpha;
    }
  }
  const alpha = Math.round(weight / count);
  return pack(
    Math.round(red / weight),
    Math.round(green / weight),
    Math.round(blue / weight),
    alpha,
  );
};

export const MEAN_READER: CellReader = { narrowest: SMALLEST_CELL, read: meanOfMiddle };
/** For the lossless side, which has to leave out the same cut cells. */
export const CLEAN_READER: CellReader = { ...CENTRE_READER, narrowest: SMALLEST_CELL };

/** The colours behind the noisy shades of a video, given how often each shade was seen. */
export function coloursAmong(shades: ReadonlyMap<Colour, number>): Colour[] {
  const clusters: { colour: Colour; count: number }[] = [];
  let total = 0;
  for (const [shade, count] of [...shades].sort((a, b) => b[1] - a[1])) {
    const near = clusters.find(({ colour }) => distance(colour, shade) <= USUAL_NOISE);
    if (near) near.count += count;
    else clusters.push({ colour: shade, count });
    total += count;
  }
  const colours: Colour[] = [];
  for (const { colour, count } of clusters) {
    const isApart = colours.every((other) => distance(other, colour) >= CLOSEST_COLOURS);
    if (isApart || count > total * RAREST_COLOUR) colours.push(colour);
  }
  return colours;
}

const EXACT_HINT = 'Compare PNG frames, a GIF or an APNG instead, which are exact.';

/** For a video without alpha, which has put some colour behind its cells. */
export function requireOpaque(palette: readonly Colour[]): void {
  if (hasAlpha(palette.map(unpack))) throw cannotJudge('some cells are transparent', EXACT_HINT);
}

function requireDistinct(palette: readonly Colour[]): void {
  palette.forEach((colour, index) => {
    const near = palette.slice(0, index).find((other) => distance(other, colour) < CLOSEST_COLOURS);
    if (near === undefined) return;
    throw cannotJudge(`the colours ${hexOf(near)} and ${hexOf(colour)} are too close`, EXACT_HINT);
  });
}

/**
 * Reads a cell as the nearest colour of the palette, or as its own shade when none is near. An
 * inferred cell size may be a multiple of the true one, so such cells are read `inParts`.
 */
export function snappingReader(palette: readonly Colour[], inParts: boolean): NoisyReader {
  requireDistinct(palette);
  // With one colour, nothing says how near the colour of a wrong cell would be.
  const reach = palette.length > 1 ? MOST_NOISE : CLOSEST_COLOURS / 2;

  function snap(shade: Colour): Colour {
    let [nearest, least] = [shade, reach];
    for (const colour of palette) {
      const apart = distance(colour, shade);
      if (apart < least) [nearest, least] = [colour, apart];
    }
    return nearest;
  }

  function snapWithLeeway(shade: Colour): Colour {
    if (shade >>> 24 < 255) return DOUBTFUL;
    const distances = palette.map((colour) => distance(colour, shade));
    const [least, next = Infinity] = distances.sort((a, b) => a - b);
    const isNear = least < reach - LEEWAY && next - least > 2 * LEEWAY;
    return isNear || least > reach + LEEWAY ? snap(shade) : DOUBTFUL;
  }

  const snapSurely = colourMapper(snapWithLeeway);

  const readWhole: CellReader['read'] = (bitmap, left, top, right, bottom) =>
    snap(meanOfMiddle(bitmap, left, top, right, bottom));

  const readInParts: CellReader['read'] = (bitmap, left, top, right, bottom) => {
    const whole = readWhole(bitmap, left, top, right, bottom);
    if (!palette.includes(whole)) return whole;
    for (let y = top; y + SMALLEST_CELL <= bottom; y += SMALLEST_CELL) {
      for (let x = left; x + SMALLEST_CELL <= right; x += SMALLEST_CELL) {
        if (readWhole(bitmap, x, y, x + SMALLEST_CELL, y + SMALLEST_CELL) !== whole) return MIXED;
      }
    }
    return whole;
  };

  return { narrowest: SMALLEST_CELL, read: inParts ? readInParts : readWhole, inParts, snapSurely };
}
