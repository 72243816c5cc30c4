import { readFile, writeFile } from 'node:fs/promises';
import { amendedWebp, createWebpEncoder, webpCoder } from '../../codecs/index.js';
import { openEncoderSink } from '../encoder-sink.js';
import { losslessPass } from '../ffmpeg/encode-pngs.js';
import type { AnimatedFormat } from '../format.js';
import { fingerprintProblem } from '../stored/fingerprint.js';

export const webp: AnimatedFormat = {
  medium: 'animation',
  maxSide: 16_383,
  // Browsers play a frame of 10 ms or less for 100 ms.
  fastestRate: 90,
  isFingerprinted: true,
  isSealed: true,
  open: (target, clip, options, task) =>
    openEncoderSink(target, createWebpEncoder(clip), options, task),
  coder: webpCoder,
  verify: fingerprintProblem,
  fromPngs(settings) {
    const milliseconds = Math.round((1000 * settings.pngs.paths.length) / settings.framesPerSecond);
    return {
      passes: [
        losslessPass(settings, '-c:v libwebp_anim -lossless 1 -pix_fmt bgra -loop 0 -f webp'),
      ],
      mergesFrames: true,
      amend: async (path) => writeFile(path, amendedWebp(await readFile(path), milliseconds)),
    };
  },
};
