// Every distinct square is stored once, in a slot of 32 bytes, and is named by its address.
// Address 0 is the empty square of any size, and reads as zeros. A leaf's slot is all cells.
// In memory: the slots, a level for each (0 if free), the hash table, then the census.

import { usesBits } from '../blocks';
import { hashOf } from '../hash';
import { allocate, moveHeapEnd } from '../heap';
import { markRoots, refuseMemory } from '../host';
import { CROWDED_SHARE, ENTRIES_PER_NODE, FIRST_NODE_CAPACITY, FULL_SHARE } from '../tuning';

@unmanaged
export class Node {
  nw: u32;
  ne: u32;
  sw: u32;
  se: u32;
  /** The centre after the longest step that the node allows. Bit 0 says that it is known. */
  full: u32;
  /** The centre after `partialStep` generations, likewise. */
  partial: u32;
  partialStep: i64;
}

const SLOT_BITS = 5;
/** An entry is an address whose five spare bits say whether it is a leaf, and part of its hash. */
const TAG_MASK: u32 = 31;
const LEAF_TAG: u32 = 16;
const CENSUS_BYTES = 9;
const BYTES_PER_NODE: u32 = 32 + 1 + 4 * ENTRIES_PER_NODE + CENSUS_BYTES;
const MARKED: u8 = 128;
/** More nodes than can be made between two chances to collect. */
const RESERVE: u32 = 2048;
const PINS = memory.data(4 * 64 * 32, 4);

export let leafLevel = 0;
export let nodeCount: u32 = 0;
let slots: usize = 0;
let levels: usize = 0;
let table: usize = 0;
let tableEnd: usize = 0;
let capacity: u32 = 0;
let mostNodes: u32 = 0;
let nextSlot: u32 = 0;
let isCensusClear = false;
let keepsResults = true;
/** The nodes that the recursion is working on, which survive a collection with their results. */
export let pinCount: u32 = 0;

export function openNodes(maxBytes: f64): void {
  leafLevel = usesBits ? 4 : 2;
  mostNodes = u32(maxBytes / BYTES_PER_NODE) & ~7;
  if (mostNodes < 2 * RESERVE) refuseMemory();
  slots = allocate(0);
  resize(FIRST_NODE_CAPACITY);
}

export function nodeAt(address: u32): Node {
  return changetype<Node>(address);
}

function slotOf(node: u32): u32 {
  return (node - u32(slots)) >> SLOT_BITS;
}

export function levelOf(node: u32): i32 {
  return load<u8>(levels + slotOf(node));
}

/** Forgets the census if nodes have been freed or it has moved. Call before reading it. */
export function openCensus(): void {
  if (!isCensusClear) memory.fill(tableEnd, 0, CENSUS_BYTES * capacity);
  isCensusClear = true;
}

export function populationAddress(node: u32): usize {
  return tableEnd + 8 * slotOf(node);
}

export function topStateAddress(node: u32): usize {
  return tableEnd + 8 * capacity + slotOf(node);
}

function pairOf(west: u32, east: u32): u64 {
  return u64(west) | (u64(east) << 32);
}

function leafHash(cells: usize): u64 {
  const upper = hashOf(load<u64>(cells), load<u64>(cells, 8));
  return hashOf(upper + load<u64>(cells, 16), load<u64>(cells, 24));
}

function firstEntry(hash: u64): usize {
  return table + 4 * usize(((hash >> 32) * (capacity * ENTRIES_PER_NODE)) >> 32);
}

function entryAfter(entry: usize): usize {
  return entry + 4 == tableEnd ? table : entry + 4;
}

function tagOf(hash: u64): u32 {
  return u32(hash) >> 28;
}

function enter(node: u32, hash: u64, kind: u32): void {
  let entry = firstEntry(hash);
  while (load<u32>(entry)) entry = entryAfter(entry);
  store<u32>(entry, node | kind | tagOf(hash));
}

function reindex(): void {
  memory.fill(table, 0, tableEnd - table);
  for (let slot: u32 = 0; slot < capacity; slot++) {
    const level: i32 = load<u8>(levels + slot);
    const node = u32(slots) + (slot << SLOT_BITS);
    if (level == leafLevel) enter(node, leafHash(node), LEAF_TAG);
    else if (level) enter(node, hashOf(load<u64>(node), load<u64>(node, 8)), 0);
  }
  isCensusClear = false;
}

/** Nodes never move, so the store may grow at any time. */
function resize(wanted: u32): void {
  const granted = min(wanted, mostNodes);
  if (granted <= capacity) refuseMemory();
  moveHeapEnd(u64(slots) + u64(granted) * BYTES_PER_NODE);
  const newLevels = slots + (granted << SLOT_BITS);
  memory.copy(newLevels, levels, capacity);
  memory.fill(newLevels + capacity, 0, granted - capacity);
  levels = newLevels;
  table = levels + granted;
  tableEnd = table + 4 * ENTRIES_PER_NODE * granted;
  capacity = granted;
  reindex();
}

