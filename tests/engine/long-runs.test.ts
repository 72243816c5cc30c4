import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import type { EngineOptions } from '../../src/engine/index.js';
import { EngineChooser } from '../../src/engine/worlds/engine-chooser.js';
import { NodeStore } from '../../src/engine/worlds/node-store.js';
import type { InitialState } from '../../src/model/pattern.js';
import { advanceToSync } from '../../src/model/task.js';
import type { World } from '../../src/model/world.js';
import { listCells, naiveRun } from '../support/naive.js';
import { between, GLIDER, LIFE, lifeLike, RULES, seeds, setupOf, soup } from './arbitraries.js';
import { createWorld, denseWorld } from './create-world.js';

const PATCH = { x: -30, y: -20, width: 50, height: 50 };
const TINY = { engine: 'hashlife', maxMemory: 300_000 } as const;
const STAR_WARS = { ...lifeLike([2], [3, 4, 5]), states: 4 };

function cellsAt(world: World, generation: number) {
  advanceToSync(world, generation);
  expect(world.generation).toBe(generation);
  return `${world.population()}: ${listCells(world).join(' ')}`;
}

function expectSameAsTiles(initial: InitialState, options: EngineOptions, generations: number[]) {
  const tiles = createWorld(initial, { engine: 'tiles' });
  const world = createWorld(initial, options);
  for (const generation of generations) {
    expect(cellsAt(world, generation)).toBe(cellsAt(tiles, generation));
    expect(world.bounds()).toEqual(tiles.bounds());
  }
}

afterEach(() => vi.restoreAllMocks());

test('what tiles skip is what a dense grid leaves unchanged', () => {
  const grid = { x: -290, y: -280, width: 570, height: 570, topology: { kind: 'plane' } } as const;
  const quietRules = fc.constantFrom(LIFE, lifeLike([0, 1, 3], [2]), STAR_WARS);
  const rules = fc.oneof(quietRules, RULES.B0, RULES.map, RULES.totalistic);
  const region = { x: -288, y: -272, width: 560, height: 560 };
  const property = fc.property(rules, seeds, between(50, 250), (rule, seed, generation) => {
    const initial = setupOf(soup(PATCH, rule.states, seed), rule);
    const worlds = [denseWorld({ ...initial, grid }), createWorld(initial, { engine: 'tiles' })];
    const [dense, tiles] = worlds.map((world) => {
      advanceToSync(world, generation);
      return Buffer.from(world.sample(region, 0, 'max').values as Uint8Array);
    });
    expect(tiles.equals(dense)).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test('HashLife agrees with tiles over steps of any length', () => {
  const steps = fc.array(between(1, 700), { minLength: 3, maxLength: 3 });
  const property = fc.property(seeds, steps, (seed, [a, b, c]) => {
    const generations = [a, a + b, a + 2 * b, a + 2 * b + c];
    expectSameAsTiles(setupOf(soup(PATCH, 2, seed)), { engine: 'hashlife' }, generations);
  });
  fc.assert(property, { seed: 1, numRuns: 8 });
});

test.each([
  { rule: LIFE, generations: [1500, 3001] },
  { rule: STAR_WARS, generations: [70, 131] },
])(
  'HashLife is right at a tiny memory limit, with $rule.states states',
  ({ rule, generations }) => {
    expectSameAsTiles(setupOf(soup(PATCH, rule.states, 7), rule), TINY, generations);
  },
);

test.each([
  { rule: LIFE, side: 400, generations: [1024, 1777] },
  { rule: STAR_WARS, side: 400, generations: [64, 101] },
])(
  'HashLife is right in a store that works in batches and fills, with $rule.states states',
  ({ rule, side, generations }) => {
    const cells = soup({ x: 0, y: 0, width: side, height: side }, rule.states, 3);
    const collect = vi.spyOn(NodeStore.prototype as never, 'markRoots');
    expectSameAsTiles(setupOf(cells, rule), { engine: 'hashlife', maxMemory: 8e6 }, generations);
    expect(collect).toHaveBeenCalled();
  },
);

test('forks that take turns in a tiny store all arrive', () => {
  const initial = setupOf(soup(PATCH, 4, 8), STAR_WARS);
  const world = createWorld(initial, { ...TINY, maxMemory: 1e6 });
  const runs = [127, 128].map((target) => ({ target, fork: world.fork() }));
  while (runs.some(({ fork, target }) => fork.generation < target)) {
    for (const { fork, target } of runs) fork.stepToward(target);
  }
  const tiles = createWorld(initial, { engine: 'tiles' });
  expect(cellsAt(world, 0)).toBe(cellsAt(tiles, 0));
  for (const { fork, target } of runs) expect(cellsAt(fork, target)).toBe(cellsAt(tiles, target));
});

test('a table rule stays right when its cache of answers fills', () => {
  const [rule] = fc.sample(
    RULES.table.filter((r) => r.states === 256),
    { seed: 1, numRuns: 1 },
  );
  const grid = { x: 0, y: 0, width: 256, height: 200, topology: { kind: 'plane' } } as const;
  const initial = setupOf(soup(grid, 256, 1), rule, { grid });
  const world = createWorld(initial);
  advanceToSync(world, 4);
  expect(listCells(world).join()).toBe(naiveRun(initial, 4).join());
});

test('tiles that a glider leaves behind are used again', () => {
  const world = createWorld(setupOf(GLIDER), { engine: 'tiles', maxMemory: 20_000 });
  advanceToSync(world, 40_000);
  expect(world.bounds()).toEqual({ x: 10_000, y: 10_000, width: 3, height: 3 });
});

test('tiles skip straight to any generation of a blinker', () => {
  const blinker = soup({ x: -1, y: 0, width: 3, height: 1 }, 2, 1, 1);
  const world = createWorld(setupOf(blinker), { engine: 'tiles' });
  advanceToSync(world, 2 ** 53 - 1);
  expect(world.bounds()).toEqual({ x: 0, y: -1, width: 1, height: 3 });
});

test.each([LIFE, STAR_WARS])('auto keeps every cell when it changes engine', (rule) => {
  vi.spyOn(EngineChooser.prototype, 'prefersHashLife').mockReturnValue(true);
  const toTiles = vi.spyOn(EngineChooser.prototype, 'prefersTiles').mockReturnValue(true);
  expectSameAsTiles(setupOf(soup(PATCH, rule.states, 9), rule), {}, [1, 2, 9, 40, 41, 90]);
  expect(toTiles).toHaveBeenCalled();
});

test('auto moves to HashLife when tiles run out of memory', () => {
  vi.spyOn(EngineChooser.prototype, 'prefersHashLife').mockReturnValue(false);
  const initial = setupOf([[0, 0, 1]], lifeLike([1, 3, 5, 7], [1, 3, 5, 7]));
  const tiles = createWorld(initial, { engine: 'tiles', maxMemory: 300_000 });
  expect(() => advanceToSync(tiles, 1024)).toThrow('does not fit');
  expectSameAsTiles(initial, { maxMemory: 300_000 }, [1024]);
});
