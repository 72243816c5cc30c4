import type { Rect } from './rect.js';

/** Receives `length` cells of one non-zero state, from (x, y) eastwards. */
export type RunVisitor = (x: number, y: number, length: number, state: number) => void;

/** The cells of a pattern or a world, however they are stored. State 0 is dead. */
export interface Cells {
  /** How many cells have a non-zero state. */
  population(): bigint;
  /** Null when nothing lives. */
  bounds(): Rect | null;
  /** Visits every live cell once, in no fixed order. Runs may touch. */
  forEachRun(visit: RunVisitor): void;
}
