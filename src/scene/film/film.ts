// A film as a clip: its shots, at one size and rate, in sequence.
import type { Clip, Frames, Recipe, RenderedFrame } from '../../frame/clip.js';
import { atRate } from '../../frame/retime.js';
import { sequence, type SequencedClip } from '../../frame/sequence.js';
import { plays, type Medium } from '../../model/plan.js';
import type { Size } from '../../model/rect.js';
import { notingOnce, type Task } from '../../model/task.js';
import { shotError, shotTask, type Film, type Shot } from '../../options/film.js';
import { OptionError } from '../../options/parse.js';
import { framesPerSecondOf, type Scene } from '../../options/scene.js';
import { checkFrames } from '../../plan/limits.js';
import { defaultFrameRate } from '../../plan/index.js';
import { clipFor } from '../clip.js';
import { readScene, runToStart, type LoadedScene } from '../load.js';
import type { FilmRecipe, SceneRecipe, ShotRecipe } from '../recipe.js';
import { shrinkingShares, shrunk } from '../smaller.js';
import { cardClip } from './card.js';

/** The media that can take a film, and its size in each where none is given. */
const USUAL_SIZES: Partial<Record<Medium, Size>> = {
  video: { width: 1920, height: 1080 },
  animation: { width: 640, height: 360 },
  frames: { width: 640, height: 360 },
};

export interface Format {
  readonly name: string;
  readonly medium: Medium;
  readonly isVector?: boolean;
}

interface LoadedShot extends Shot {
  /** Absent for a card. */
  readonly loaded?: LoadedScene;
}

interface LoadedFilm {
  readonly options: Scene;
  readonly shots: readonly LoadedShot[];
  readonly task: Task;
}

/** Gives each output its clip. Those of one medium share it. */
export async function withFilms<Output extends { format: Format }>(
  outputs: readonly Output[],
  options: Scene,
  shots: NonNullable<Film['shots']>,
  task: Task,
): Promise<(Output & { clip: Clip })[]> {
  for (const { format } of outputs) checkFormat(format);
  const media = new Set(outputs.map(({ format }) => format.medium));
  const film = { options, shots: await loadShots(shots, notingOnce(task)), task };
  const clips = new Map<Medium, Clip>();
  for (const medium of media) clips.set(medium, await filmClip(film, medium));
  return outputs.map((output) => ({ ...output, clip: clips.get(output.format.medium)! }));
}

function checkFormat({ name, medium, isVector }: Format): void {
  if (USUAL_SIZES[medium] && !isVector) return;
  const hint = 'Use video, gif, apng, webp, or numbered frames such as frames/%04d.png.';
  throw new OptionError(['output'], `${name} cannot hold a film of shots`, hint);
}

/** Reads every shot before it steps any, so that a mistake in the last is found at once. */
async function loadShots(shots: readonly Shot[], task: Task): Promise<LoadedShot[]> {
  const read = await eachShot(shots, async (shot): Promise<LoadedShot> => {
    if (shot.card === undefined) {
      return { ...shot, loaded: await readScene(shot.scene, shotTask(task, shot)) };
    }
    // Only drawing a card shows whether its font has all the letters.
    await cardClip(shot.card, shot.scene, shot.scene.size ?? USUAL_SIZES.animation!, 1);
    return shot;
  });
  return eachShot(read, async (shot) => ({
    ...shot,
    loaded: shot.loaded && (await runToStart(shot.loaded)),
  }));
}

async function eachShot<Given extends Shot, Result>(
  shots: readonly Given[],
  work: (shot: Given) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const shot of shots) {
    results.push(
      await work(shot).catch((error) => Promise.reject(shotError(error, shot) as Error)),
    );
  }
  return results;
}

async function filmClip(film: LoadedFilm, medium: Medium, share = 1): Promise<Clip> {
  const { options, task } = film;
  const size = options.size ?? USUAL_SIZES[medium]!;
  const rate = framesPerSecondOf(options) ?? defaultFrameRate(medium);
  const shots = await eachShot(film.shots, async (shot) => {
    const { loaded, card } = shot;
    // Loading adds the marks of labelled patterns.
    const given = loaded?.options ?? shot.scene;
    const scene = share === 1 ? { ...given, size } : shrunk(given, size, share);
    // A shot is planned as it would be alone, where a short loop has a slower rate of its own.
    const clip = loaded
      ? await clipFor({ ...loaded, options: scene }, medium)
      : await cardClip(card!, scene, scene.size!, rate);
    return { ...shot, scene, clip };
  });
  const whole = sequence(shots.map((shot) => blamed(inFilm(shot, medium, rate), shot)));
  const { frameCount } = whole.format;
  checkFrames(frameCount);
  const repeats = options.loop !== false;
  const frames: Frames = async function* (range = { first: 0, end: frameCount }) {
    const total = range.end - range.first;
    let done = 0;
    for await (const rendered of whole.frames(range)) {
      yield rendered;
      if (!range.isQuiet) task.onProgress?.({ stage: 'rendering', done: ++done, total });
      task.signal?.throwIfAborted();
    }
  };
  return {
    ...whole,
    isFilm: true,
    format: { ...whole.format, repeats },
    identity: { ...whole.identity, digest: () => `${whole.identity.digest()}/${repeats}` },
    frames: Object.assign(frames, { recipe: () => filmRecipe(shots, medium, rate) }),
    smaller: () =>
      shrinkingShares(Math.max(size.width, size.height)).map((smaller) => ({
        share: smaller,
        plan: () => filmClip(film, medium, smaller),
      })),
  };
}

function filmRecipe(
  shots: readonly (Shot & { clip: Clip })[],
  medium: Medium,
  rate: number,
): Recipe | undefined {
  const recipes: (() => ShotRecipe)[] = [];
  let loadingTime = 0;
  for (const { card, scene, transition, clip } of shots) {
    const own =
      card === undefined
        ? clip.frames.recipe?.()
        : { data: () => ({ card, scene }), loadingTime: 0 };
    if (!own) return undefined;
    recipes.push(() => ({ ...(own.data() as SceneRecipe), transition }));
    loadingTime += own.loadingTime;
  }
  return {
    data: (): FilmRecipe => ({ shots: recipes.map((it) => it()), medium, rate }),
    loadingTime,
  };
}

/** A shot's clip at the film's rate, with the way into it. */
export function inFilm(
  { clip, transition }: Pick<Shot, 'transition'> & { clip: Clip },
  medium: Medium,
  rate: number,
): SequencedClip {
  if (plays(medium)) return { ...atRate(clip, rate), transition };
  return { ...clip, format: { ...clip.format, framesPerSecond: rate }, transition };
}

/** Names the shot in the errors of its frames. */
function blamed(clip: SequencedClip, shot: Shot): SequencedClip {
  return {
    ...clip,
    async *frames(range): AsyncGenerator<RenderedFrame, void> {
      try {
        yield* clip.frames(range);
      } catch (error) {
        throw shotError(error, shot);
      }
    },
  };
}
