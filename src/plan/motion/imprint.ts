import { type Point, type Rect, union } from '../../model/rect.js';
import type { World } from '../../model/world.js';

const PATCH_SIDE = 32;
const STATE_BITS = 8;
const STATE_MASK = 2 ** STATE_BITS - 1;

export const IN_PLACE: Point = { x: 0, y: 0 };

interface Patch extends Point {
  /** Each live cell's index in the patch, above its state. */
  readonly cells: number[];
}

/**
 * The exact live cells of one generation, kept so that they can be looked for in later ones.
 * They lie in small patches, and a patch that fails to match moves to the front. So a mismatch
 * nearly always costs one small sample, and only a true match costs the whole pattern.
 */
export class Imprint {
  readonly generation: number;
  readonly worldBounds: Rect | null;
  population = 0;
  private readonly patches: Patch[] = [];
  private readonly patchesByRow = new Map<number, Map<number, Patch>>();

  constructor(world: World, within?: Rect) {
    this.generation = world.generation;
    this.worldBounds = world.bounds();
    const [left, right] = within ? [within.x, within.x + within.width] : [-Infinity, Infinity];
    world.forEachRun((runX, y, length, state) => {
      if (within && (y < within.y || y >= within.y + within.height)) return;
      const end = Math.min(runX + length, right);
      for (let x = Math.max(runX, left); x < end; x++) this.add(x, y, state);
    });
  }

  /** Whether every cell, once shifted, has the same state in the world, which may hold more. */
  isIn(world: World, shift: Point = IN_PLACE): boolean {
    const failed = this.patches.findIndex((patch) => {
      const states = statesUnder(patch, world, shift);
      return !patch.cells.every((cell) => matches(cell, states));
    });
    if (failed > 0) this.patches.unshift(...this.patches.splice(failed, 1));
    return failed < 0;
  }

  /** The box around those cells that the world has too. */
  sharedBounds(world: World): Rect | null {
    let bounds: Rect | null = null;
    for (const patch of this.patches) {
      const states = statesUnder(patch, world, IN_PLACE);
      for (const cell of patch.cells.filter((cell) => matches(cell, states))) {
        const index = cell >> STATE_BITS;
        const [x, y] = [patch.x + (index % PATCH_SIDE), patch.y + Math.floor(index / PATCH_SIDE)];
        bounds = union(bounds, { x, y, width: 1, height: 1 });
      }
    }
    return bounds;
  }

  private add(x: number, y: number, state: number): void {
    const left = Math.floor(x / PATCH_SIDE) * PATCH_SIDE;
    const top = Math.floor(y / PATCH_SIDE) * PATCH_SIDE;
    let row = this.patchesByRow.get(top);
    if (!row) this.patchesByRow.set(top, (row = new Map<number, Patch>()));
    let patch = row.get(left);
    if (!patch) {
      row.set(left, (patch = { x: left, y: top, cells: [] }));
      this.patches.push(patch);
    }
    patch.cells.push((((y - top) * PATCH_SIDE + (x - left)) << STATE_BITS) | state);
    this.population++;
  }
}

function statesUnder(patch: Patch, world: World, shift: Point): ArrayLike<number> {
  const corner = { x: patch.x + shift.x, y: patch.y + shift.y };
  return world.sample({ ...corner, width: PATCH_SIDE, height: PATCH_SIDE }, 0, 'max').values;
}

function matches(cell: number, states: ArrayLike<number>): boolean {
  return states[cell >> STATE_BITS] === (cell & STATE_MASK);
}
