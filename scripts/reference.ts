// Writes what follows from the option table: the options page and the scene files' JSON Schema.
// With --check, fails if either is out of date.
import { readFile, writeFile } from 'node:fs/promises';
import { toJsonSchema, type JsonSchema } from '@valibot/to-json-schema';
import { format, resolveConfig } from 'prettier';
import { COMMANDS } from '../cli/commands/index.js';
import { usageOf, type Command } from '../cli/command.js';
import { flags, type Flag } from '../src/index.js';
import { SCENE_KEYS } from '../src/pipeline/build/scene-file.js';
import { renderSchema } from '../src/pipeline/render.js';

const INTRODUCTION = `# Commands and flags

<!-- Written by \`npm run reference\` from the option table. -->

Results go to stdout; progress, notes and errors go to stderr. \`--quiet\` prints only errors. The
same command always gives the same frames. Numbers may be written \`5000\`, \`1e6\` or \`2^20\`.

| Exit status | Meaning |
| --- | --- |
| 0 | Success |
| 1 | Frames differ: \`check\`, \`diff\`, \`build --check\` |
| 2 | Any error |
| 128 + signal | Interrupted: 130 for Ctrl-C, 141 when stdout is closed |

For tab completion, add the output of \`lifereel completion\` to \`~/.bashrc\` or \`~/.zshrc\`.
`;

const cell = (text: string): string => text.replaceAll('|', '\\|');

function flagRow({ name, alias, takes, help, repeatable }: Flag): string {
  const spelling = [alias && `-${alias},`, `--${name}`, takes].filter(Boolean).join(' ');
  return `| \`${cell(spelling)}\` | ${cell(help)}${repeatable ? '. May be repeated' : ''} |`;
}

function commandSection(command: Command, described: Set<string>): string {
  const groups = Object.entries(command.flags);
  const isKnown = (flag: Flag): boolean => described.has(flagRow(flag));
  const shared = groups.filter(([, group]) => group.every(isKnown)).map(([heading]) => heading);
  const tables = groups
    .filter(([heading]) => !shared.includes(heading))
    .map(([heading, group]) => `| ${heading} | |\n| --- | --- |\n${group.map(flagRow).join('\n')}`);
  for (const flag of groups.flatMap(([, group]) => group)) described.add(flagRow(flag));
  return [
    `## \`${usageOf(command)}\``,
    command.summary.replace(/\.?$/, '.'),
    ...tables,
    shared.length > 0 ? `It takes these groups from above: ${shared.join('; ')}.` : '',
  ].join('\n\n');
}

function optionsPage(): string {
  const described = new Set<string>();
  const sections = COMMANDS.map((command) => commandSection(command, described));
  return [INTRODUCTION, ...sections].join('\n\n');
}

/** Objects that only a program can give, such as streams, have no form in a file. */
function withoutOpaqueChoices(_: string, value: unknown): unknown {
  if (!Array.isArray(value)) return value;
  return (value as unknown[]).filter((choice) => JSON.stringify(choice) !== '{}');
}

function sceneFileSchema(): string {
  const { properties = {} } = toJsonSchema(renderSchema, {
    typeMode: 'input',
    errorMode: 'ignore',
  });
  const helps = new Map(Object.values(flags).flatMap((all) => all.map((it) => [it.key, it.help])));
  const options = [...SCENE_KEYS].map(([name, key]): [string, JsonSchema] => [
    name,
    { description: helps.get(key), ...(properties[key] as JsonSchema) },
  ]);
  const scene = { $ref: '#/definitions/scene' };
  const schema = {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'lifereel scene file',
    type: 'object',
    properties: {
      $schema: { type: 'string' },
      defaults: scene,
      scenes: { type: 'object', minProperties: 1, additionalProperties: scene },
    },
    required: ['scenes'],
    additionalProperties: false,
    definitions: {
      scene: {
        type: 'object',
        properties: { ...Object.fromEntries(options), 'no-loop': { type: 'boolean' } },
        additionalProperties: false,
      },
    },
  };
  return JSON.stringify(schema, withoutOpaqueChoices);
}

const files = { 'docs/options.md': optionsPage(), 'scenes.schema.json': sceneFileSchema() };
for (const [filepath, draft] of Object.entries(files)) {
  const text = await format(draft, { ...(await resolveConfig(filepath)), filepath });
  if (!process.argv.includes('--check')) await writeFile(filepath, text);
  else if (text !== (await readFile(filepath, 'utf8'))) {
    console.error(`${filepath} is out of date: run npm run reference`);
    process.exitCode = 1;
  }
}
