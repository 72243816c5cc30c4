import { builtInPatterns, colourMapNames, didYouMean, InputError } from '../../src/index.js';
import { namedRules, themes } from '../../src/index.js';
import type { Command } from '../command.js';
import { columns } from '../wording.js';

const LISTS = new Map<string, () => string[][]>([
  ['patterns', () => builtInPatterns.map(({ name, description }) => [name, description])],
  ['rules', () => namedRules.map((rule) => [rule.name, rule.spelling, rule.description])],
  ['themes', () => themes.map(({ name, description }) => [name, description])],
  ['colormaps', () => colourMapNames.map((name) => [name])],
]);
const TOPICS = [...LISTS.keys()];

export const listCommand: Command = {
  name: 'list',
  operands: { usage: TOPICS.join('|'), min: 1, max: 1 },
  summary: 'Show the built-in names',
  examples: ['list patterns'],
  flags: {},

  run({ operands: [topic] }, session) {
    const rows = LISTS.get(topic);
    if (!rows) {
      throw new InputError(`there is no list of ${topic}`, {
        hint: didYouMean(topic, TOPICS) ?? `Choose one of ${TOPICS.join(', ')}.`,
      });
    }
    session.print(columns(rows()));
    return Promise.resolve(0);
  },
};
