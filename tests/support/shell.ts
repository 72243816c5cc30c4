import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** The environment of a user's shell, without what npm and vitest add for their own children. */
export function userEnvironment(changes = {}) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(npm_(?!config_registry)|VITEST|NODE_ENV$|CI$)/.test(name),
  );
  return { ...Object.fromEntries(inherited), ...changes };
}

/** Runs a bash script, expects its status, and gives what it printed. */
export function shell(script: string, cwd: string, env = userEnvironment(), status = 0) {
  const result = spawnSync('/bin/bash', ['--norc', '-euo', 'pipefail', '-c', script], {
    cwd,
    env,
    encoding: 'utf8',
  });
  const printed = result.stdout + result.stderr;
  expect(result.status, `${script}\n${printed}`).toBe(status);
  return printed;
}
