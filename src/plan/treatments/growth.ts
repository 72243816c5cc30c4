import { grown } from '../../model/rect.js';
import type { Rule } from '../../model/rule.js';
import { choosePath } from '../camera/choose.js';
import type { CameraPath } from '../camera/path.js';
import { withBreadth } from '../camera/strip.js';
import { fitPath } from '../camera/tracking.js';
import type { PlanContext } from '../context.js';
import { hasSpread, longerSide, type Stage, stageAt, watchSpread } from '../motion/spread.js';
import { fractions } from '../timeline.js';
import type { Treat } from './treatment.js';

const SECONDS = { least: 4, most: 12 };
const REST_SECONDS = { first: 0.5, last: 1 };
/** What a GIF can afford, in live cells times seconds. More cells than fill it cost no more. */
const CELL_SECONDS = 90_000;
const FULL_PICTURE_CELLS = 30_000;
/** Cells of many colours compress this much worse. */
const COLOUR_COST = 1.5;
/** In generations a second. */
const USUAL_SPEED = 20;
/** A steady view this wide runs at the usual speed, and a wider one so that gliders keep pace. */
const USUAL_SIDE = 200;
const LEAST_SIDE = 24;
const MARGIN = 2;

/** Generations since the first frame, at a fraction of the run. */
type Pace = (fraction: number) => number;

/** Takes all that is left: what spreads is pulled back from, and the rest gets a steady view. */
export const treatGrowth: Treat = async (context) => {
  if (!context.choosesTime || context.request.loop) return null;
  const [first] = context.generations;
  const stages = await context.once(['spread', first], () => watchSpread(context, first));
  if (stages.length === 0) return null;

  const spreads = hasSpread(stages);
  const elapsed = (spreads ? speedingUp : steady)(stages, context);
  const times = elapsed.map((time) => first + time);
  const { grid, startingView } = context.initial;
  if (!context.choosesView || grid || startingView) {
    return { times, path: await choosePath(context.withTimes(times)) };
  }
  const margin = context.request.margin ?? MARGIN;
  const views = elapsed.map((time) =>
    grown(withBreadth(context, stageAt(stages, time).reach), margin),
  );
  const path: CameraPath = spreads
    ? fitPath(views)
    : { kind: 'fixed', view: views[views.length - 1] };
  return { times, path };
};

/** The speed keeps in proportion to the size of a pattern that spreads evenly, so the zoom is even. */
function speedingUp(stages: readonly Stage[], { framesPerSecond, initial }: PlanContext): number[] {
  const span = stages[stages.length - 1].elapsed;
  const doubling = 2 * Math.max(LEAST_SIDE, longerSide(stages[0].reach));
  const pace: Pace = (fraction) => doubling * ((1 + span / doubling) ** fraction - 1);
  const run = fractions(affordableSeconds(stages, pace, initial.rule) * framesPerSecond).map(pace);
  const rest = (seconds: number, time: number): number[] =>
    Array<number>(Math.round(seconds * framesPerSecond)).fill(time);
  return [
    ...rest(REST_SECONDS.first, 0),
    ...run.slice(0, -1),
    ...rest(REST_SECONDS.last, span),
    span,
  ];
}

function steady(stages: readonly Stage[], { framesPerSecond, initial }: PlanContext): number[] {
  const { reach, elapsed: watched } = stages[stages.length - 1];
  const steadyPace: Pace = (fraction) => fraction * SECONDS.most * USUAL_SPEED;
  const seconds = affordableSeconds(stages, steadyPace, initial.rule);
  const fitting = longerSide(initial.grid ?? reach) / USUAL_SIDE;
  const step = Math.max(1, Math.round(Math.min(fitting, watched / seconds / USUAL_SPEED)));
  const length = Math.max(2, Math.round(seconds * framesPerSecond));
  return Array.from({ length }, (_, frame) => (frame * step * USUAL_SPEED) / framesPerSecond);
}

function affordableSeconds(stages: readonly Stage[], pace: Pace, { states }: Rule): number {
  const shown = fractions(16).map((fraction) => stageAt(stages, pace(fraction)).population);
  const cells = shown.reduce((sum, count) => sum + Math.min(count, FULL_PICTURE_CELLS), 0);
  const seconds = Math.floor(
    CELL_SECONDS / (cells / shown.length) / (states > 2 ? COLOUR_COST : 1),
  );
  return Math.max(SECONDS.least, Math.min(SECONDS.most, seconds));
}
