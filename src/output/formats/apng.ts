import { isPng } from '../../codecs/chunks.js';
import { apngCoder, createApngEncoder, spliceApngs } from '../../codecs/index.js';
import { joinBy, openEncoderSink } from '../encoder-sink.js';
import { losslessPass } from '../ffmpeg/encode-pngs.js';
import type { AnimatedFormat } from '../format.js';
import { animationProblem } from '../stored/pixels.js';

export const apng: AnimatedFormat = {
  medium: 'animation',
  // Browsers play a frame of 10 ms or less for 100 ms.
  fastestRate: 90,
  open: (target, clip, options, task) =>
    openEncoderSink(target, createApngEncoder(clip), options, task),
  coder: apngCoder,
  verify: (stored) => animationProblem(stored, isPng),
  join: joinBy(spliceApngs),
  fromPngs: (settings) => ({ passes: [losslessPass(settings, '-c:v apng -plays 0 -f apng')] }),
};
