// Steps a column of 32-bit rows, four rows to a vector. The pointers to it and to the columns
// beside it are to the row above the first, and reading runs up to six rows past the last.
// `target` may be the column's own pointer, which moves the rows up by one.

import { useBits } from '../blocks';

/** A program starts with its circuit and its length. Its masks or nodes follow at byte 16. */
const enum Circuit {
  Conway,
  Totalistic,
  Diagram,
}

/** The diagram's registers: all dead, all live, the nine cells, then one for each node. */
const REGISTER_ROWS = 32;
const REGISTER_BYTES = 4 * REGISTER_ROWS;
const FIRST_NODE = 11;
const MOST_NODES = 160;
const REGISTERS = memory.data((FIRST_NODE + MOST_NODES) * REGISTER_BYTES, 64);

/** Who is stepping decides what a column has beside it, and whether changes are wanted. */
const enum Use {
  Grid,
  Tile,
  Leaf,
}

/** What `stepTileRows` overwrote with something else. Bit 0 of the rows is the first one stepped. */
export let changedRows: u32 = 0;
export let changedColumns: u32 = 0;

let evenProgram: usize = 0;
let oddProgram: usize = 0;
let program: usize = 0;

export function useBitKernel(even: usize, odd: usize): void {
  useBits();
  program = evenProgram = even;
  oddProgram = odd;
  memory.fill(REGISTERS + REGISTER_BYTES, 0xff, REGISTER_BYTES);
}

/** B0 rules step even and odd generations differently. */
export function useParity(parity: i32): void {
  program = parity ? oddProgram : evenProgram;
}

function oneRowDown(rows: v128, next: v128): v128 {
  return i32x4.shuffle(rows, next, 1, 2, 3, 4);
}

function twoRowsDown(rows: v128, next: v128): v128 {
  return i32x4.shuffle(rows, next, 2, 3, 4, 5);
}

function parityOf(a: v128, b: v128, c: v128): v128 {
  return v128.xor(v128.xor(a, b), c);
}

function majorityOf(a: v128, b: v128, c: v128): v128 {
  return v128.or(v128.and(a, b), v128.and(v128.xor(a, b), c));
}

function plusProduct(sum: v128, a: v128, b: v128): v128 {
  return v128.xor(sum, v128.and(a, b));
}

function noteChanges(rows: u32, columns: v128): void {
  const halves = i64x2.extract_lane(columns, 0) | i64x2.extract_lane(columns, 1);
  changedColumns = u32(halves | (halves >>> 32));
  changedRows = rows;
}

function nonZeroLanes(lanes: v128): u32 {
  return i32x4.bitmask(i32x4.eq(lanes, i32x4.splat(0))) ^ 15;
}

/** These are methods so that `@inline` can fold each caller's constant arguments into the loop. */
class Column {
  @inline static westOf(rows: v128, west: usize, isAlone: bool): v128 {
    const own = i32x4.shl(rows, 1);
    return isAlone ? own : v128.or(own, i32x4.shr_u(v128.load(west), 31));
  }

  @inline static eastOf(rows: v128, east: usize, isAlone: bool): v128 {
    const own = i32x4.shr_u(rows, 1);
    return isAlone ? own : v128.or(own, i32x4.shl(v128.load(east), 31));
  }

  /** The nine cells add up to ones + 2 * (carry + twos) + 4 * fours. Life wants 3, or 4 if live. */
  @inline static conway(cell: v128, ones: v128, carry: v128, twos: v128, fours: v128): v128 {
    const odd = v128.xor(carry, twos);
    const three = v128.andnot(v128.and(ones, odd), fours);
    const four = v128.andnot(v128.xor(fours, carry), v128.or(odd, ones));
    return v128.or(three, v128.and(four, cell));
  }

  /** A polynomial modulo 2 in the bits of a total below ten, with ten masks as coefficients. */
  @inline static polynomial(masks: usize, bit0: v128, bit1: v128, bit2: v128, bit3: v128): v128 {
    const from0 = plusProduct(v128.load(masks), bit0, v128.load(masks, 16));
    const from2 = plusProduct(v128.load(masks, 32), bit0, v128.load(masks, 48));
    const from4 = plusProduct(v128.load(masks, 64), bit0, v128.load(masks, 80));
    const from6 = plusProduct(v128.load(masks, 96), bit0, v128.load(masks, 112));
    const from8 = plusProduct(v128.load(masks, 128), bit0, v128.load(masks, 144));
    const low = plusProduct(from0, bit1, from2);
    return plusProduct(plusProduct(low, bit2, plusProduct(from4, bit1, from6)), bit3, from8);
  }

