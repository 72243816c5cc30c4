import { readFile, writeFile } from 'node:fs/promises';
import {
  amendedWebp,
  createYuvConverter,
  frameRgba,
  playableRate,
  startTick,
} from '../../codecs/index.js';
import type { Frame, Reel } from '../../model/frame.js';
import type { Size } from '../../model/rect.js';
import type { Sink } from '../../model/sink.js';
import type { Task } from '../../model/task.js';
import type { VideoFormat } from '../formats.js';
import type { FrameSinkOptions } from '../frame-sink.js';
import { fingerprintComment, labelText, patchFingerprint, roomyLabelText } from '../label.js';
import { heldFrames } from '../playback.js';
import { writing, type Target } from '../target.js';
import { openJob } from './job.js';
import { STDIN, type Endpoint } from './process.js';
import { codecArguments, codecOf, containerArguments, TAG_AS_BT709, words } from './settings.js';

/** How frames become one format, through ffmpeg. */
interface Recipe {
  readonly input: Endpoint;
  readonly outputOptions: readonly string[];
  readonly bytesPerFrame: number;
  readonly convert: (frame: Frame, bytes: Uint8Array) => void;
  /** How many more times the last frame is sent. */
  readonly heldFrames: number;
  /** Whether ffmpeg's count of frames has to equal ours. */
  readonly keepsEveryFrame: boolean;
  /** Last changes to the finished file. */
  readonly amend: (path: string) => Promise<void>;
}

function rawInput(pixelFormat: string, { width, height }: Size, rate: number): Endpoint {
  const geometry = `-video_size ${width}x${height} -framerate ${rate}`;
  return { url: STDIN, options: words(`-f rawvideo -pixel_format ${pixelFormat} ${geometry}`) };
}

async function openRecipe(recipe: Recipe, target: Target, task: Task): Promise<Sink<Frame>> {
  const job = await openJob(target, task);
  const pass = await job.start({ inputs: [recipe.input], outputOptions: recipe.outputOptions });
  // One buffer is filled while the other is on its way to ffmpeg.
  let [free, busy] = [new Uint8Array(recipe.bytesPerFrame), new Uint8Array(recipe.bytesPerFrame)];
  let sent = Promise.resolve();
  let frameCount = 0;

  async function send(bytes: Uint8Array): Promise<void> {
    await sent;
    frameCount++;
    sent = pass.write(bytes);
    // A failure is reported by the next call.
    sent.catch(() => {});
  }

  return {
    async write(frame) {
      recipe.convert(frame, free);
      [free, busy] = [busy, free];
      await send(busy);
    },
    async finish() {
      for (let held = 0; held < recipe.heldFrames; held++) await send(busy);
      await sent;
      await pass.finish(recipe.keepsEveryFrame ? frameCount : 0);
      await writing(target, () => recipe.amend(job.outputPath));
      return job.finish();
    },
    commit: () => job.commit(),
    abort: () => job.abort(),
  };
}

export function openVideoSink(
  format: VideoFormat,
  target: Target,
  reel: Reel,
  { quality, fingerprint }: FrameSinkOptions,
  task: Task,
): Promise<Sink<Frame>> {
  const { framesPerSecond } = reel;
  const yuv = createYuvConverter(reel);
  const enlarge = `scale=iw*${yuv.enlargement}:ih*${yuv.enlargement}:flags=neighbor`;
  const video = { codec: codecOf(format), framesPerSecond };
  const label = (fingerprint ? roomyLabelText : labelText)({ video });
  const recipe: Recipe = {
    input: rawInput('yuv420p', yuv, framesPerSecond),
    outputOptions: [
      // Handing so quick a filter to other threads costs more than it saves.
      ...words('-filter_threads 1'),
      ...['-vf', yuv.enlargement > 1 ? `${TAG_AS_BT709},${enlarge}` : TAG_AS_BT709],
      ...codecArguments(format, reel, quality),
      ...containerArguments(format, label),
    ],
    bytesPerFrame: yuv.byteLength,
    convert: yuv.convert,
    heldFrames: heldFrames(reel),
    keepsEveryFrame: true,
    amend: async (path) => fingerprint && patchFingerprint(path, fingerprint()),
  };
  return openRecipe(recipe, target, task);
}

export function openWebpSink(
  target: Target,
  reel: Reel,
  { fingerprint }: FrameSinkOptions,
  task: Task,
): Promise<Sink<Frame>> {
  const framesPerSecond = playableRate('webp', reel.framesPerSecond, task);
  const milliseconds = startTick({ ...reel, framesPerSecond }, reel.frameCount, 1000);
  const recipe: Recipe = {
    // At full size, since ffmpeg's scaler does not keep RGB colours exact.
    input: rawInput('rgba', reel, framesPerSecond),
    outputOptions: words(
      `-c:v libwebp_anim -lossless 1 -pix_fmt bgra -loop ${reel.repeats ? 0 : 1} -f webp`,
    ),
    bytesPerFrame: 4 * reel.width * reel.height,
    convert: frameRgba,
    heldFrames: 0,
    keepsEveryFrame: false,
    async amend(path) {
      const comment = fingerprintComment(fingerprint?.());
      await writeFile(path, amendedWebp(await readFile(path), milliseconds, comment));
    },
  };
  return openRecipe(recipe, target, task);
}
