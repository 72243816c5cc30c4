import { expect, test, vi } from 'vitest';
import { openClip } from '../../src/commands/iterate.js';
import { findCycle } from '../../src/plan/motion/search.js';
import { findSettling } from '../../src/plan/motion/settle.js';

vi.mock('../../src/plan/motion/search.js', { spy: true });
vi.mock('../../src/plan/motion/settle.js', { spy: true });

test('a smaller size repeats no search', async () => {
  const clip = await openClip({ pattern: 'diehard' }, 'animation', {});
  const smaller = await clip.smaller()[0].plan();
  expect(smaller.format.width).toBeLessThan(clip.format.width);
  expect(findCycle).toHaveBeenCalledOnce();
  expect(findSettling).toHaveBeenCalledOnce();
});
