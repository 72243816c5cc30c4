// How a comparison with a video reads its cells, and which side says where they lie.
import type { Colour } from '../../codecs/decode/bitmap.js';
import { InputError } from '../../model/errors.js';
import type { Task } from '../../model/task.js';
import type { Geometry } from '../geometry.js';
import type { ImageSequence } from '../sequence.js';
import { countShades, inferColours, inferGeometry } from './infer.js';
import { requireOpaque, SMALLEST_CELL, snappingReader, type NoisyReader } from './lossy.js';
import type { ParseSettings } from './parse.js';
import { ReducedVideo } from './reduced.js';
import type { Change } from './result.js';

type LossySettings = ParseSettings & { readonly noisy: NoisyReader };
type Sides = Change<ImageSequence>;

const guideOf = ({ expected, actual }: Sides): ImageSequence => (actual.lossy ? expected : actual);

/** Refuses whatever could let a wrong cell pass as noise. `shades` are the guide's, if known. */
export async function lossySettings(
  sides: Sides,
  cellSize: number | undefined,
  task: Task,
  shades?: ReadonlyMap<Colour, number>,
): Promise<LossySettings> {
  const guide = guideOf(sides);
  const geometry = guide.legend ? undefined : await inferGeometry(guide, cellSize, task);
  const inferredCellSize = cellSize === undefined ? geometry?.scale : undefined;
  const palette = geometry
    ? inferColours(guide, shades ?? (await countShades(guide, geometry, task)))
    : [...(guide.legend?.keys() ?? [])];
  if ([sides.expected, sides.actual].some(({ isOpaque }) => isOpaque)) requireOpaque(palette);
  const mayBeSeveral = (inferredCellSize ?? 0) >= 2 * SMALLEST_CELL && !geometry?.gap;
  const noisy = snappingReader(palette, mayBeSeveral);
  return { noisy, knowsCells: true, geometry, inferredCellSize };
}

async function firstGeometry(sequence: ImageSequence): Promise<Geometry | undefined> {
  for await (const { geometry } of sequence.frames(true)) return geometry;
}

interface Reduction {
  readonly settings: LossySettings;
  readonly videos: (ReducedVideo | undefined)[];
}

async function besideLossless(
  sides: Sides,
  cellSize: number | undefined,
  task: Task,
): Promise<Reduction> {
  const settings = await lossySettings(sides, cellSize, task);
  const geometry = settings.geometry ?? (await firstGeometry(guideOf(sides)));
  const videos = [sides.expected, sides.actual].map(
    (side) => geometry && ReducedVideo.of(side, geometry, settings.noisy.inParts),
  );
  return { settings, videos };
}

/** Where the means give no palette, the pixels have the last word: identical frames need none. */
async function ofTwoVideos(
  sides: Sides,
  cellSize: number | undefined,
  task: Task,
): Promise<Reduction | undefined> {
  if (!sides.expected.video) return undefined;
  const geometry = await inferGeometry(sides.expected, cellSize, task);
  const videos = [sides.expected, sides.actual].map((side) => ReducedVideo.of(side, geometry));
  if (!videos[0]) return undefined;
  // The other side only gets a head start. If it fails, it will fail again when it is compared.
  const headStart = videos[1]?.readAhead(task).catch(() => undefined);
  const shades = await videos[0].countShades(task).finally(() => headStart);
  try {
    const settings = shades && (await lossySettings(sides, cellSize, task, shades));
    return settings && { settings: { ...settings, geometry }, videos };
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** The sides with their videos reduced, and the settings to read them by, where that can be done. */
export async function withVideosReduced(
  sides: Sides,
  cellSize: number | undefined,
  task: Task,
): Promise<{ sides: Sides; settings?: ParseSettings }> {
  if (!sides.expected.video && !sides.actual.video) return { sides };
  const reduction = await (guideOf(sides).lossy ? ofTwoVideos : besideLossless)(
    sides,
    cellSize,
    task,
  );
  if (!reduction) return { sides };
  const { settings, videos } = reduction;
  const [expected, actual] = [sides.expected, sides.actual].map((side, i): ImageSequence => {
    const video = videos[i];
    return video ? { ...side, frames: () => video.frames(settings.noisy) } : side;
  });
  return { sides: { expected, actual }, settings };
}
