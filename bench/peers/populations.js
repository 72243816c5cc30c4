// Prints each generation's population, as `bgolly -i 1` does.
import process from 'node:process';
import { simulate } from 'lifereel';

const [pattern, generations] = process.argv.slice(2);
const life = await simulate({ pattern });
const lines = [];
while (life.generation < Number(generations)) {
  lines.push(`${life.step().generation}: ${life.population()}\n`);
}
process.stdout.write(lines.join(''));
