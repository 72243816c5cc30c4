import { encode, flags } from '../../src/index.js';
import { oneDestination, OUTPUT_FLAG, type Command } from '../command.js';

export const encodeCommand: Command = {
  name: 'encode',
  operands: { usage: 'PNG_FOLDER -o FILE', min: 1, max: 1 },
  summary: 'Turn a folder of PNG frames into a video or a GIF',
  examples: ['encode frames -o retouched.mp4 --fps 24'],
  flags: { Output: [OUTPUT_FLAG, ...flags.rate, ...flags.format] },

  async run({ operands: [folder], options }, session) {
    const output = oneDestination(options.output);
    session.announce([await encode(folder, { ...options, output }, session.task)]);
    return 0;
  },
};
