// A stack of the nodes that a leap is working on, which survive a collection with their results.
// A list of nodes is the address of its first entry here.

import { MOST_BATCH } from '../tuning';

/** At each level a leap lists its batch, then nine squares and four for each, and their results. */
const PINS_PER_NODE = 1 + 2 * (9 + 4) + 1;
export const MOST_LEVELS = 64;

export const PINS = memory.data(4 * PINS_PER_NODE * MOST_BATCH * MOST_LEVELS, 16);
export let pinsEnd: usize = PINS;

export function pin(node: u32): void {
  store<u32>(pinList(1), node);
}

/** The caller fills the list before anything can be collected. */
export function pinList(count: u32): usize {
  const list = pinsEnd;
  pinsEnd += 4 * count;
  return list;
}

export function unpinFrom(list: usize): void {
  pinsEnd = list;
}
