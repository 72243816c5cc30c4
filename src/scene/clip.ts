// A scene as a clip: plan it, then step a fork of its world through the plan and paint each view.
import { isDeepStrictEqual } from 'node:util';
import type { Clip } from '../frame/clip.js';
import { hasPixels, hasZoom, type Medium, type Plan } from '../model/plan.js';
import { framesPerSecondOf } from '../options/scene.js';
import { isAntialiased } from '../paint/index.js';
import { identityOf } from './identity.js';
import { lookOf, planFor, type LoadedScene } from './load.js';
import { framesOf } from './paint-frames.js';
import { painterFor } from './painter.js';
import { recipeOf } from './recipe.js';
import { sheetOf } from './sheet.js';
import { smallerScenes } from './smaller.js';

export async function clipFor(scene: LoadedScene, medium: Medium): Promise<Clip> {
  return clipOf(scene, medium, await planFor(scene, medium));
}

/** Gives each output its clip. Those whose pictures are the same share one `frames` function. */
export async function withClips<Output extends { format: { medium: Medium; isVector?: boolean } }>(
  outputs: readonly Output[],
  scene: LoadedScene,
): Promise<(Output & { clip: Clip })[]> {
  const others = outputs.filter(({ format }) => !format.isVector);
  const drawn =
    others.length < outputs.length && (await clipFor({ ...scene, isVector: true }, 'animation'));
  const made = new Map<Medium, { clip: Clip; pictures?: object }>();
  for (const medium of new Set(others.map(({ format }) => format.medium))) {
    const plan = await planFor(scene, medium);
    const clip = await clipOf(scene, medium, plan);
    const timeless = [{ ...plan, framesPerSecond: 0, seamless: false }, clip.format.frameCount];
    const twin = [...made.values()].find(({ pictures }) => isDeepStrictEqual(pictures, timeless));
    const pictures = hasPixels(medium) ? timeless : undefined;
    const { frames } = (pictures && twin?.clip) ?? clip;
    made.set(medium, { clip: { ...clip, frames }, pictures });
  }
  return outputs.map((output) => ({
    ...output,
    clip: (output.format.isVector && drawn) || made.get(output.format.medium)!.clip,
  }));
}

export async function clipOf(scene: LoadedScene, medium: Medium, plan: Plan): Promise<Clip> {
  const { options } = scene;
  const { width, height, framesPerSecond, viewport, views } = plan;
  const look = lookOf(options, medium);
  const { palette, legend, grain } = await painterFor(scene, look, plan);
  const clip: Clip = {
    format: {
      width,
      height,
      palette,
      ...(plan.fades && { hasLocalPalettes: true }),
      ...(plan.coverageSteps && { isSmooth: true }),
      ...(isAntialiased({ look, plan }) && { isAntialiased: true }),
      grain,
      frameCount: views.length,
      framesPerSecond,
      holdSeconds: options.hold,
      repeats: options.loop !== false,
      cellSize: hasZoom(plan) ? undefined : views[0].scale,
    },
    viewport,
    generations: views.map(({ generation }) => generation),
    isSeamless: plan.seamless,
    legend,
    identity: identityOf(scene, plan),
    frames: Object.assign(framesOf(scene, medium, plan), {
      recipe: () => recipeOf(scene, medium, plan),
    }),
    leeway: plan.mayShrink ? { keepsRate: framesPerSecondOf(options) !== undefined } : undefined,
    smaller: () =>
      // A drawing takes as many bytes at any size.
      (scene.isVector ? [] : smallerScenes(scene, plan)).map((it) => ({
        ...it,
        plan: () => clipFor(it.scene, medium),
      })),
  };
  return medium === 'still' && views.length > 1 ? sheetOf(clip, look) : clip;
}
