import { mkdir, readdir, rm, writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { build } from 'esbuild';

const { outputFiles } = await build({
  entryPoints: {
    lifereel: 'cli/main.ts',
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
  write: false,
});

for (const file of outputFiles) {
  await mkdir(dirname(file.path), { recursive: true });
  await writeFile(file.path, file.contents, { mode: file.text.startsWith('#!') ? 0o755 : 0o644 });
}
for (const name of await readdir('dist/chunks')) {
  const path = resolve('dist/chunks', name);
  if (!outputFiles.some((file) => file.path === path)) await rm(path);
}
