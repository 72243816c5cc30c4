// Clips of one size and rate, played one after another.
import { isDeepStrictEqual } from 'node:util';
import { hasAlpha, MAX_COLOURS, type Palette } from '../model/colour.js';
import { digestOf } from '../model/digest.js';
import { gcd } from '../model/gcd.js';
import type { Clip, ClipFormat, FrameRange, RenderedFrame } from './clip.js';
import type { Frame } from './frame.js';
import { transitionFrame, transitionLength, type Transition } from './transitions.js';

export interface SequencedClip extends Clip {
  /** The way into it. */
  readonly transition?: Transition;
}

export function sequence(clips: readonly SequencedClip[]): Clip {
  const formats = clips.map(({ format }) => format);
  const { palette, legend } = inksOf(clips);
  const frameCount = frameCountOf(formats);
  const hasLocalPalettes = clips.some(
    (clip) =>
      blendedFrames(clip) > 0 ||
      clip.format.hasLocalPalettes ||
      !isDeepStrictEqual(clip.format.palette, palette),
  );
  const endings: Endings = {};
  const described = (): unknown =>
    clips.map(({ identity, transition, format }) => [
      identity.digest(),
      transition,
      format.frameCount,
    ]);
  return {
    format: {
      ...formats[0],
      ...textureOf(clips),
      palette,
      hasLocalPalettes,
      isAntialiased: formats.some(({ isAntialiased }) => isAntialiased),
      frameCount,
    },
    viewport: clips[0].viewport,
    generations: clips.flatMap(({ generations }) => generations),
    isSeamless: clips.length === 1 && clips[0].isSeamless && blendedFrames(clips[0]) === 0,
    legend,
    identity: {
      digest: () => digestOf(JSON.stringify(described())),
      isComplete: clips.every(({ identity }) => identity.isComplete),
    },
    frames: (range = { first: 0, end: frameCount }) => framesOf(clips, range, endings),
    smaller: () => [],
  };
}

/** The last frame of the latest clip to end, which the next one's transition may need again. */
interface Endings {
  latest?: { index: number; frame: Frame };
}

async function* framesOf(
  clips: readonly SequencedClip[],
  range: FrameRange,
  endings: Endings,
): AsyncGenerator<RenderedFrame, void> {
  let start = 0;
  for (const [index, clip] of clips.entries()) {
    const { transition = 'cut', viewport, format } = clip;
    const first = Math.max(0, range.first - start);
    const end = Math.min(format.frameCount, range.end - start);
    start += format.frameCount;
    if (first >= end) continue;

    const length = blendedFrames(clip);
    const needsLast = first < length && index > 0;
    if (needsLast && endings.latest?.index !== index - 1) {
      endings.latest = { index: index - 1, frame: (await lastFrameOf(clips[index - 1]))! };
    }
    const before = needsLast ? endings.latest!.frame : undefined;
    let at = first;
    for await (const rendered of clip.frames({ first, end })) {
      const own = rendered.frame;
      const frame = at < length ? transitionFrame(transition, before, own, at, length) : own;
      if (++at === format.frameCount) endings.latest = { index, frame: own };
      yield { ...rendered, frame, viewport };
    }
  }
}

function blendedFrames({ transition = 'cut', format }: SequencedClip): number {
  return transitionLength(transition, format.frameCount, format.framesPerSecond);
}

async function lastFrameOf({ frames, format }: Clip): Promise<Frame | undefined> {
  const end = format.frameCount;
  for await (const { frame } of frames({ first: end - 1, end })) return frame;
}

function frameCountOf(formats: readonly ClipFormat[]): number {
  return formats.reduce((sum, { frameCount }) => sum + frameCount, 0);
}

/** What an encoder's settings go by. A clip without a viewport, such as a card, has no cells. */
function textureOf(clips: readonly Clip[]): Pick<ClipFormat, 'grain' | 'cellSize' | 'isSmooth'> {
  const formats = clips.filter(({ viewport }) => viewport.width > 0).map(({ format }) => format);
  const cellSizes = new Set(formats.map(({ cellSize }) => cellSize));
  const zooms = formats.filter(({ isSmooth, cellSize }) => isSmooth && cellSize === undefined);
  return {
    grain: clips.map(({ format }) => format.grain).reduce(gcd),
    cellSize: cellSizes.size === 1 ? formats[0].cellSize : undefined,
    isSmooth: 2 * frameCountOf(zooms) > frameCountOf(formats),
  };
}

/** The colours of all the clips, as far as a palette holds them, and with alpha if any has it. */
function inksOf(clips: readonly Clip[]): { palette: Palette } & Pick<Clip, 'legend'> {
  const [own, ...others] = clips.map(({ format, legend }) =>
    format.palette.map((colour, index) => ({ colour, meaning: legend[index] })),
  );
  const inks = [...own];
  const known = new Set(own.map((ink) => JSON.stringify(ink)));
  for (const ink of others.flat()) {
    if (known.size < known.add(JSON.stringify(ink)).size) inks.push(ink);
  }
  const clear = inks.findIndex(({ colour }) => hasAlpha([colour]));
  if (clear >= MAX_COLOURS) inks[MAX_COLOURS - 1] = inks[clear];
  const kept = inks.slice(0, MAX_COLOURS);
  return { palette: kept.map(({ colour }) => colour), legend: kept.map(({ meaning }) => meaning) };
}
