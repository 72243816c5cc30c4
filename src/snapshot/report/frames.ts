// A frame as a report keeps it during the comparison, compressed, and as the page then gets it.
import { isDeepStrictEqual } from 'node:util';
import { deflateSync, inflateSync } from 'node:zlib';
import { describeFrame } from '../compare/message.js';
import type { Change, FrameDifference } from '../compare/result.js';
import type { FrameResult } from '../compare/sequences.js';
import { decodePng } from '../../codecs/decode/png.js';
import { toPlane } from '../../model/lattice.js';
import type { Geometry } from '../geometry.js';
import { lookAlike } from '../sequence.js';
import type { Alignment, PageFrame, Status } from './data.js';
import { drawDifference, type Drawing } from './difference.js';
import { embedded, pngOf } from './images.js';
import type { Legends } from './inks.js';

export interface KeptFrame {
  readonly frame: number;
  readonly generation?: number;
  readonly difference?: FrameDifference;
  readonly isIdentical: boolean;
  readonly pngs: Partial<Change<Uint8Array>>;
  readonly geometries?: Change<Geometry>;
  readonly deflatedMask?: Uint8Array;
}

export function statusOf({ expected, actual, difference, tolerated }: FrameResult): Status {
  if (!expected || !actual) return 'unpaired';
  if (!difference) return 'same';
  if (tolerated) return 'tolerated';
  return difference.cells || worldsDiffer(difference) ? 'cells' : 'other';
}

/** A still life is the same world at any generation. */
function worldsDiffer({ facts, hash }: FrameDifference): boolean {
  if (hash) return true;
  if (!facts) return false;
  const { generation } = facts.actual;
  return !isDeepStrictEqual({ ...facts.expected, generation }, facts.actual);
}

export async function keepFrame(result: FrameResult): Promise<KeptFrame> {
  const { frame, expected, actual, difference, mask } = result;
  // Nothing has decoded a frame that only one side has, and it may be damaged.
  if (!expected || !actual) await (expected ?? actual)?.bitmap();
  // A video's frame can match and still be another image.
  const isIdentical = !!expected && !!actual && (await lookAlike(expected, actual));
  const geometry = expected?.geometry ?? actual?.geometry;
  const hasMarks = mask && (difference?.cells ?? difference?.pixels);
  return {
    frame,
    generation: (expected?.facts ?? actual?.facts)?.generation,
    difference,
    isIdentical,
    pngs: {
      expected: expected && (await pngOf(expected)),
      actual: actual && !isIdentical ? await pngOf(actual) : undefined,
    },
    geometries: geometry && { expected: geometry, actual: actual?.geometry ?? geometry },
    deflatedMask: hasMarks && deflateSync(mask, { level: 1 }),
  };
}

export async function pageFrameOf(kept: KeptFrame, legends: Legends): Promise<PageFrame> {
  const { frame, generation, difference, isIdentical, pngs, geometries } = kept;
  const drawing = await drawingOf(kept, legends);
  return {
    frame,
    generation,
    findings: difference ? describeFrame(difference) : [],
    colours: difference?.colours,
    isIdentical,
    expected: pngs.expected && embedded(pngs.expected),
    actual: pngs.actual && embedded(pngs.actual),
    alignment: difference && geometries && alignmentOf(geometries),
    difference: drawing && embedded(drawing.png),
    inks: drawing?.inks,
    clusters: drawing?.clusters,
  };
}

async function drawingOf(kept: KeptFrame, legends: Legends): Promise<Drawing | undefined> {
  const { difference, deflatedMask, pngs, geometries } = kept;
  if (!difference || !deflatedMask || !pngs.expected) return undefined;
  const expected = await decodePng(Buffer.from(pngs.expected));
  const actual = pngs.actual ? await decodePng(Buffer.from(pngs.actual)) : expected;
  const mask = inflateSync(deflatedMask);
  return drawDifference({ difference, mask, bitmaps: { expected, actual }, geometries, legends });
}

function alignmentOf({ expected, actual }: Change<Geometry>): Alignment {
  const scale = actual.scale / expected.scale;
  const cellsApart = {
    x: expected.region.x - actual.region.x,
    y: expected.region.y - actual.region.y,
  };
  const apart = toPlane(actual.lattice ?? 'square', cellsApart);
  const [x, y] = (['x', 'y'] as const).map((axis) => {
    const corner = ({ viewport, offset }: Geometry): number => viewport[axis] + offset[axis];
    return corner(actual) + apart[axis] * actual.scale - corner(expected) * scale;
  });
  return { scale, x, y };
}
