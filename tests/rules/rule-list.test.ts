import { expect, test } from 'vitest';
import type { CustomRule, GridView } from '../../src/model/rule.js';
import { bornOn, parseRule, ruleList, survivesBetween } from '../../src/rules/index.js';

function nextOf(rule: unknown, state: number, neighbours: number, x = 0) {
  const grid = { get: () => state, neighbours: () => neighbours } as unknown as GridView;
  return (rule as CustomRule).next(x, 0, grid);
}

test('factories with two states give the fast kind of rule', () => {
  const rule = ruleList([
    { when: survivesBetween(4, 8), then: 0 },
    { when: survivesBetween(2, 5), then: 1 },
    { when: bornOn(3), then: 1 },
  ]);
  expect(rule).toEqual(parseRule('B3/S23'));
});

test('born and survived can be states of their own', () => {
  const rule = ruleList([
    { when: survivesBetween(2, 3), then: 2 },
    { when: bornOn(3), then: 1 },
  ]);
  expect(rule).toMatchObject({ family: 'custom', states: 3 });
  const cases = [
    [0, 3],
    [0, 2],
    [1, 2],
    [2, 3],
    [2, 4],
  ];
  expect(cases.map(([state, count]) => nextOf(rule, state, count))).toEqual([1, 0, 2, 2, 0]);
});

test("the user's own functions take their turn", () => {
  const rule = ruleList(
    [
      { when: (x) => x > 0, then: (x) => x },
      { when: bornOn(0), then: 1 },
    ],
    { states: 5 },
  );
  expect([0, 4].map((x) => nextOf(rule, 0, 0, x))).toEqual([1, 4]);
  expect(() => nextOf(rule, 0, 0, 5)).toThrow('gives 5, but the states are 0 to 4');
});

test('birth on no neighbours is run as it is written', () => {
  expect(nextOf(ruleList([{ when: bornOn(0), then: 1 }]), 0, 0)).toBe(1);
});

test('refuses counts and states that cannot be', () => {
  expect(() => bornOn(9)).toThrow('from 0 to 8');
  expect(() => survivesBetween(3, 2)).toThrow('not 3 to 2');
  expect(() => ruleList([{ when: bornOn(3), then: 256 }])).toThrow('gives 256');
});
