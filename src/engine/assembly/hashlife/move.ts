// Moves a tree by any distance, without expanding it.

import { BLOCK, cut, draw } from './leaves';
import { narrowed, widened } from './root';
import { join, KNOWN, leafLevel, levelOf, nodeAt } from './store';

/** Stands in `partialStep` for the move being made, and is never a number of generations. */
let moveNumber: i64 = 0;

function grandchild(node: u32, column: i32, row: i32): u32 {
  const child = load<u32>(node + 4 * ((row & 2) + (column >> 1)));
  return load<u32>(child + 4 * (2 * (row & 1) + (column & 1)));
}

function squareAt(node: u32, level: i32, column: i32, row: i32): u32 {
  const nw = grandchild(node, column, row);
  const ne = grandchild(node, column + 1, row);
  const sw = grandchild(node, column, row + 1);
  return join(level - 1, nw, ne, sw, grandchild(node, column + 1, row + 1));
}

/** The square of half a node's side that starts at (x, y) in it, both taken modulo that half. */
function windowOf(address: u32, level: i32, x: i64, y: i64): u32 {
  if (!address) return 0;
  const node = nodeAt(address);
  if (node.partialStep == moveNumber) return node.partial ^ KNOWN;
  let result: u32;
  if (level == leafLevel + 1) {
    const mask = (1 << leafLevel) - 1;
    draw(address, level, BLOCK);
    result = cut(leafLevel, i32(x) & mask, i32(y) & mask);
  } else {
    const column = i32(x >> (level - 2)) & 1;
    const row = i32(y >> (level - 2)) & 1;
    result = join(
      level - 1,
      windowOf(squareAt(address, level, column, row), level - 1, x, y),
      windowOf(squareAt(address, level, column + 1, row), level - 1, x, y),
      windowOf(squareAt(address, level, column, row + 1), level - 1, x, y),
      windowOf(squareAt(address, level, column + 1, row + 1), level - 1, x, y),
    );
  }
  node.partial = result | KNOWN;
  node.partialStep = moveNumber;
  return result;
}

/** A root with every cell moved by (x, y). */
export function moved(root: u32, x: f64, y: f64): u32 {
  if (!root || (x == 0 && y == 0)) return root;
  while (i64(1) << (levelOf(root) - 1) <= i64(max(abs(x), abs(y)))) root = widened(root);
  root = widened(widened(root));
  const quarter = i64(1) << (levelOf(root) - 2);
  moveNumber--;
  return narrowed(windowOf(root, levelOf(root), quarter - i64(x), quarter - i64(y)));
}
