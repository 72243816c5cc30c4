// The command has its packages inside it, as CommonJS: Node loads one large script far faster than
// many modules. Whatever the source loads with `import()` becomes a file that only some runs read.
import { chmod, writeFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { build } from 'rolldown';
import { licencesIn } from './licences.js';

export async function bundleCommand(): Promise<void> {
  const { output } = await build({
    input: { lifereel: 'cli/launch.ts' },
    platform: 'node',
    // It finds a native library beside its code.
    external: ['@napi-rs/canvas'],
    resolve: {
      // yargs gets our version. Its own takes 20 ms to load, to measure emoji that our help lacks.
      alias: { 'string-width': fileURLToPath(import.meta.resolve('string-width')) },
      // fontkit's Unicode tables are then code, and not a file that would be left behind.
      conditionNames: ['browser'],
    },
    transform: {
      target: 'node20',
      // Each is met only in a part of fluent-ffmpeg or yargs that we never reach.
      define: { 'process.env.FLUENTFFMPEG_COV': 'false', 'import.meta.resolve': 'undefined' },
    },
    output: {
      dir: 'dist/js',
      format: 'cjs',
      strict: true,
      dynamicImportInCjs: false,
      entryFileNames: '[name].cjs',
      chunkFileNames: '[name]-[hash].cjs',
      // Functions keep their names, for the sake of stack traces.
      minify: { compress: true, mangle: { keepNames: true } },
    },
  });
  await chmod('dist/js/lifereel.cjs', 0o755);
  const files = output.flatMap((file) => (file.type === 'chunk' ? file.moduleIds : []));
  await writeFile('dist/js/lifereel.licences.txt', await licencesIn(files));
}
