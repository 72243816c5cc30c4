import type { Rect } from '../../model/rect.js';
import { exactBounds } from '../machine.js';
import { BLOCK_LEVEL, type NodeStore } from './node-store.js';

const QUADRANTS = [0, 1, 2, 3];

export function treePopulation(store: NodeStore, root: number): bigint {
  const exactCounts = new Map<number, bigint>();
  const count = (node: number): bigint => {
    const estimate = store.machine.wasm.countNode(node);
    if (Number.isSafeInteger(estimate)) return BigInt(estimate);
    if (!exactCounts.has(node)) {
      const sum = QUADRANTS.reduce(
        (total, index) => total + count(store.quadrant(node, index)),
        0n,
      );
      exactCounts.set(node, sum);
    }
    return exactCounts.get(node)!;
  };
  return count(root);
}

function occupiedQuadrants(store: NodeStore, nodes: Set<number>, indices: number[]): Set<number> {
  const found = new Set<number>();
  for (const node of nodes) for (const index of indices) found.add(store.quadrant(node, index));
  found.delete(0);
  return found;
}

/**
 * The least or greatest coordinate of any cell. Each level keeps only the distinct nodes in the
 * outermost occupied strip, so a long regular edge costs no more than a short one.
 */
function extreme(store: NodeStore, root: number, axis: 'x' | 'y', isGreatest: boolean): number {
  const { machine } = store;
  const [low, high] = axis === 'x' ? [[0, 2], [1, 3]] : [[0, 1], [2, 3]]; // prettier-ignore
  let half = 2 ** (machine.wasm.levelOf(root) - 1);
  let start = -half;
  let strip = new Set([root]);
  for (; half >= 2 ** BLOCK_LEVEL; half /= 2) {
    const outer = occupiedQuadrants(store, strip, isGreatest ? high : low);
    if (outer.size > 0 === isGreatest) start += half;
    strip = outer.size > 0 ? outer : occupiedQuadrants(store, strip, isGreatest ? low : high);
  }
  const box = machine.bounds(() => strip.forEach((node) => machine.wasm.boxNode(node)))!;
  return start + box[axis] + (isGreatest ? (axis === 'x' ? box.width : box.height) - 1 : 0);
}

export function treeBounds(store: NodeStore, root: number): Rect | null {
  if (!root) return null;
  return exactBounds(
    extreme(store, root, 'x', false),
    extreme(store, root, 'y', false),
    extreme(store, root, 'x', true),
    extreme(store, root, 'y', true),
  );
}
