import type { ClipFormat } from '../frame/clip.js';
import type { Frame } from '../frame/frame.js';

/** Turns frames into one file. Each call gives the bytes that are ready, which may be none. */
export interface Encoder {
  add(frame: Frame): Uint8Array;
  /** The same for a frame that the format's coder has compressed. No plain frame may follow. */
  addCoded?(coded: unknown): Uint8Array;
  /** `comment` is short ASCII text to keep in the file's metadata. */
  end(comment?: string): Uint8Array;
}

/** A coder forgets what it has learnt at each multiple of this, so another can take over there. */
export const RESTART_PERIOD = 32;

/** Makes the function that compresses each frame in turn, from one at which a coder restarts. */
export type Coder<Coded = unknown> = (
  clip: ClipFormat,
  first: number,
  previous?: Frame,
) => (frame: Frame) => Coded;

/**
 * The tick at which a frame starts; frame `frameCount` is the end, after the hold. Delays are
 * differences of these, so that rounding never adds up.
 */
export function startTick(clip: ClipFormat, frame: number, ticksPerSecond: number): number {
  const hold = frame === clip.frameCount ? clip.holdSeconds * ticksPerSecond : 0;
  return Math.round(
    ((frame + (clip.firstFrame ?? 0)) * ticksPerSecond) / clip.framesPerSecond + hold,
  );
}
