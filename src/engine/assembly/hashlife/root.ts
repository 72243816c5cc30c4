// A root is centred on the origin, and is made wider or narrower around it.

import { refuseDistance } from '../host';
import { BLOCK_LEVEL } from './leaves';
import { branchOf, join, levelOf, nodeAt } from './store';

/** This level reaches 2^53 each way. */
const TOP_LEVEL = 54;

/** The quadrants of a node's central half. */
export function centreOf(address: u32): v128 {
  const node = nodeAt(address);
  return i32x4(nodeAt(node.nw).se, nodeAt(node.ne).sw, nodeAt(node.sw).ne, nodeAt(node.se).nw);
}

/** The same cells in a node twice as wide. */
export function widened(root: u32): u32 {
  const level = levelOf(root);
  const node = nodeAt(root);
  const nw = join(level, 0, 0, 0, node.nw);
  const ne = join(level, 0, 0, node.ne, 0);
  return join(level + 1, nw, ne, join(level, 0, node.sw, 0, 0), join(level, node.se, 0, 0, 0));
}

export function hasEmptyRim(root: u32): bool {
  for (let quadrant = 0; quadrant < 4; quadrant++) {
    const child = load<u32>(root + 4 * quadrant);
    for (let part = 0; part < 4; part++) {
      if (part != 3 - quadrant && load<u32>(child + 4 * part)) return false;
    }
  }
  return true;
}

/** The same cells in the least root whose quadrants are whole blocks. */
export function narrowed(root: u32): u32 {
  if (!root) return 0;
  while (levelOf(root) > BLOCK_LEVEL + 1 && hasEmptyRim(root)) {
    root = branchOf(levelOf(root) - 1, centreOf(root));
  }
  if (levelOf(root) > TOP_LEVEL) refuseDistance();
  return root;
}
