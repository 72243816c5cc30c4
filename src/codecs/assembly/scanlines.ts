// The lines of an indexed PNG.

import { recode } from './tables';

const FILTER_NONE = 0;
const FILTER_UP = 2;

/** For each 16 pixels: the column of the first, then 16 bytes that count on from it to each one's. */
const GUIDE_BYTES = 20;

/** Gives the width in pixels. Those past it get a count that picks no column, and so 0. */
function writeGuides(columnWidths: usize, columns: usize, guides: usize): usize {
  let x: usize = 0;
  for (let column: usize = 0; column < columns; column++) {
    for (const end = x + load<u16>(columnWidths + 2 * column); x < end; x++) {
      const guide = guides + (x >> 4) * GUIDE_BYTES;
      if (!(x & 15)) {
        store<u32>(guide, column);
        v128.store(guide, i8x16.splat(-1), 4);
      }
      store<u8>(guide + (x & 15), column - load<u32>(guide), 4);
    }
  }
  return x;
}

function expandRow(row: usize, guide: usize, line: usize, width: usize): void {
  for (let x: usize = 0; x < width; x += 16, guide += GUIDE_BYTES) {
    v128.store(line + x, i8x16.swizzle(v128.load(row + load<u32>(guide)), v128.load(guide, 4)));
  }
}

function joinedPairs(bytes: usize, bits: u32): v128 {
  const pairs = v128.load(bytes);
  return v128.and(v128.or(i16x8.shl(pairs, bits), i16x8.shr_u(pairs, 8)), i16x8.splat(0xff));
}

/** Halves a line in place until its bytes are full. The left pixel takes the higher bits. */
function packLine(line: usize, length: usize, bitDepth: u32): void {
  for (let bits = bitDepth; bits < 8; bits <<= 1, length >>= 1) {
    for (let at: usize = 0; at < length; at += 32) {
      const bytes = i8x16.narrow_i16x8_u(
        joinedPairs(line + at, bits),
        joinedPairs(line + at + 16, bits),
      );
      v128.store(line + (at >> 1), bytes);
    }
  }
}

/**
 * Writes a band's filtered lines, `stride` bytes each, with `codes[index]` for each index, and
 * gives their end. A repeat of the line above is all zeros under the Up filter. `room` has to hold
 * three bytes for each pixel across, and 64 more.
 */
export function packBand(
  indices: usize,
  columnWidths: usize,
  columns: usize,
  rowHeights: usize,
  rows: usize,
  codes: usize,
  bitDepth: u32,
  stride: usize,
  room: usize,
  target: usize,
): usize {
  const width = writeGuides(columnWidths, columns, room);
  const line = room + ((width + 15) >> 4) * GUIDE_BYTES;
  recode(indices, columns * rows, codes);
  for (let row: usize = 0; row < rows; row++, indices += columns) {
    expandRow(indices, room, line, width);
    packLine(line, (width + 7) & ~7, bitDepth);
    store<u8>(target, FILTER_NONE);
    memory.copy(target + 1, line, stride - 1);
    const end = target + stride * load<u16>(rowHeights + 2 * row);
    target += stride;
    memory.fill(target, 0, end - target);
    for (; target < end; target += stride) store<u8>(target, FILTER_UP);
  }
  return target;
}
