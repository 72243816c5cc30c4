// Builds the package after `npm ci`, and when it is installed from git.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import process from 'node:process';

function npm(...args) {
  execFileSync(process.execPath, [process.env.npm_execpath, ...args, '--global=false'], {
    // `npm pack --json` keeps stdout for its own answer.
    stdio: ['ignore', 'ignore', 'inherit'],
  });
}

// A global install from git leaves out the development dependencies, which the build needs.
if (!existsSync('node_modules/esbuild')) npm('ci', '--include=dev', '--ignore-scripts');
npm('run', 'build');
