import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

export const LIFEREEL = fileURLToPath(new URL('../../dist/js/lifereel.cjs', import.meta.url));

/** An empty folder that lasts for one test, with the built command to run in it. */
export function workspace() {
  const folder = mkdtempSync(join(tmpdir(), 'lifereel-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));

  function start(args: string | string[], env = {}) {
    const words = typeof args === 'string' ? args.split(' ').filter(Boolean) : args;
    const child = spawn(process.execPath, [LIFEREEL, ...words], {
      cwd: folder,
      env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined, ...env },
    });
    const ended = Promise.all([
      once(child, 'close'),
      buffer(child.stdout).catch(() => Buffer.alloc(0)),
      text(child.stderr),
    ]).then(([[status], bytes, stderr]) => ({ status, bytes, stdout: String(bytes), stderr }));
    return { child, ended };
  }

  return {
    folder,
    start,
    path: (name: string) => join(folder, name),
    files: () => readdirSync(folder).sort(),
    run(args: string | string[], { input = '' as string | Buffer, env = {} } = {}) {
      const { child, ended } = start(args, env);
      child.stdin.on('error', () => {}).end(input);
      return ended;
    },
  };
}
