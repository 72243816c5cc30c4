import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import type { TableRule } from '../../src/model/rule.js';
import { parseRule } from '../../src/rules/index.js';

const folder = mkdtempSync(join(tmpdir(), 'lifereel-'));
afterAll(() => rmSync(folder, { recursive: true }));

function load(body: string, name = 'Test') {
  writeFileSync(join(folder, `${name}.rule`), `@RULE ${name}\n${body}`);
  return parseRule(name, { rulePaths: [join(folder, 'missing'), folder] }) as TableRule;
}

function table(symmetries: string, lines: string, states = 4, neighbourhood = 'vonNeumann') {
  return `@TABLE\nn_states:${states}\nneighborhood:${neighbourhood}\nsymmetries:${symmetries}\n${lines}`;
}

function next(rule: TableRule, { C = 0, N = 0, E = 0, S = 0, W = 0 }) {
  return rule.next(Uint8Array.of(0, N, 0, W, C, E, 0, S, 0));
}

test('the first match wins, and with none a cell keeps its state', () => {
  const rule = load(table('none', '010002 # compact\r\n0, {1,2}, 0, 0, 0, 3'));
  const results = [{ N: 1 }, { N: 2 }, { E: 1 }, { C: 2 }].map((cells) => next(rule, cells));
  expect(results).toEqual([2, 3, 0, 2]);
});

test('a variable stands for one state throughout a transition', () => {
  const rule = load(table('rotate4', 'var a={1,2}\nvar b={a,3}\n0,b,b,0,0,b'));
  const cases = [
    { S: 3, W: 3 },
    { S: 1, W: 2 },
    { N: 1, S: 1 },
  ];
  expect(cases.map((cells) => next(rule, cells))).toEqual([3, 0, 0]);
});

test('variables and permutations are never expanded', () => {
  const all = Array.from({ length: 256 }, (_, state) => state).join(',');
  const nested = Array.from({ length: 60 }, (_, at) => `var v${at + 1}={v${at},v${at}}`).join('\n');
  const lines = `var v0={${all}}\n${nested}\nv60,v1,v1,v2,v2,v3,v3,v4,v60,v4`;
  const rule = load(table('permute', lines, 256, 'Moore'));
  expect(rule.next(Uint8Array.of(9, 200, 7, 77, 7, 9, 31, 200, 31))).toBe(77);
  expect(rule.next(Uint8Array.of(9, 200, 7, 77, 7, 8, 31, 200, 31))).toBe(7);
});

test('a tree asks about north first and the centre last', () => {
  const copyNorth = '1 0 0\n1 1 1\n2 0 0\n2 1 1\n3 2 2\n3 3 3\n4 4 4\n4 5 5\n5 6 7';
  const rule = load(`@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=9\n${copyNorth}`);
  expect([{ N: 1 }, { C: 1, E: 1, S: 1, W: 1 }].map((cells) => next(rule, cells))).toEqual([1, 0]);
});

test('reads colours, also from a shared file', () => {
  const colours = '@COLORS\n0 0 200 100 0 0 a gradient\n3 1 2 3 nearly black\n9 9 9 9\n';
  const expected = [undefined, [0, 0, 200, 255], [50, 0, 100, 255], [1, 2, 3, 255]];
  expect(load(table('none', colours), 'Pair-shared').colours).toEqual(expected);
  expect(load(table('none', ''), 'Pair-1').colours).toEqual(expected);
});

test('a file wins over a well-known name, but not over Life', () => {
  expect(load(table('none', ''), 'Seeds').family).toBe('table');
  expect(load(table('none', ''), 'Life').name).toBe('B3/S23');
});

test('a name cannot lead out of the folder', () => {
  load(table('none', ''), 'Outside');
  mkdirSync(join(folder, 'inner'));
  expect(() => parseRule('../Outside', { rulePaths: [join(folder, 'inner')] })).toThrow('unknown');
});

test.each([
  ['@TABLE\nn_states:300', 'Test.rule:3: n_states must be from 2 to 256'],
  ['@TABLE\nn_states:2', 'neighborhood is missing'],
  [table('none', '', 2, 'Margolus'), 'Margolus is not supported'],
  [table('rotate8', ''), 'rotate8 is not supported'],
  [table('none', '0,0,0,1'), 'Test.rule:6: a transition must have 6 entries'],
  [table('none', '0,0,0,0,4,1'), '"4" is neither'],
  [table('none', '0,0,0,0,\x1bc,1'), '"?c" is neither'],
  [table('none', 'var a={0,1}\n0,0,0,0,0,a'), 'the result must be'],
  ['@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=1\n2 0 0', 'Test.rule:6: a node needs'],
  ['@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=1\n1 0 0', 'end with its root'],
])('refuses %j', (body, message) => {
  expect(() => load(body)).toThrow(message);
});