  @inline static totalistic(cell: v128, ones: v128, carry: v128, twos: v128, fours: v128): v128 {
    const both = v128.and(carry, twos);
    const bit1 = v128.xor(carry, twos);
    const bit2 = v128.xor(both, fours);
    const bit3 = v128.and(both, fours);
    const ifDead = Column.polynomial(program + 16, ones, bit1, bit2, bit3);
    return plusProduct(ifDead, cell, Column.polynomial(program + 176, ones, bit1, bit2, bit3));
  }

  /** Each row's three cells are added once, and the sum serves three rows of the result. */
  @inline static bySums(
    west: usize,
    cells: usize,
    east: usize,
    target: usize,
    height: i32,
    isConway: bool,
    use: Use,
  ): void {
    const isAlone = use == Use.Leaf;
    let rows = v128.load(cells);
    let left = Column.westOf(rows, west, isAlone);
    let right = Column.eastOf(rows, east, isAlone);
    let low = parityOf(left, right, rows);
    let high = majorityOf(left, right, rows);
    let changes = i32x4.splat(0);
    let rowChanges: u32 = 0;
    const end: usize = 4 * height;
    let at: usize = 0;
    do {
      const nextRows = v128.load(cells + at, 16);
      left = Column.westOf(nextRows, west + at + 16, isAlone);
      right = Column.eastOf(nextRows, east + at + 16, isAlone);
      const nextLow = parityOf(left, right, nextRows);
      const nextHigh = majorityOf(left, right, nextRows);
      const lowBeside = oneRowDown(low, nextLow);
      const lowBelow = twoRowsDown(low, nextLow);
      const ones = parityOf(low, lowBeside, lowBelow);
      const carry = majorityOf(low, lowBeside, lowBelow);
      const highBeside = oneRowDown(high, nextHigh);
      const highBelow = twoRowsDown(high, nextHigh);
      const twos = parityOf(high, highBeside, highBelow);
      const fours = majorityOf(high, highBeside, highBelow);
      const cell = oneRowDown(rows, nextRows);
      const result = isConway
        ? Column.conway(cell, ones, carry, twos, fours)
        : Column.totalistic(cell, ones, carry, twos, fours);
      if (use == Use.Tile) {
        const change = v128.xor(result, v128.load(target + at));
        changes = v128.or(changes, change);
        rowChanges |= nonZeroLanes(change) << u32(at >> 2);
      }
      v128.store(target + at, result);
      rows = nextRows;
      low = nextLow;
      high = nextHigh;
      at += 16;
    } while (at < end);
    if (use == Use.Tile) noteChanges(rowChanges, changes);
  }

  @inline static step(
    west: usize,
    cells: usize,
    east: usize,
    to: usize,
    height: i32,
    use: Use,
  ): void {
    const circuit = load<i32>(program);
    if (circuit == Circuit.Conway) Column.bySums(west, cells, east, to, height, true, use);
    else if (circuit == Circuit.Totalistic)
      Column.bySums(west, cells, east, to, height, false, use);
    else byDiagram(west, cells, east, to, height);
  }
}

function storeCellsOfRow(register: usize, left: v128, rows: v128, right: v128): void {
  v128.store(register, left);
  v128.store(register, rows, REGISTER_BYTES);
  v128.store(register, right, 2 * REGISTER_BYTES);
}

function loadRegisters(west: usize, cells: usize, east: usize, bytes: usize): void {
  let rows = v128.load(cells);
  let left = Column.westOf(rows, west, false);
  let right = Column.eastOf(rows, east, false);
  for (let at: usize = 0; at < bytes; at += 16) {
    const nextRows = v128.load(cells + at, 16);
    const nextLeft = Column.westOf(nextRows, west + at + 16, false);
    const nextRight = Column.eastOf(nextRows, east + at + 16, false);
    const above = REGISTERS + 2 * REGISTER_BYTES + at;
    const beside = above + 3 * REGISTER_BYTES;
    const below = above + 6 * REGISTER_BYTES;
    storeCellsOfRow(above, left, rows, right);
    storeCellsOfRow(
      beside,
      oneRowDown(left, nextLeft),
      oneRowDown(rows, nextRows),
      oneRowDown(right, nextRight),
    );
    storeCellsOfRow(
      below,
      twoRowsDown(left, nextLeft),
      twoRowsDown(rows, nextRows),
      twoRowsDown(right, nextRight),
    );
    rows = nextRows;
    left = nextLeft;
    right = nextRight;
  }
}

