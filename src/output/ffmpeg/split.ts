// The bundled encoder has one core, so several of them each take a piece of the video. The pictures
// are the same however many cores share the work. x264 carries nothing past a key frame, and where
// those fall depends on the clip alone. libvpx does, so it is cut at all of them, even on one core.
import type { Size } from '../../model/rect.js';
import { EXTRA_KEY_FRAMES, KEY_FRAME_INTERVAL, type Codec, type Quality } from './settings.js';

/** Starting the bundled ffmpeg takes about as long as encoding a third of this. */
const LEAST_PIECE_PIXELS = 120e6;
const LEAST_KEY_FRAME_INTERVAL = 30;
/** Each is a process with a heap of its own. */
const MOST_ENCODERS = 8;
const BACKLOG_BYTES = 48e6;

export interface Split {
  readonly keyFrameInterval: number;
  /** How many may run at once. */
  readonly encoders: number;
  /** How far rendering may run ahead of them. */
  readonly backlogBytes: number;
  /** Whether to start another piece, given the frames and bytes of this one and the frames left. */
  readonly endsAfter: (frames: number, bytes: number, framesLeft: number) => boolean;
}

export const UNSPLIT: Split = {
  keyFrameInterval: KEY_FRAME_INTERVAL,
  encoders: 1,
  backlogBytes: 0,
  endsAfter: () => false,
};

export function splitFor(
  frameCount: number,
  { width, height }: Size,
  quality: Quality,
  cores: number,
  { isSplittable = false }: Pick<Codec, 'isSplittable'>,
): Split {
  const leastFrames = Math.max(LEAST_KEY_FRAME_INTERVAL, LEAST_PIECE_PIXELS / (width * height));
  const mostPieces = Math.floor(frameCount / leastFrames);
  if (mostPieces < 2) return UNSPLIT;
  const keyFrames = Math.max(1, Math.min(mostPieces, EXTRA_KEY_FRAMES[quality]));
  const keyFrameInterval = Math.min(KEY_FRAME_INTERVAL, Math.ceil(frameCount / keyFrames));
  const encoders = Math.min(cores, MOST_ENCODERS, mostPieces);
  if (encoders === 1 && isSplittable) return { ...UNSPLIT, keyFrameInterval };
  const share = isSplittable ? Math.min(frameCount / encoders, KEY_FRAME_INTERVAL) : 0;
  return {
    keyFrameInterval,
    encoders,
    backlogBytes: encoders > 1 ? BACKLOG_BYTES : 0,
    // The next encoder gets no frame until the rest of this piece fits in the backlog.
    endsAfter: (frames, bytes, framesLeft) =>
      frames % keyFrameInterval === 0 &&
      Math.min(frames, 2 * framesLeft) >= leastFrames &&
      (frames >= share || bytes >= BACKLOG_BYTES / encoders),
  };
}
