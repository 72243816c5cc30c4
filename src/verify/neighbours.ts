import { offsetsAt } from '../model/range.js';
import type { Point } from '../model/rect.js';
import { type GridView, isAlive, type MapRule, type Rule } from '../model/rule.js';
import { BITS, MOORE } from '../rules/neighbourhood.js';

/** Counts a cell's live neighbours, as the rule understands both words. The origin is the view's. */
export function neighbourCounter(
  rule: Rule,
  origin: Point,
): (view: GridView, x: number, y: number) => number {
  return (view, x, y) =>
    neighbourhoodOf(rule, { x: origin.x + x, y: origin.y + y }).filter(
      (to) => (to.x !== 0 || to.y !== 0) && isAlive(rule, view.get(x + to.x, y + to.y)),
    ).length;
}

function neighbourhoodOf(rule: Rule, cell: Point): Point[] {
  switch (rule.family) {
    case 'map':
      return offsetsIn(bitsRead(rule) & ~BITS.C || MOORE);
    case 'table':
      return offsetsIn(rule.reads);
    case 'striped':
      return offsetsIn(BITS.NW | BITS.N | BITS.NE);
    case 'margolus':
    case 'custom':
      return offsetsIn(MOORE);
    case 'range':
      return offsetsAt(rule, cell);
  }
}

/** The cells that make a difference, which leaves out what hexagons and von Neumann rules do. */
function bitsRead({ lives }: MapRule): number {
  return Object.values(BITS)
    .filter((bit) => lives.some((answer, index) => answer !== lives[index ^ bit]))
    .reduce((mask: number, bit) => mask | bit, 0);
}

function offsetsIn(mask: number): Point[] {
  return Object.values(BITS).flatMap((bit, i) =>
    mask & bit ? [{ x: (i % 3) - 1, y: Math.floor(i / 3) - 1 }] : [],
  );
}
