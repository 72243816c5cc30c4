import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pairUp } from '../../src/codecs/changes.js';
import { RunCutter, STRATEGIES } from '../../src/codecs/gif/runs.js';
import { films, greys, naiveIndices } from './frames.js';

const TRANSPARENT = 3;

// Only the smallest result reaches a file, so a fault in a strategy could hide behind the others.
test.each(STRATEGIES)('the runs of "%s" turn one frame into the next', (strategy) => {
  const property = fc.property(films([greys(3)]), (frames) => {
    const [before, frame] = [frames[0], frames.at(-1)!];
    const { runs, rowEnds, rowHeights } = new RunCutter().cut(
      pairUp(before, frame),
      strategy,
      TRANSPARENT,
    );
    const drawn = rowEnds.flatMap((end, row) => {
      const rowRuns = [...runs.subarray(rowEnds[row - 1] ?? 0, end)];
      const line = rowRuns.flatMap((run) => Array(run >> 8).fill(run & 0xff));
      return Array(rowHeights[row]).fill(line).flat();
    });
    const beneath = naiveIndices(before);
    const shown = drawn.map((slot, pixel) => (slot === TRANSPARENT ? beneath[pixel] : slot));
    expect(shown).toEqual(naiveIndices(frame));
  });
  fc.assert(property, { seed: 1 });
});
