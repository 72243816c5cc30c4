// The lines of an indexed PNG.

const FILTER_NONE = 0;
const FILTER_UP = 2;

/** The bits that a pixel's code has when it is repeated through a word. */
function repeated(code: u32, bitDepth: u32): u32 {
  return code * (u32.MAX_VALUE / ((1 << bitDepth) - 1));
}

/** Writes up to 4 bytes past the line's end. `patterns` holds a word for each index. */
function packLine(
  row: usize,
  columnWidths: usize,
  columns: usize,
  patterns: usize,
  bitDepth: u32,
  target: usize,
): void {
  // Pixels enter at the top of `pending`, since PNG puts the leftmost in a byte's highest bits.
  let pending: u64 = 0;
  let count: u32 = 0;
  for (let column: usize = 0; column < columns; column++) {
    const pattern = u64(load<u32>(patterns + 4 * load<u8>(row + column))) << 32;
    for (let left = load<u16>(columnWidths + 2 * column) * bitDepth; left > 0;) {
      const taken = min<u32>(left, 32);
      pending |= (pattern & ~(u64.MAX_VALUE >> taken)) >> count;
      count += taken;
      left -= taken;
      if (count < 32) continue;
      store<u32>(target, bswap(u32(pending >> 32)));
      target += 4;
      pending <<= 32;
      count -= 32;
    }
  }
  store<u32>(target, bswap(u32(pending >> 32)));
}

const PATTERNS = memory.data(4 * 256, 4);

/**
 * Writes a band's filtered lines, `stride` bytes each, with `codes[index]` for each index, and
 * gives their end. A repeat of the line above is all zeros under the Up filter.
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
  target: usize,
): usize {
  for (let index: usize = 0; index < 256; index++) {
    store<u32>(PATTERNS + 4 * index, repeated(load<u8>(codes + index), bitDepth));
  }
  for (let row: usize = 0; row < rows; row++, indices += columns) {
    store<u8>(target, FILTER_NONE);
    packLine(indices, columnWidths, columns, PATTERNS, bitDepth, target + 1);
    const end = target + stride * load<u16>(rowHeights + 2 * row);
    target += stride;
    memory.fill(target, 0, end - target);
    for (; target < end; target += stride) store<u8>(target, FILTER_UP);
  }
  return target;
}
