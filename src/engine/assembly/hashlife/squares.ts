// The overlapping squares that a leap steps, for a list of nodes of one level. Each function pins
// the list that it gives.

import { MOST_BATCH } from '../tuning';
import { stepLeaves } from './leaves';
import { pinList } from './pins';
import { prefetch } from './prefetch';
import { centreOf } from './root';
import { branchesOf, leafLevel, nodeAt } from './store';

/** The quadrants of the squares that are about to be looked up. */
const KEYS = memory.data(16 * 9 * MOST_BATCH, 16);

function between(west: v128, east: v128): v128 {
  return i32x4.shuffle(west, east, 1, 4, 3, 6);
}

function below(north: v128, south: v128): v128 {
  return i32x4.shuffle(north, south, 2, 3, 4, 5);
}

/** The nodes of a level with these quadrants. */
export function joined(keys: usize, count: u32, level: i32): usize {
  const nodes = pinList(count);
  branchesOf(level, keys, count, nodes);
  return nodes;
}

/** The four corners of every node, and then the north, west, middle, east and south of each. */
export function nineSquares(nodes: usize, count: u32, level: i32): usize {
  const corners = pinList(4 * count);
  for (let at: usize = 0; at < 4 * count; at += 4) {
    v128.store(corners + 4 * at, v128.load(load<u32>(nodes + at)));
  }
  prefetch(corners, 4 * count);
  for (let index: u32 = 0, keys = KEYS; index < count; index++, keys += 5 * 16) {
    const node = nodeAt(u32(corners) + 16 * index);
    const north = between(v128.load(node.nw), v128.load(node.ne));
    const south = between(v128.load(node.sw), v128.load(node.se));
    v128.store(keys, north);
    v128.store(keys, below(v128.load(node.nw), v128.load(node.sw)), 16);
    v128.store(keys, below(north, south), 32);
    v128.store(keys, below(v128.load(node.ne), v128.load(node.se)), 48);
    v128.store(keys, south, 64);
  }
  joined(KEYS, 5 * count, level - 1);
  return corners;
}

/** Takes the results of `nineSquares`, in its order. */
export function fourSquares(corners: usize, count: u32, level: i32): usize {
  let sides = corners + 16 * count;
  for (
    let keys = KEYS, end = KEYS + 64 * count;
    keys < end;
    keys += 64, sides += 20, corners += 16
  ) {
    const outer = v128.load(corners);
    const upper = v128.load(sides);
    const lower = v128.load(sides, 4);
    v128.store(keys, i32x4.shuffle(outer, upper, 0, 4, 5, 6));
    v128.store(keys, i32x4.shuffle(outer, upper, 4, 1, 6, 7), 16);
    v128.store(keys, i32x4.shuffle(outer, lower, 4, 5, 2, 7), 32);
    v128.store(keys, i32x4.shuffle(outer, lower, 5, 6, 7, 3), 48);
  }
  return joined(KEYS, 4 * count, level - 1);
}

/** The results of nodes whose quadrants are leaves. */
export function onLeaves(nodes: usize, count: u32, generations: i32): usize {
  const results = pinList(count);
  for (let at: usize = 0; at < 4 * count; at += 4) {
    const node = load<u32>(nodes + at);
    store<u32>(results + at, node ? stepLeaves(node, generations) : 0);
  }
  return results;
}

export function centres(nodes: usize, count: u32, level: i32): usize {
  if (level == leafLevel + 1) return onLeaves(nodes, count, 0);
  for (let index: u32 = 0; index < count; index++) {
    v128.store(KEYS + 16 * index, centreOf(load<u32>(nodes + 4 * index)));
  }
  return joined(KEYS, count, level - 1);
}
