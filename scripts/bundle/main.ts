// Builds dist/ from the source, apart from the WebAssembly and the types.
import { rm } from 'node:fs/promises';
import { build } from 'esbuild';
import { bundleCommand } from './command.js';

await rm('dist/chunks', { recursive: true, force: true });
await build({
  entryPoints: {
    index: 'src/index.ts',
    vitest: 'src/vitest.ts',
    'scene-worker': 'src/pipeline/build/worker.ts',
    'gif-worker': 'src/sinks/gif-worker.ts',
    'ffmpeg-bundled': 'src/sinks/ffmpeg/bundled-main.ts',
  },
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  splitting: true,
  platform: 'node',
  format: 'esm',
  target: 'node20',
  packages: 'external',
});
await bundleCommand();
