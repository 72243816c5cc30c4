// Writes the files that follow from others. With --check, fails if one is out of date.
import { readFile, writeFile } from 'node:fs/promises';
import { format, resolveConfig } from 'prettier';
import { galleryPage } from './gallery-page.js';
import { optionsPage } from './options-page.js';
import { sceneFileSchema } from './scene-schema.js';

const files = {
  'docs/options.md': optionsPage(),
  'docs/gallery.md': galleryPage(await readFile('docs/gallery.yaml', 'utf8')),
  'scenes.schema.json': sceneFileSchema(),
};
for (const [filepath, draft] of Object.entries(files)) {
  const text = await format(draft, { ...(await resolveConfig(filepath)), filepath });
  if (!process.argv.includes('--check')) await writeFile(filepath, text);
  else if (text !== (await readFile(filepath, 'utf8'))) {
    console.error(`${filepath} is out of date: run npm run reference`);
    process.exitCode = 1;
  }
}