function createNode(level: i32, hash: u64, kind: u32): u32 {
  if (nodeCount == capacity) resize(2 * capacity);
  let slot = nextSlot;
  while (load<u8>(levels + slot)) slot++;
  store<u8>(levels + slot, level);
  nextSlot = slot + 1;
  nodeCount++;
  const node = u32(slots) + (slot << SLOT_BITS);
  enter(node, hash, kind);
  return node;
}

/** The node of a level with these quadrants. */
export function join(level: i32, nw: u32, ne: u32, sw: u32, se: u32): u32 {
  const north = pairOf(nw, ne);
  const south = pairOf(sw, se);
  if (!(north | south)) return 0;
  const hash = hashOf(north, south);
  for (let entry = firstEntry(hash); load<u32>(entry); entry = entryAfter(entry)) {
    const found = load<u32>(entry) ^ tagOf(hash);
    if (!(found & TAG_MASK) && load<u64>(found) == north && load<u64>(found, 8) == south) {
      return found;
    }
  }
  const node = createNode(level, hash, 0);
  store<u64>(node, north);
  store<u64>(node, south, 8);
  v128.store(node, i64x2.splat(0), 16);
  return node;
}

/**
 * Reads the memory that `join` will most likely need, and gives a meaningless number. Having no
 * branches, several of these wait for memory together, where several joins would wait in turn.
 */
export function prefetch(nw: u32, ne: u32, sw: u32, se: u32): u32 {
  const entry = firstEntry(hashOf(pairOf(nw, ne), pairOf(sw, se)));
  return load<u32>(load<u32>(entry) & ~TAG_MASK);
}

const CANDIDATE = memory.data(32, 16);

/** The leaf with these 32 bytes. */
export function leafOf(upper: v128, lower: v128): u32 {
  if (!v128.any_true(v128.or(upper, lower))) return 0;
  v128.store(CANDIDATE, upper);
  v128.store(CANDIDATE, lower, 16);
  const hash = leafHash(CANDIDATE);
  for (let entry = firstEntry(hash); load<u32>(entry); entry = entryAfter(entry)) {
    const found = load<u32>(entry) ^ tagOf(hash) ^ LEAF_TAG;
    if (found & TAG_MASK) continue;
    const difference = v128.or(
      v128.xor(v128.load(found), upper),
      v128.xor(v128.load(found, 16), lower),
    );
    if (!v128.any_true(difference)) return found;
  }
  const leaf = createNode(leafLevel, hash, LEAF_TAG);
  v128.store(leaf, upper);
  v128.store(leaf, lower, 16);
  return leaf;
}

export function pin(node: u32): u32 {
  store<u32>(PINS + 4 * pinCount++, node);
  return node;
}

export function unpinTo(count: u32): void {
  pinCount = count;
}

function isMarked(node: u32): bool {
  return !node || (levelOf(node) & MARKED) != 0;
}

function markResults(node: u32): void {
  markRoot(nodeAt(node).full & ~1);
  markRoot(nodeAt(node).partial & ~1);
}

export function markRoot(node: u32): void {
  if (isMarked(node)) return;
  const level = levelOf(node);
  store<u8>(levels + slotOf(node), level | MARKED);
  if (level == leafLevel) return;
  for (let quadrant = 0; quadrant < 16; quadrant += 4) markRoot(load<u32>(node + quadrant));
  if (keepsResults) markResults(node);
}

function forgetUnmarkedResults(): void {
  for (let slot: u32 = 0; slot < capacity; slot++) {
    if (i32(load<u8>(levels + slot)) <= (leafLevel | MARKED)) continue;
    const node = nodeAt(u32(slots) + (slot << SLOT_BITS));
    if (!isMarked(node.full & ~1)) node.full = 0;
    if (!isMarked(node.partial & ~1)) node.partial = 0;
  }
}

function collect(withResults: bool): void {
  keepsResults = withResults;
  markRoots();
  for (let index: u32 = 0; index < pinCount; index++) {
    const node = load<u32>(PINS + 4 * index);
    markRoot(node);
    if (node && (levelOf(node) & ~MARKED) > leafLevel) markResults(node);
  }
  if (!withResults) forgetUnmarkedResults();
  nodeCount = nextSlot = 0;
  for (let slot: u32 = 0; slot < capacity; slot++) {
    const level = load<u8>(levels + slot);
    store<u8>(levels + slot, level & MARKED ? level ^ MARKED : 0);
    nodeCount += level >> 7;
  }
}

export function collectGarbage(): void {
  const room = f64(mostNodes - RESERVE);
  collect(true);
  if (nodeCount > room * CROWDED_SHARE) collect(false);
  reindex();
  if (nodeCount > room * FULL_SHARE) refuseMemory();
}

/** Call only where every node still needed is pinned or in a world's tree. */
export function collectIfFull(): void {
  if (nodeCount + RESERVE > mostNodes) collectGarbage();
}
