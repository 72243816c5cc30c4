import { flags, join } from '../../src/index.js';
import { oneDestination, OUTPUT_FLAG, type Command } from '../command.js';

export const joinCommand: Command = {
  name: 'join',
  operands: { usage: 'PART... -o FILE', min: 1, max: Infinity },
  summary: 'Join the parts that --shard made, in any order',
  examples: ['join part-1.mp4 part-2.mp4 -o whole.mp4'],
  flags: { Output: [OUTPUT_FLAG, ...flags.format.filter(({ key }) => key === 'format')] },

  async run({ operands, options }, session) {
    const output = oneDestination(options.output);
    session.announce([await join(operands, { ...options, output }, session.task)]);
    return 0;
  },
};
