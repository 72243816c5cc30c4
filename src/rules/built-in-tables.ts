import type { TableRule } from '../model/rule.js';
import { MOORE } from './neighbourhood.js';

const CENTRE = 4;

function countNeighbours(cells: Uint8Array, counts: (state: number) => boolean): number {
  return cells.reduce((sum, state, at) => sum + Number(at !== CENTRE && counts(state)), 0);
}

const [EMPTY, HEAD, TAIL, WIRE] = [0, 1, 2, 3];

export const wireWorld: TableRule = {
  family: 'table',
  name: 'WireWorld',
  states: 4,
  reads: MOORE,
  colours: [
    [48, 48, 48, 255],
    [0, 128, 255, 255],
    [255, 255, 255, 255],
    [255, 128, 0, 255],
  ],
  next(cells) {
    const state = cells[CENTRE];
    if (state === EMPTY) return EMPTY;
    if (state !== WIRE) return state === HEAD ? TAIL : WIRE;
    const heads = countNeighbours(cells, (neighbour) => neighbour === HEAD);
    return heads === 1 || heads === 2 ? HEAD : WIRE;
  },
};

const [ON, WAS_ON, MARKED_ON, MARKED_OFF, START_ON, BOUNDARY] = [1, 2, 3, 4, 5, 6];

/** Life in the odd states. The even ones are dead, and remember where life has been. */
export const lifeHistory: TableRule = {
  family: 'table',
  name: 'LifeHistory',
  states: 7,
  reads: MOORE,
  colours: [
    [0, 0, 0, 255],
    [0, 255, 0, 255],
    [0, 0, 128, 255],
    [216, 255, 216, 255],
    [255, 0, 0, 255],
    [255, 255, 0, 255],
    [96, 96, 96, 255],
  ],
  next(cells) {
    const state = cells[CENTRE];
    const live = countNeighbours(cells, (neighbour) => neighbour % 2 === 1);
    if (state === ON || state === MARKED_ON || state === START_ON) {
      if ((live === 2 || live === 3) && !cells.includes(BOUNDARY)) return state;
      return state === ON ? WAS_ON : MARKED_OFF;
    }
    if (live !== 3 || state === BOUNDARY) return state;
    return state === MARKED_OFF ? MARKED_ON : ON;
  },
};
