// One sample is taken at a time: `beginSample` clears it, and a store plots its blocks into it.

import { usesBits } from './blocks';
import { growMemory, heapEnd } from './heap';

export const enum Mode {
  Density,
  Max,
  Nearest,
}

export let sampleMode = Mode.Max;
export let sampleLevel = 0;
let regionLeft: i64 = 0;
let regionTop: i64 = 0;
let regionWidth: i64 = 0;
let regionHeight: i64 = 0;
let columns: usize = 0;

/** Gives the address of the values: 8 bytes each for densities, else 1. */
export function beginSample(
  x: f64,
  y: f64,
  width: f64,
  height: f64,
  level: i32,
  mode: Mode,
): usize {
  regionLeft = i64(x);
  regionTop = i64(y);
  regionWidth = i64(width);
  regionHeight = i64(height);
  sampleLevel = level;
  sampleMode = mode;
  columns = usize(regionWidth >> level);
  const bytes = u64(columns) * (regionHeight >> level) * (mode == Mode.Density ? 8 : 1);
  growMemory(bytes + heapEnd);
  memory.fill(heapEnd, 0, usize(bytes));
  return heapEnd;
}

export function isInSample(x: i64, y: i64, width: i64, height: i64): bool {
  x -= regionLeft;
  y -= regionTop;
  return x < regionWidth && y < regionHeight && x + width > 0 && y + height > 0;
}

function indexAt(x: i64, y: i64): usize {
  return usize(y >> sampleLevel) * columns + usize(x >> sampleLevel);
}

function addCount(index: usize, count: f64): void {
  store<f64>(heapEnd + 8 * index, load<f64>(heapEnd + 8 * index) + count);
}

function raiseState(index: usize, state: u32): void {
  store<u8>(heapEnd + index, max<u32>(load<u8>(heapEnd + index), state));
}

/** Adds to the value of the block that holds a cell of the region. */
export function plotValue(x: i64, y: i64, value: f64): void {
  const index = indexAt(x - regionLeft, y - regionTop);
  if (sampleMode == Mode.Density) addCount(index, value);
  else raiseState(index, u32(value));
}

function spreadBits(target: usize, bits: u32): void {
  const bytes = i32x4.splat(bits);
  const halves = i8x16.shuffle(bytes, bytes, 0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1);
  const picked = v128.and(
    halves,
    i8x16(1, 2, 4, 8, 16, 32, 64, -128, 1, 2, 4, 8, 16, 32, 64, -128),
  );
  v128.store(target, i8x16.min_u(picked, i8x16.splat(1)));
}

/** Plots bits `from` up to `to` of a row that starts at (x, y) in the region. */
function plotBits(bits: u32, x: i64, y: i64, from: i32, to: i32): void {
  if (sampleLevel == 0 && to - from == 32) {
    spreadBits(heapEnd + indexAt(x, y), bits);
    spreadBits(heapEnd + indexAt(x, y) + 16, bits >> 16);
    return;
  }
  const span = 1 << min(sampleLevel, 5);
  const spanMask = u32.MAX_VALUE >> (32 - span);
  bits &= (u32.MAX_VALUE >> (32 - to + from)) << from;
  while (bits) {
    const first = i32(ctz(bits)) & -span;
    const group = (bits >> first) & spanMask;
    const index = indexAt(x + first, y);
    if (sampleMode == Mode.Density) addCount(index, popcnt(group));
    else if (sampleMode == Mode.Max) raiseState(index, 1);
    else if (isBlockEdge(x + first)) raiseState(index, group & 1);
    bits ^= group << first;
  }
}

function plotBytes(row: usize, x: i64, y: i64, from: i32, to: i32): void {
  if (sampleLevel == 0) {
    memory.copy(heapEnd + indexAt(x + from, y), row + from, to - from);
    return;
  }
  for (let i = from; i < to; i++) {
    const state = load<u8>(row + i);
    if (!state) continue;
    if (sampleMode == Mode.Density) addCount(indexAt(x + i, y), 1);
    else if (sampleMode == Mode.Max || isBlockEdge(x + i)) raiseState(indexAt(x + i, y), state);
  }
}

function isBlockEdge(coordinate: i64): bool {
  return (coordinate & ((i64(1) << sampleLevel) - 1)) == 0;
}

/** A bit block's left edge is a multiple of 32. */
export function plotBlock(
  cells: usize,
  stride: usize,
  width: i32,
  height: i32,
  left: i64,
  top: i64,
): void {
  if (!isInSample(left, top, width, height)) return;
  const x = left - regionLeft;
  const y = top - regionTop;
  const from = i32(max<i64>(0, -x));
  const to = i32(min<i64>(width, regionWidth - x));
  const end = i32(min<i64>(height, regionHeight - y));
  for (let i = i32(max<i64>(0, -y)); i < end; i++) {
    if (sampleMode == Mode.Nearest && !isBlockEdge(y + i)) continue;
    const row = cells + stride * i;
    if (!usesBits) plotBytes(row, x, y + i, from, to);
    else if (load<u32>(row)) plotBits(load<u32>(row), x, y + i, from, to);
  }
}
