import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Rgba } from '../../model/colour.js';
import { InputError } from '../../model/errors.js';
import type { TableRule } from '../../model/rule.js';
import { splitSections, type Section } from './section.js';
import { parseTable } from './table.js';
import { parseTree } from './tree.js';

const MAX_FILE_BYTES = 32 * 2 ** 20;
const EXTENSION = '.rule';

interface RuleFile {
  readonly source: string;
  readonly sections: ReadonlyMap<string, Section>;
}

/** The rule in the first of these folders whose `NAME.rule` has a table or a tree. */
export function loadRuleFile(name: string, folders: readonly string[]): TableRule | undefined {
  for (const { source, sections } of filesNamed(name, folders)) {
    const [kind, section] = [...sections].find(([key]) => key === 'TABLE' || key === 'TREE') ?? [];
    if (!section) continue;
    const rule = (kind === 'TABLE' ? parseTable : parseTree)(section, name);
    const colours = sections.get('COLORS') ?? sharedColours(name, folders);
    return { ...rule, source, colours: colours && parseColours(colours, rule.states) };
  }
  return undefined;
}

export function ruleNamesIn(folders: readonly string[]): string[] {
  return folders
    .flatMap((folder) => ifPresent(folder, () => readdirSync(folder)) ?? [])
    .filter((file) => file.endsWith(EXTENSION) && /^[ -~]+$/.test(file))
    .map((file) => file.slice(0, -EXTENSION.length));
}

function* filesNamed(name: string, folders: readonly string[]): Generator<RuleFile> {
  // The name may come from a pattern file, and must not lead out of the folders.
  if (/[/\\]/.test(name)) return;
  for (const folder of folders) {
    const path = join(folder, name + EXTENSION);
    const stats = ifPresent(path, () => statSync(path));
    if (!stats?.isFile()) continue;
    if (stats.size > MAX_FILE_BYTES) {
      throw new InputError(`${path}: a rule file may have at most ${MAX_FILE_BYTES / 2 ** 20} MiB`);
    }
    const source = ifPresent(path, () => readFileSync(path, 'utf8')) ?? '';
    yield { source, sections: splitSections(source, path) };
  }
}

function ifPresent<T>(path: string, read: () => T): T | undefined {
  try {
    return read();
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'ENAMETOOLONG') return undefined;
    throw new InputError(`${path} cannot be read (${code})`, { cause });
  }
}

/** `Worm-1040512` takes its colours from `Worm-shared.rule`. */
function sharedColours(name: string, folders: readonly string[]): Section | undefined {
  const hyphen = name.lastIndexOf('-');
  const [shared] = hyphen < 0 ? [] : filesNamed(`${name.slice(0, hyphen)}-shared`, folders);
  return shared?.sections.get('COLORS');
}

/** A line gives a state and its colour, or the two ends of a gradient over the live states. */
function parseColours(section: Section, states: number): (Rgba | undefined)[] {
  const colours = new Array<Rgba | undefined>(states).fill(undefined);
  const opaque = (channel: (index: number) => number): Rgba => {
    const [red, green, blue] = [0, 1, 2].map((index) => Math.min(Math.round(channel(index)), 255));
    return [red, green, blue, 255];
  };
  for (const { text } of section.lines) {
    const numbers =
      /^[\d ,]*/
        .exec(text)?.[0]
        .match(/\d{1,9}/g)
        ?.map(Number) ?? [];
    if (numbers.length >= 6) {
      for (let state = 1; state < states; state++) {
        const share = (state - 1) / Math.max(states - 2, 1);
        colours[state] = opaque((at) => numbers[at] + (numbers[at + 3] - numbers[at]) * share);
      }
    } else if (numbers.length >= 4 && numbers[0] < states) {
      colours[numbers[0]] = opaque((at) => numbers[at + 1]);
    }
  }
  return colours;
}
