import type { Clip } from '../frame/clip.js';
import { sequence } from '../frame/sequence.js';
import { clipOf } from './clip.js';
import { cardClip } from './film/card.js';
import { inFilm } from './film/film.js';
import { readCells, runToStart } from './load.js';
import type { FilmRecipe, SceneRecipe } from './recipe.js';

/** The clip that a recipe's data tells of. Its notes have been given already. */
export async function reopenClip(data: object): Promise<Clip> {
  const recipe = data as SceneRecipe | FilmRecipe;
  if (!('shots' in recipe)) return reopenScene(recipe);
  const { shots, medium, rate } = recipe;
  const clips = [];
  for (const shot of shots) {
    const clip =
      'card' in shot
        ? await cardClip(shot.card, shot.scene, shot.scene.size!, rate)
        : await reopenScene(shot);
    clips.push(inFilm({ ...shot, clip }, medium, rate));
  }
  return sequence(clips);
}

async function reopenScene({ options, medium, plan, digest }: SceneRecipe): Promise<Clip> {
  const clip = await clipOf(await runToStart(await readCells(options, {})), medium, plan);
  if (clip.identity.digest() !== digest) throw new Error('The scene has changed since it was read');
  return clip;
}
