// Compares two folders of frames as image snapshot tools do.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import process from 'node:process';
import pixelmatch from 'pixelmatch';
import { PNG } from 'pngjs';

const folders = process.argv.slice(2);
for (const name of readdirSync(folders[0])) {
  const [a, b] = folders.map((folder) => PNG.sync.read(readFileSync(join(folder, name))));
  if (pixelmatch(a.data, b.data, undefined, a.width, a.height) > 0) process.exit(1);
}
