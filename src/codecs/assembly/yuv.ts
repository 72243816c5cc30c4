// Planar 4:2:0, filled from the top. Each row of a table is expanded once, at full width in all
// three components, and chroma is then the mean of 2x2 pixels.

let width: usize = 0;
let planes: usize = 0;
let lumaBytes: usize = 0;
/** Four bytes for each index: luma, blue difference, red difference, and one to spare. */
let colours: usize = 0;
/** The three lines of this row and of the one above, and the pixel at which each column ends. */
let line: usize = 0;
let above: usize = 0;
let edges: usize = 0;
let lineBytes: usize = 0;
/** Pixel rows of the full-size frame that have been added. */
let edge: u32 = 0;

/** `room` has to hold 6 * (width + 32) bytes, and 4 for each column. The size is even. */
export function beginYuv(
  target: usize,
  pictureWidth: usize,
  height: usize,
  colourTable: usize,
  room: usize,
): void {
  planes = target;
  width = pictureWidth;
  lumaBytes = width * height;
  colours = colourTable;
  lineBytes = width + 32;
  line = room;
  above = room + 3 * lineBytes;
  edges = room + 6 * lineBytes;
  edge = 0;
}

/** Later columns overwrite what earlier ones spill, and the last pixel may be padding. */
function expandRow(row: usize, columns: usize): void {
  const luma = line;
  const blue = luma + lineBytes;
  const red = blue + lineBytes;
  let x: usize = 0;
  for (let column: usize = 0; column <= columns; column++) {
    const isPadding = column == columns;
    const colour = colours + 4 * (isPadding ? 0 : usize(load<u8>(row + column)));
    const end: usize = isPadding ? width : load<u32>(edges + 4 * column);
    do {
      v128.store(luma + x, v128.load8_splat(colour));
      v128.store(blue + x, v128.load8_splat(colour, 1));
      v128.store(red + x, v128.load8_splat(colour, 2));
      x += 16;
    } while (x < end);
    x = end;
  }
}

function meanOfSquares(upper: usize, lower: usize): v128 {
  const sums = i16x8.add(
    i16x8.extadd_pairwise_i8x16_u(v128.load(upper)),
    i16x8.extadd_pairwise_i8x16_u(v128.load(lower)),
  );
  return i16x8.shr_u(i16x8.add(sums, i16x8.splat(2)), 2);
}

/** Writes `count` equal rows of both chroma planes. */
function writeChroma(upper: usize, row: usize, count: usize): void {
  const half = width >> 1;
  // Whole vectors would spill into the next plane, so the row is made in the spare luma line.
  const spare = above;
  for (let plane: usize = 1; plane <= 2; plane++) {
    for (let x: usize = 0; x < width; x += 16) {
      const means = meanOfSquares(upper + plane * lineBytes + x, line + plane * lineBytes + x);
      v128.store64_lane(spare + (x >> 1), i8x16.narrow_i16x8_u(means, means), 0);
    }
    const target = planes + lumaBytes + (plane - 1) * (lumaBytes >> 2) + row * half;
    for (let i: usize = 0; i < count; i++) memory.copy(target + i * half, spare, half);
  }
}

function writeRows(top: usize, end: usize): void {
  for (let y = top; y < end; y++) memory.copy(planes + y * width, line, width);
  if (top & 1) writeChroma(above, top >> 1, 1);
  const firstPair = (top + 1) >> 1;
  if (end >> 1 > firstPair) writeChroma(line, firstPair, (end >> 1) - firstPair);
  const latest = line;
  line = above;
  above = latest;
}

/** Keeps every `stride`-th pixel each way. */
export function addYuvBand(
  indices: usize,
  columnWidths: usize,
  columns: usize,
  rowHeights: usize,
  rows: usize,
  stride: u32,
): void {
  for (let column: usize = 0, x: u32 = 0; column < columns; column++) {
    x += load<u16>(columnWidths + 2 * column);
    store<u32>(edges + 4 * column, (x + stride - 1) / stride);
  }
  for (let row: usize = 0; row < rows; row++, indices += columns) {
    const top = (edge + stride - 1) / stride;
    edge += load<u16>(rowHeights + 2 * row);
    const end = (edge + stride - 1) / stride;
    if (end == top) continue;
    expandRow(indices, columns);
    writeRows(top, end);
  }
}

/** Fills the last row with the background. */
export function padYuv(): void {
  const height = lumaBytes / width;
  expandRow(0, 0);
  writeRows(height - 1, height);
}
