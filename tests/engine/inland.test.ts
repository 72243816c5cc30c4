import fc from 'fast-check';
import { expect, test } from 'vitest';
import { GridWorld } from '../../src/engine/worlds/grid.js';
import { InlandWorld } from '../../src/engine/worlds/inland.js';
import { advanceToSync } from '../../src/model/task.js';
import { parseRule } from '../../src/rules/parse.js';
import { listCells } from '../support/naive.js';
import { between, GLIDER, grids, LIFE, RULES, seeds, setupOf, soup } from './arbitraries.js';
import { createWorld, denseWorld, settingOf } from './create-world.js';

const PATCH = { x: -4, y: -4, width: 8, height: 8 };
const TORUS = { kind: 'torus', shiftX: 0, shiftY: 0 } as const;
const square = (side: number, topology = TORUS) => ({
  ...{ x: -side / 2, y: -side / 2, width: side, height: side },
  topology,
});

/** Even where the grid is too small for that to pay. */
function inlandWorld(initial, options?) {
  return InlandWorld.on(createWorld({ ...initial, grid: null }, options), settingOf(initial));
}

function expectSame(world, dense, generations: number[]) {
  for (const generation of generations) {
    for (const each of [world, dense]) advanceToSync(each, generation);
    expect(world.generation).toBe(generation);
    expect(listCells(world).join(' ')).toBe(listCells(dense).join(' '));
    expect(world.hash()).toBe(dense.hash());
  }
}

const placed = fc.constantFrom('bbm', 'critters', 'B45/S34L', 'W30', 'B2/S34H').map(parseRule);

test.each(Object.entries({ ...RULES, placed }))(
  '%s crosses any kind of edge as on a dense grid',
  (_, rules) => {
    const runs = fc.tuple(rules, grids, seeds, between(-14, 14), between(1, 50));
    const property = fc.property(runs, ([rule, { topology }, seed, x, generation]) => {
      const cells = soup({ ...PATCH, x }, rule.states, seed);
      const initial = setupOf(cells, rule, { grid: square(80, topology), generation: seed % 2 });
      expectSame(inlandWorld(initial), denseWorld(initial), [generation, generation + 1, 60]);
    });
    fc.assert(property, { seed: 1, numRuns: 6 });
  },
);

test.each([
  ['nothing', [], LIFE],
  ['a pentadecathlon', soup({ x: -5, y: 0, width: 10, height: 1 }, 2, 1, 1), LIFE],
  ['a glider, which has to go round', GLIDER, LIFE],
  ['a block of a Margolus rule', [[0, 0, 1]], parseRule('M0,2,8,3,1,5,6,7,4,9,10,11,12,13,14,15')],
])('whole periods of %s are skipped', (_, cells, rule) => {
  const initial = setupOf(cells, rule, { grid: square(100) });
  const world = inlandWorld(initial);
  expectSame(world, denseWorld(initial), [2 ** 40, 2 ** 40 + 7, 2 ** 53 - 1]);
});

test('a fork runs on its own, before and after its cells reach an edge', () => {
  const initial = setupOf(GLIDER, LIFE, { grid: square(64) });
  const world = inlandWorld(initial);
  advanceToSync(world, 5);
  expectSame(world.fork(), denseWorld(initial), [200]);
  expectSame(world, denseWorld(initial), [5, 150]);
  expectSame(world.fork('own'), denseWorld(initial), [300]);
});

test('it becomes dense when the plane runs out of memory', () => {
  const rule = parseRule('B1357/S1357');
  const initial = setupOf(soup(PATCH, 2, 1), rule, { grid: square(2048) });
  const world = inlandWorld(initial, { engine: 'tiles', maxMemory: 30_000 });
  expectSame(world, denseWorld(initial), [127]);
});

test('it is chosen only for a small pattern on a large grid, with memory to spare', () => {
  const on = (side: number, cells = GLIDER) => setupOf(cells, LIFE, { grid: square(side) });
  expect(createWorld(on(2048))).toBeInstanceOf(InlandWorld);
  expect(createWorld(on(64))).toBeInstanceOf(GridWorld);
  expect(createWorld(on(2048, [[1020, 0, 1]]))).toBeInstanceOf(GridWorld);
  expect(createWorld(on(2048), { maxMemory: 4e6 })).toBeInstanceOf(GridWorld);
});
