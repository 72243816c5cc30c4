import { LATTICES } from '../../model/lattice.js';
import { isDeepStrictEqual } from 'node:util';
import { gcd } from '../../model/gcd.js';
import { groundPitch } from '../../model/ground.js';
import type { Layout } from '../../model/plan.js';
import { layOut } from '../camera/layout.js';
import { levelFor, type MovingPath } from '../camera/path.js';
import { withRoom } from '../camera/room.js';
import { lapOnto } from '../camera/travel.js';
import { viewsAlong } from '../camera/views.js';
import { pufferPath } from '../camera/wake.js';
import type { PlanContext } from '../context.js';
import { marksRest } from '../drift.js';
import { BudgetedWorld } from '../motion/budgeted-world.js';
import { findPuffer, type Puffer } from '../motion/puffer.js';
import { givenFrames } from '../timeline.js';
import type { Treat, Treatment } from './treatment.js';

/** In generations a second. A long period goes at a multiple of it. */
const USUAL_SPEED = 20;
const SECONDS = 12;
/** A loop may take this many generations just so that the ground comes back. */
const MAX_GROUND_LAP = 720;
/** The wake is given so many generations to fill the view and settle, one wait after another. */
const WAITS = [0, 128, 256, 512, 1024, 2048, 4096, 8192];
const SEAM_CELLS = { quick: 200e6, thorough: 2e9 };

export const treatPuffer: Treat = async (context) => {
  const { request, initial, generations, choosesTime, choosesView } = context;
  const isFollowed = request.view === 'follow' && !request.keyframes;
  // One picture shows all that has been left behind.
  if (!isFollowed && (!choosesView || generations.length === 1)) return null;
  const [first] = generations;
  const puffer = await context.once(['puffer', first, context.effort], async () =>
    findPuffer(await context.worldAt(first), initial, context.effort, context.task),
  );
  if (!puffer) return null;

  const path = withRoom(context, await pufferPath(context, puffer));
  const mayLoop = puffer.isWakePeriodic && marksRest(context, path);
  const loop = mayLoop ? await seamlessLoop(context, puffer, path) : null;
  if (loop) return loop;
  if (!choosesTime) return { path, hasGround: choosesView };
  const length = SECONDS * speedFor(2 * puffer.period);
  return { path, times: timesOver(generations[0], ownLap(context, length)), hasGround: true };
};

function speedFor(generations: number): number {
  return USUAL_SPEED * Math.ceil(generations / (USUAL_SPEED * SECONDS));
}

interface Lap {
  readonly generations: number;
  readonly frames: number;
}

function ownLap({ framesPerSecond }: PlanContext, generations: number): Lap {
  return {
    generations,
    frames: Math.ceil((generations * framesPerSecond) / speedFor(generations)),
  };
}

/** Evenly spaced, and one frame short of the end, which a loop shows as its first. */
function timesOver(first: number, { generations, frames }: Lap): number[] {
  return Array.from({ length: frames }, (_, frame) => first + (frame * generations) / frames);
}

async function seamlessLoop(
  context: PlanContext,
  puffer: Puffer,
  path: MovingPath,
): Promise<Treatment | null> {
  const { request, choosesTime, wantsLoop } = context;
  // Only `--loop` may put off the first frame of a timeline that was given.
  if (!(choosesTime ? wantsLoop : request.loop)) return null;
  const layout = layOut(path, request, Infinity);
  if (layout.scale === undefined) return null;
  const plain = lapOnto(
    2 ** levelFor(layout.scale) * LATTICES[context.lattice].outlines.length,
    puffer,
  );
  const overGround = lapOnto(groundPitch(layout.scale), puffer);
  // Without the ground, the wake still shows that it moves.
  const hasGround = choosesTime && overGround <= Math.max(plain, MAX_GROUND_LAP);
  const lap = choosesTime
    ? ownLap(context, hasGround ? overGround : plain)
    : givenLap(context, plain);
  const first = lap && (await findSeam(context, puffer, { path, layout, lap }));
  if (!lap || first === null) return null;
  return { path, times: timesOver(first, lap), isSeamless: true, hasGround };
}

/** At the step that was given. Null where that changes, or the frames given miss the seam. */
function givenLap({ request, times }: PlanContext, least: number): Lap | null {
  const step = times[1] - times[0];
  const isSteady = times.every((time, frame) => time === times[0] + frame * step);
  if (!isSteady || !Number.isInteger(step)) return null;
  const frames = givenFrames(request) ?? least / gcd(least, step);
  return (frames * step) % least === 0 ? { frames, generations: frames * step } : null;
}

interface Shot {
  readonly path: MovingPath;
  readonly layout: Layout;
  readonly lap: Lap;
}

/**
 * A generation whose picture comes back a lap later. Every cell in view is compared, in each
 * generation that its colours look back to, and in one more that is half a lap on.
 */
async function findSeam(
  context: PlanContext,
  { period }: Puffer,
  { path, layout, lap }: Shot,
): Promise<number | null> {
  const { request, generations, task } = context;
  const viewAt = viewsAlong(context, path, layout);
  const cellsIn = ({ world }: BudgetedWorld): unknown =>
    world.sample(viewAt(0, world.generation).region, 0, 'max');
  const pace = Math.ceil(lap.generations / lap.frames);
  const lookBack = request.historyFrames * pace + Number(request.needsPreviousGeneration);
  const strides = [...Array<number>(lookBack).fill(1), Math.ceil(lap.generations / 2), 0];

  const repeats = (early: BudgetedWorld): Promise<boolean> =>
    early.withFork(async (late) => {
      if (!(await late.advance(lap.generations))) return false;
      for (const stride of strides) {
        if (!isDeepStrictEqual(cellsIn(early), cellsIn(late))) return false;
        if (!(await early.advance(stride)) || !(await late.advance(stride))) return false;
      }
      return true;
    });

  // A start that was given is kept. Otherwise whole periods keep the phase that was drawn.
  const lead = Math.ceil(lookBack / period) * period;
  const firsts =
    request.start === undefined
      ? WAITS.map((wait) => generations[0] + lead + Math.ceil(wait / period) * period)
      : [generations[0]];
  const world = await context.worldAt(Math.max(0, firsts[0] - lookBack));
  return BudgetedWorld.using(world, { cells: SEAM_CELLS[context.effort] }, task, async (fork) => {
    for (const first of firsts) {
      const wait = first - lookBack - fork.world.generation;
      if (wait < 0 || !(await fork.advance(wait))) break;
      if (await fork.withFork(repeats)) return first;
    }
    return null;
  });
}
