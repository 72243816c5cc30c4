import type { Cells } from './cells.js';
import type { Point } from './rect.js';

/** A square of 2^level cells a side. Null stands for an empty square, and equal ones are shared. */
export type QuadNode = QuadBranch | QuadLeaf;

export interface QuadBranch {
  readonly level: number;
  /** North-west, north-east, south-west, south-east: each one level lower. */
  readonly quadrants: readonly (QuadNode | null)[];
}

export interface QuadLeaf {
  readonly level: number;
  /** One state per cell, row by row. */
  readonly states: Uint8Array;
}

/** Cells that may be far too many to visit, so HashLife takes them node by node. */
export interface Quadtree extends Cells {
  readonly root: QuadNode | null;
  /** Where the root's centre lies: the top-left cell of its south-east quadrant. */
  readonly centre: Point;
}

export function isQuadtree(cells: Cells): cells is Quadtree {
  return 'root' in cells && 'centre' in cells;
}
