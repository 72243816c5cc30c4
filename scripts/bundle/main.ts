// Builds dist/js. It has no folders within, since src/io/built.ts counts on its depth.
import { rm } from 'node:fs/promises';
import { isAbsolute } from 'node:path';
import { build } from 'rolldown';
import { bundleCommand } from './command.js';
import { bundleReportPage } from './report-page.js';

const LIBRARY = { index: 'src/index.ts', vitest: 'src/vitest.ts' };
const WORKERS = {
  'scene-worker': 'src/commands/build/worker.ts',
  'range-worker': 'src/range-worker.ts',
  'gif-worker': 'src/output/gif-worker-main.ts',
  'ffmpeg-bundled': 'src/io/ffmpeg/bundled-main.ts',
};

async function bundleModules(input: Record<string, string>, name: string): Promise<void> {
  await build({
    input,
    platform: 'node',
    external: (id) => !id.startsWith('.') && !isAbsolute(id),
    transform: { target: 'node20' },
    output: {
      dir: 'dist/js',
      chunkFileNames: `${name}-[name]-[hash].js`,
      comments: false,
    },
  });
}

await rm('dist/js', { recursive: true, force: true });
// Apart, since what the two shared would be cut into many small files, which are slow to load.
await bundleModules(LIBRARY, 'library');
await bundleModules(WORKERS, 'workers');
await bundleReportPage();
await bundleCommand();
