// Builds dist/js. It has no folders within, since src/io/built.ts counts on its depth.
import { rm } from 'node:fs/promises';
import { build } from 'esbuild';
import { bundleCommand } from './command.js';
import { bundleReportPage } from './report-page.js';

await rm('dist/js', { recursive: true, force: true });
await build({
  entryPoints: {
    index: 'src/index.ts',
    vitest: 'src/vitest.ts',
    'scene-worker': 'src/commands/build/worker.ts',
    'range-worker': 'src/range-worker.ts',
    'gif-worker': 'src/output/gif-worker-main.ts',
    'ffmpeg-bundled': 'src/io/ffmpeg/bundled-main.ts',
  },
  outdir: 'dist/js',
  bundle: true,
  splitting: true,
  platform: 'node',
  format: 'esm',
  target: 'node20',
  packages: 'external',
});
await bundleReportPage();
await bundleCommand();