/** Runs every node of a binary decision diagram, and gives the last one's register. */
function runDiagram(bytes: i32): usize {
  let to = REGISTERS + FIRST_NODE * REGISTER_BYTES;
  let node = program + 16;
  const end = node + 4 * load<u32>(program, 4);
  while (node < end) {
    // Nodes that test one cell come together, so its rows stay in the processor's registers.
    const cell = load<u32>(node);
    const test = REGISTERS + cell * REGISTER_BYTES;
    const rows0 = v128.load(test, 0);
    const rows4 = v128.load(test, 16);
    const rows8 = v128.load(test, 32);
    const rows12 = v128.load(test, 48);
    const rows16 = v128.load(test, 64);
    const rows20 = v128.load(test, 80);
    const rows24 = v128.load(test, 96);
    const rows28 = v128.load(test, 112);
    do {
      const live = REGISTERS + load<u32>(node, 4) * REGISTER_BYTES;
      const dead = REGISTERS + load<u32>(node, 8) * REGISTER_BYTES;
      v128.store(to, v128.bitselect(v128.load(live, 0), v128.load(dead, 0), rows0), 0);
      v128.store(to, v128.bitselect(v128.load(live, 16), v128.load(dead, 16), rows4), 16);
      if (bytes > 32) {
        v128.store(to, v128.bitselect(v128.load(live, 32), v128.load(dead, 32), rows8), 32);
        v128.store(to, v128.bitselect(v128.load(live, 48), v128.load(dead, 48), rows12), 48);
      }
      if (bytes > 64) {
        v128.store(to, v128.bitselect(v128.load(live, 64), v128.load(dead, 64), rows16), 64);
        v128.store(to, v128.bitselect(v128.load(live, 80), v128.load(dead, 80), rows20), 80);
        v128.store(to, v128.bitselect(v128.load(live, 96), v128.load(dead, 96), rows24), 96);
        v128.store(to, v128.bitselect(v128.load(live, 112), v128.load(dead, 112), rows28), 112);
      }
      to += REGISTER_BYTES;
      node += 12;
    } while (node < end && load<u32>(node) == cell);
  }
  return to - REGISTER_BYTES;
}

function byDiagram(west: usize, cells: usize, east: usize, target: usize, height: i32): void {
  let changes = i32x4.splat(0);
  let rowChanges: u32 = 0;
  for (let start = 0; start < 4 * height; start += REGISTER_BYTES) {
    const bytes = min(REGISTER_BYTES, 4 * height - start);
    loadRegisters(west + start, cells + start, east + start, bytes);
    const results = runDiagram(bytes);
    for (let at = 0; at < bytes; at += 16) {
      const result = v128.load(results + at);
      const change = v128.xor(result, v128.load(target + start + at));
      changes = v128.or(changes, change);
      rowChanges |= nonZeroLanes(change) << (at >> 2);
      v128.store(target + start + at, result);
    }
  }
  noteChanges(rowChanges, changes);
}

/** Writes `height` rows, rounded up to four. */
export function stepColumn(west: usize, cells: usize, east: usize, to: usize, height: i32): void {
  Column.step(west, cells, east, to, height, Use.Grid);
}

/** Likewise for at most 32 rows, and notes what changed. */
export function stepTileRows(west: usize, cells: usize, east: usize, to: usize, height: i32): void {
  Column.step(west, cells, east, to, height, Use.Tile);
}

/** Steps rows in place. Each generation loses two rows, and spoils a bit at each side. */
export function stepLoneColumn(cells: usize, finalHeight: i32, generations: i32): void {
  for (let height = finalHeight + 2 * (generations - 1); height >= finalHeight; height -= 2) {
    Column.step(cells, cells, cells, cells, height, Use.Leaf);
  }
}
