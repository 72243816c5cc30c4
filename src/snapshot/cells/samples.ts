import { sameSize, type Bitmap, type Colour } from '../../codecs/decode/bitmap.js';
import { yieldToEventLoop, type Task } from '../../model/task.js';
import { noFrames, type ImageFrame, type ImageSequence, type Video } from '../sequence.js';

const MOST_SAMPLES = 18;

/** Two colours are different inks past this. Dithering to the web palette steps by 51. */
export const NOISE = 56;

/** The largest difference in any channel. */
export function contrast(a: Colour, b: Colour): number {
  if (a === b) return 0;
  let most = 0;
  for (let shift = 0; shift < 32; shift += 8) {
    most = Math.max(most, Math.abs(((a >>> shift) & 255) - ((b >>> shift) & 255)));
  }
  return most;
}

const isDue = (index: number, stride: number): boolean => index === 1 || index % stride === 0;

/** Counting a video's frames costs far less than taking them all. */
async function sampleVideo(video: Video, frameCount: number): Promise<Bitmap[]> {
  let indices = [...Array(frameCount).keys()];
  for (let stride = 2; indices.length > MOST_SAMPLES; stride *= 2) {
    indices = indices.filter((index) => isDue(index, stride));
  }
  const bitmaps: Bitmap[] = [];
  for await (const bitmap of video.pick(indices)) bitmaps.push(bitmap);
  return bitmaps;
}

/** The first two frames, and a bounded number spread over the rest. */
export async function sampleFrames(sequence: ImageSequence, task: Task): Promise<Bitmap[]> {
  const { video, countFrames } = sequence;
  if (video && countFrames) return sampleVideo(video, await countFrames());
  let kept: { index: number; image: ImageFrame }[] = [];
  let [index, stride] = [0, 1];
  for await (const image of sequence.frames()) {
    await yieldToEventLoop(task);
    if (isDue(index, stride)) kept.push({ index, image });
    index++;
    if (kept.length <= MOST_SAMPLES) continue;
    stride *= 2;
    kept = kept.filter((sample) => isDue(sample.index, stride));
  }
  if (kept.length === 0) throw noFrames(sequence);
  const bitmaps: Bitmap[] = [];
  for (const { image } of kept) bitmaps.push(await image.bitmap());
  return bitmaps.filter((bitmap) => sameSize(bitmap, bitmaps[0]));
}
