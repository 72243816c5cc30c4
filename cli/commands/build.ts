import { dirname, isAbsolute, join } from 'node:path';
import { build, counted, flags, type SceneResult } from '../../src/index.js';
import type { Command } from '../command.js';

export const buildCommand: Command = {
  name: 'build',
  operands: { usage: 'SCENES.yaml', min: 1, max: 1 },
  summary: "Render all of a project's pictures from a scene file",
  examples: ['build scenes.yaml', 'build scenes.yaml --only gun', 'build scenes.yaml --check'],
  flags: { Build: flags.build },

  async run({ operands: [file], options }, session) {
    const fromHere = (path = ''): string => (isAbsolute(path) ? path : join(dirname(file), path));
    const onScene = ({ name, written, verdicts, notes, error }: SceneResult): void => {
      for (const note of notes) session.note(`${name}: ${note}`);
      session.announce(written.map((each) => ({ ...each, path: fromHere(each.path) })));
      for (const { path, problem } of verdicts) {
        if (problem || !session.quiet)
          session.print(`${fromHere(path)}: ${problem ?? 'up to date'}`);
      }
      if (error) session.complain(error);
    };
    const results = await build(file, { ...options, onScene }, session.task);

    const stale = results.flatMap(({ verdicts }) => verdicts).filter(({ problem }) => problem);
    if (stale.length > 0) {
      session.note(`${counted(stale.length, 'picture')} to render again: build without --check.`);
    }
    if (results.some(({ error }) => error)) return 2;
    return stale.length > 0 ? 1 : 0;
  },
};
