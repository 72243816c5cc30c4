import { grown, intersection, type Rect, type Size, union } from '../../model/rect.js';
import { choosePath } from '../camera/choose.js';
import type { CameraPath } from '../camera/path.js';
import { fitPath } from '../camera/tracking.js';
import type { PlanContext } from '../context.js';
import type { Settling } from '../motion/settle.js';
import { shipBox, surveyAction } from './ending-action.js';
import { paceEnding, type Pacing } from './ending-pace.js';
import type { Treat } from './treatment.js';

/** How many of the frames are surveyed. The margin holds what happens between them. */
const SAMPLES = 64;
const LEAST_MARGIN = 3;
const MARGIN_SHARE = 0.03;
/** A ship this near the action is still part of the picture. */
const NEAR = 12;
/** In a view of up to this many cells a side, any pattern is legible. */
const LEGIBLE_SIDE = 110;
/** The closest that the camera goes, in cells a side. */
const CLOSE_SIDE = 40;
/** A zoom by less than this is not worth its bytes. */
const LEAST_ZOOM = 2.5;
/** How long it takes to pull back or close in, unless the action sets the pace. */
const ZOOM_SECONDS = 9;

/** A pattern that settles is shown from its start to its result, and ships may leave the picture. */
export const treatEnding: Treat = async (context) => {
  const { initial, request, generations, choosesTime, choosesView } = context;
  const [first] = generations;
  const isFramed = choosesView && !initial.grid;
  const hasRun = generations[generations.length - 1] > initial.generation;
  if (request.loop || !(choosesTime || (isFramed && hasRun))) return null;
  const settling = await context.settling('quick');
  if (!settling) return null;

  if (!choosesTime || settling.generation === first) {
    const hasEscapes = settling.escapes.length > 0 && !settling.hasGun;
    const path = isFramed && hasEscapes && (await steadyPath(context, settling));
    return path ? { path } : null;
  }
  const pacing = paceEnding(first, settling, context.framesPerSecond);
  const paced = context.withTimes(pacing.times);
  const path = await (isFramed ? storyPath(paced, settling, pacing) : choosePath(paced));
  return { path, times: pacing.times };
};

/** One view of the action in the user's own frames. Null if there is nothing but ships. */
async function steadyPath(context: PlanContext, settling: Settling): Promise<CameraPath | null> {
  const { generations } = context;
  const action = around(await actionByFrame(context, settling));
  if (!action) return null;
  const ships = [generations[0], generations[generations.length - 1]]
    .flatMap((generation) => settling.escapes.map((ship) => shipBox(ship, settling, generation)))
    .filter((box) => isNear(box, action));
  const view = union(around([await openingBox(context), ...ships]), action);
  return { kind: 'fixed', view: withMargin(view, context) };
}

/** One view of all the action, but close up at an end where the pattern would be lost in it. */
async function storyPath(
  context: PlanContext,
  settling: Settling,
  { playFrom, restFrom }: Pacing,
): Promise<CameraPath> {
  const { generations, framesPerSecond, request } = context;
  const boxes = await actionByFrame(context, settling);
  const opening = union(await openingBox(context), boxes[0]);
  const action = around([opening, ...boxes]);
  if (!opening || !action) return choosePath(context);

  // Ships that have only just left are seen to go. If they are most of the result, they stay in view.
  const leaving = settling.escapes.filter((ship) =>
    isNear(shipBox(ship, settling, settling.generation), action),
  );
  const flying = leaving.reduce((sum, ship) => sum + ship.share, 0);
  const last = generations[generations.length - 1];
  const seenUntil = flying >= 0.5 ? [settling.generation, last] : [settling.generation];
  const result = around([
    ...boxes.slice(restFrom),
    ...seenUntil.flatMap((at) => leaving.map((ship) => shipBox(ship, settling, at))),
  ]);
  const whole = withMargin(union(result, action), context);

  const [from, to] = [opening, result].map((box) => box && closeUp(box, whole));
  if (request.cellSize || !(from ?? to)) return { kind: 'fixed', view: whole, mayStretch: true };
  const zoomFrames = ZOOM_SECONDS * framesPerSecond;
  const past = accumulated([opening, ...boxes.slice(1)]);
  const future = accumulated([opening, ...boxes.slice(1)].reverse()).reverse();
  return fitPath(
    boxes.map((_, frame) => {
      const early =
        from && union(past[frame], zoomed(from, whole, (frame - playFrom) / zoomFrames));
      const late = to && union(future[frame], zoomed(to, whole, (restFrom - frame) / zoomFrames));
      return intersection(early ?? whole, late ?? whole) ?? whole;
    }),
  );
}

/** Each box joined with all before it. */
function accumulated(boxes: readonly (Rect | null)[]): (Rect | null)[] {
  let all: Rect | null = null;
  return boxes.map((box) => (all = union(all, box)));
}

/** All that was loaded is shown, even ships. By a later start they may be far away. */
async function openingBox(context: PlanContext): Promise<Rect | null> {
  const { initial, generations } = context;
  const world = await context.worldAt(generations[0]);
  const loaded = world.generation === initial.generation ? world.bounds() : null;
  return union(loaded, initial.startingView ?? null);
}

/** Each frame has the box of the next one that is surveyed. */
async function actionByFrame(context: PlanContext, settling: Settling): Promise<(Rect | null)[]> {
  const { generations } = context;
  // A later generation shows nothing new, but for a gun's longer stream.
  const enough = settling.generation + Math.max(settling.period, NEAR);
  const stride = Math.ceil(generations.length / SAMPLES);
  const count = Math.ceil((generations.length - 1) / stride) + 1;
  const sampled = Array.from({ length: count }, (_, sample) =>
    Math.min(enough, generations[Math.min(generations.length - 1, sample * stride)]),
  );
  const boxes = await context.once(['action', settling, sampled], () =>
    surveyAction(context, settling, sampled),
  );
  return generations.map((_, frame) => boxes[Math.ceil(frame / stride)]);
}

/** A close view of the box, or null if the whole shows it well enough. */
function closeUp(box: Rect, whole: Rect): Rect | null {
  const side = Math.max(CLOSE_SIDE, 1.5 * longSide(box));
  if (longSide(whole) <= Math.max(LEGIBLE_SIDE, LEAST_ZOOM * side)) return null;
  const [width, height] = [box.width, box.height].map((length) => Math.max(length, side / 2));
  const centred = { x: box.x + (box.width - width) / 2, y: box.y + (box.height - height) / 2 };
  return grown({ ...centred, width, height }, side / 4);
}

/** The view at a share of the way from a close one to the whole. Its size grows geometrically. */
function zoomed(close: Rect, whole: Rect, share: number): Rect {
  if (share <= 0 || share >= 1) return share <= 0 ? close : whole;
  const ratio = longSide(whole) / longSide(close);
  const along = (ratio ** share - 1) / (ratio - 1);
  const mix = (key: keyof Rect): number => close[key] + along * (whole[key] - close[key]);
  return { x: mix('x'), y: mix('y'), width: mix('width'), height: mix('height') };
}

function withMargin(box: Rect, { request }: PlanContext): Rect {
  const usual = Math.max(LEAST_MARGIN, Math.round(MARGIN_SHARE * longSide(box)));
  return grown(box, request.margin ?? usual);
}

function isNear(ship: Rect, action: Rect): boolean {
  return intersection(ship, grown(action, NEAR)) !== null;
}

function around(boxes: readonly (Rect | null)[]): Rect | null {
  return boxes.reduce((all, box) => union(all, box), null);
}

function longSide({ width, height }: Size): number {
  return Math.max(width, height);
}
