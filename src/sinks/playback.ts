import { evenSize, playableRate } from '../codecs/index.js';
import type { Reel } from '../model/frame.js';
import type { Size } from '../model/rect.js';
import { isVideo, type Format } from './formats.js';

export interface Playback extends Size {
  /** Absent where the format has no time. */
  readonly seconds?: number;
}

/** A video holds its last frame by repeating it this many times. */
export function heldFrames({ holdSeconds, framesPerSecond }: Reel): number {
  return Math.round(holdSeconds * framesPerSecond);
}

/** The size and duration that a reel has once it is in a format. */
export function playback(format: Format, reel: Reel): Playback {
  const { width, height, frameCount, framesPerSecond, holdSeconds } = reel;
  if (isVideo(format)) {
    return { ...evenSize(reel), seconds: (frameCount + heldFrames(reel)) / framesPerSecond };
  }
  if (format !== 'gif' && format !== 'apng' && format !== 'webp') return { width, height };
  const seconds = frameCount / playableRate(format, framesPerSecond, {}) + holdSeconds;
  return { width, height, seconds };
}
