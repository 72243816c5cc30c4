// The frame loop. It starts on the main thread alone, and hands over to a crew once that would pay.
import type { Clip, RenderedFrame } from '../frame/clip.js';
import type { Task } from '../model/task.js';
import { frameDigest } from './fingerprint.js';
import type { FrameSink, PictureSink } from './format.js';
import type { Crew } from './ranges/crew.js';
import { hireCrew } from './ranges/hire.js';
import { hasCoders, type Job } from './ranges/job.js';
import { Pace, workersWorthStarting } from './ranges/pace.js';

interface Fed {
  /** Of all the frames, if the job needs it. */
  readonly digest: bigint;
  /** Absent where a crew made it. */
  readonly last?: RenderedFrame;
}

export async function feedSinks(
  clip: Clip,
  job: Job,
  sinks: readonly FrameSink[],
  task: Task,
): Promise<Fed> {
  const { firstFrame = 0, frameCount } = clip.format;
  const pace = new Pace(hasCoders(job));
  let [done, digest] = [0, 0n];
  let last: RenderedFrame | undefined;
  let crew: Crew | undefined;
  let hasAsked = false;
  try {
    for await (last of clip.frames()) {
      const { frame } = last;
      if (job.needsDigest) digest ^= frameDigest(frame, firstFrame + done, clip.format);
      pace.made(last);
      for (const sink of sinks) await sink.write(last);
      done++;
      const costs = pace.written();
      if (!hasAsked && costs && workersWorthStarting(costs, frameCount - done, 0) > 0) {
        hasAsked = true;
        crew = await hireCrew(clip, job, { done, frame, costs });
      }
      if (done === crew?.first) break;
    }
    if (!crew) return { digest, last };

    const report = (): void => task.onProgress?.({ stage: 'rendering', done, total: frameCount });
    report();
    for await (const { frame, coded, digest: own } of crew.products(task)) {
      digest ^= own;
      for (const [index, sink] of (sinks as readonly PictureSink[]).entries()) {
        await (sink.writeCoded ? sink.writeCoded(coded[index]) : sink.write({ frame: frame! }));
      }
      done++;
      report();
    }
    return { digest };
  } finally {
    await crew?.close();
  }
}
