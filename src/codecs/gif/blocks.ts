// The blocks of a GIF89a file.
import type { Reel } from '../../model/frame.js';
import type { Rect } from '../../model/rect.js';

export const MAX_DELAY = 0xffff;
export const EXTENSION = 0x21;
const MAX_SUB_BLOCK = 255;

/** Pixels, and the slot among them that shows what lies beneath. */
export interface Image {
  readonly minimumCodeSize: number;
  readonly bytes: Uint8Array;
  readonly transparent?: number;
}

export interface Placement {
  readonly rect: Rect;
  /** In hundredths of a second. */
  readonly delay: number;
  /** Whether the rectangle turns transparent once the delay is over. */
  readonly isErased: boolean;
}

const uint16s = (...values: number[]): number[] =>
  values.flatMap((value) => [value & 0xff, value >> 8]);

function block(head: number[], data: Uint8Array): Uint8Array {
  const subBlocks = Math.ceil(data.length / MAX_SUB_BLOCK);
  const bytes = new Uint8Array(head.length + data.length + subBlocks + 1);
  bytes.set(head);
  for (let from = 0, at = head.length; from < data.length; from += MAX_SUB_BLOCK) {
    const piece = data.subarray(from, from + MAX_SUB_BLOCK);
    bytes[at++] = piece.length;
    bytes.set(piece, at);
    at += piece.length;
  }
  return bytes;
}

export function header({ width, height, repeats }: Reel, colourTable: Uint8Array): Uint8Array {
  const tableFlags = 0xf0 | (Math.log2(colourTable.length / 3) - 1);
  const screen = [...Buffer.from('GIF89a'), ...uint16s(width, height), tableFlags, 0, 0];
  // No count of repeats means "once": only leaving the block out does.
  const forEver = block(
    [EXTENSION, 0xff, 11, ...Buffer.from('NETSCAPE2.0')],
    Uint8Array.of(1, 0, 0),
  );
  return Buffer.concat([Uint8Array.from(screen), colourTable, ...(repeats ? [forEver] : [])]);
}

export function imageBlock(image: Image, { rect, delay, isErased }: Placement): Uint8Array {
  const flags = ((isErased ? 2 : 1) << 2) | (image.transparent === undefined ? 0 : 1);
  const control = [EXTENSION, 0xf9, 4, flags, ...uint16s(delay), image.transparent ?? 0, 0];
  const descriptor = [0x2c, ...uint16s(rect.x, rect.y, rect.width, rect.height), 0];
  return block([...control, ...descriptor, image.minimumCodeSize], image.bytes);
}

export function trailer(comment?: string): Uint8Array {
  const comments = comment ? [block([EXTENSION, 0xfe], Buffer.from(comment))] : [];
  return Buffer.concat([...comments, Uint8Array.of(0x3b)]);
}
