// Marked ships among things that stay: a short flight, slow enough to read, and all of it in view.
import { isTimed, travels } from '../../model/mark.js';
import { choosePath } from '../camera/choose.js';
import { evenTimes } from '../timeline.js';
import type { Treat } from './treatment.js';

/** The period of most small oscillators divides it. */
const GENERATIONS = 30;
/** Generations a second. */
const SPEED = 5;

export const treatZoo: Treat = async (context) => {
  const { request, initial, choosesTime, framesPerSecond, generations } = context;
  const { marks = [] } = request;
  const cycle = await context.knownCycle();
  if (!marks.some(travels) || initial.grid || (cycle && cycle.kind !== 'ash')) return null;
  const [first] = generations;
  const settling = await context.settling('quick');
  if (settling?.generation !== first || settling.escapes.length === 0) return null;
  if (!choosesTime || marks.some(isTimed)) return { path: await choosePath(context) };

  const frames = Math.ceil((GENERATIONS * framesPerSecond) / SPEED);
  const times = evenTimes(first, frames, GENERATIONS / frames);
  return { path: await choosePath(context.withTimes(times)), times };
};
