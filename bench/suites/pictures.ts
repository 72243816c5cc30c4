import { mkdirSync, rmSync } from 'node:fs';
import { enlarged, lifeSource, writeFfmpegSoup } from '../inputs.js';
import { ffmpeg, findPython, flagsFor, lifereel, missingPrograms, missingPython } from '../job.js';
import { peerScript, rendering, run, words, type Job, type Suite, type Targets } from '../job.js';
import type { CommandLine } from '../job.js';
import { DRESSED_SCENES } from './video.js';

function gifsicle(targets: Targets): Job['peers'][number] {
  const commands = [words('gifsicle -O3 ours.gif -o squeezed.gif')];
  return { name: '`gifsicle -O3` of ours', commands, output: 'squeezed.gif', targets };
}

function soupGif(): Job {
  const palette = 'split[a][b];[a]palettegen[colours];[b][colours]paletteuse';
  const life = `-f lavfi -i ${lifeSource('100x100', 20)}`;
  return {
    name: '100x100 soup, 8 px, 300 frames, GIF',
    prepare: () => writeFfmpegSoup('100x100'),
    ours: rendering('--cell-size 8 --frames 300', 'ours.gif'),
    peers: [
      {
        name: 'NumPy and Pillow',
        commands: [[findPython()!, peerScript('pillow_soup.py'), 'pillow.gif']],
        output: 'pillow.gif',
        targets: { timesFaster: 4 },
      },
      {
        name: 'ffmpeg `life`, palettegen',
        commands: [ffmpeg(`${life} -vf trim=end_frame=300,${enlarged(8)},${palette} ffmpeg.gif`)],
        output: 'ffmpeg.gif',
        targets: { timesFaster: 15 },
      },
      gifsicle({ maxSize: 1.05 }),
    ],
  };
}

function pngFrames(): Job {
  const life = `-f lavfi -i ${lifeSource('240x135', 20)} -vf ${enlarged(8)} -frames:v 100`;
  return {
    name: '100 PNG frames of 1080p',
    prepare: () => writeFfmpegSoup('240x135'),
    maxOwnMegabytes: 150,
    ours: rendering('--grid-size 240x135 --cell-size 8 --frames 100', 'ours/%04d.png'),
    peers: [
      {
        name: 'ffmpeg `life`',
        commands: [words('mkdir theirs'), ffmpeg(`${life} theirs/%04d.png`)],
        output: 'theirs',
        targets: { timesFaster: 8, maxSize: 0.25 },
      },
    ],
  };
}

function busiestGif(): Job {
  const ours = rendering('--grid-size 1920x1080 --cell-size 1 --frames 100', 'ours.gif');
  return {
    name: '1920x1080 soup, 1 px, 100 frames, GIF',
    maxOwnMegabytes: 150,
    ours,
    peers: [gifsicle({ maxSize: 1.05 })],
  };
}

/** Pillow is given the frames in memory, and its own start is left out. */
function besidePillow(flags: string, extension: string, targets: Targets): Omit<Job, 'name'> {
  const output = `pillow.${extension}`;
  return {
    prepare() {
      rmSync('frames', { recursive: true, force: true });
      mkdirSync('frames');
      run(lifereel(`${flags} -o frames/%04d.png`));
    },
    ours: rendering(flags, `ours.${extension}`),
    peers: [
      {
        name: 'Pillow, saving those frames',
        commands: [[findPython()!, peerScript('pillow_save.py'), 'frames', output]],
        output,
        timesItself: true,
        targets,
      },
    ],
  };
}

function dressedGif(name: string, flags: string): Job {
  const job = besidePillow(flags, 'gif', { timesFaster: 3 });
  return { name: `1080p GIF with ${name}, 150 frames`, ...job };
}

const ANIMATIONS = {
  'dense soup': '--grid-size 160x90 --cell-size 8 --seed 7 --frames 300',
  'sparse growth': 'r-pentomino --view=-120,-90,240,180 --cell-size 4 --frames 300',
};

function webp(name: string, flags: string): Job {
  return {
    name: `WebP of ${name}`,
    ...besidePillow(flags, 'webp', { timesFaster: 2, maxSize: 1 }),
  };
}

function apng(name: string, flags: string): Job {
  return {
    name: `APNG of ${name}`,
    ours: rendering(flags, 'ours.apng'),
    peers: [{ ...rendering(flags, 'ours.gif', 'our GIF'), targets: { maxTime: 2 } }],
  };
}

/** `makeOther` writes the second file, once the first is there. */
function diffJob(name: string, [a, b]: string[], maxTime: number, makeOther = soupAs(b)): Job {
  const decoding = ffmpeg(`-i ${a} -i ${b} -map 0 -f null - -map 1 -f null -`);
  return {
    name: `\`diff\` of ${name}`,
    prepare: () => [soupAs(a), makeOther].forEach(run),
    ours: { name: 'lifereel', commands: [lifereel(`diff ${a} ${b} --cell-size 8`)] },
    peers: [{ name: 'ffmpeg, decoding both', commands: [decoding], targets: { maxTime } }],
  };
}

function soupAs(file: string, ...flags: string[]): CommandLine {
  return lifereel(ANIMATIONS['dense soup'], ...flags, '-o', file);
}

function equalDiff(extension: string, maxTime: number): Job {
  return diffJob(`two equal ${extension} files`, [`a.${extension}`, `b.${extension}`], maxTime);
}

function videoDiffs(): Job[] {
  const beside = (name: string, file: string, make?: CommandLine): Job =>
    diffJob(`an MP4 and ${name}`, ['a.mp4', file], 1.5, make);
  const unlike = beside('another soup', 'other.mp4', soupAs('other.mp4', '--seed', '8'));
  return [
    beside('a smaller one', 'small.mp4', soupAs('small.mp4', '--quality', 'small')),
    beside('a WebM', 'b.webm'),
    beside("ffmpeg's encoding of it", 'again.mp4', ffmpeg('-i a.mp4 again.mp4')),
    { ...unlike, ours: { ...unlike.ours, mayRefuse: true } },
  ];
}

function docsGif(flags: string, isTimed = false): Job {
  const node = { name: '`node -e 0`', commands: [[process.execPath, '-e', '0']] };
  return {
    name: `\`${flags}\``,
    ours: rendering(flags, 'ours.gif'),
    peers: [
      gifsicle({ maxSize: 1.05 }),
      ...(isTimed ? [{ ...node, targets: { maxTime: 3 } }] : []),
    ],
  };
}

export const pictureSuites: Suite[] = [
  {
    name: 'Large GIF and PNG',
    missing: () => [...missingPrograms('ffmpeg', 'gifsicle'), ...missingPython()],
    jobs: () => [
      soupGif(),
      pngFrames(),
      busiestGif(),
      ...Object.entries(DRESSED_SCENES).map(([name, scene]) =>
        dressedGif(name, flagsFor({ ...scene, frames: 150 })),
      ),
    ],
  },
  {
    name: 'WebP, APNG and diff',
    missing: () => [...missingPrograms('ffmpeg'), ...missingPython()],
    jobs: () => [
      ...[webp, apng].flatMap((job) => Object.entries(ANIMATIONS).map((scene) => job(...scene))),
      equalDiff('gif', 1),
      equalDiff('apng', 1),
      equalDiff('mp4', 1.5),
      ...videoDiffs(),
    ],
  },
  {
    name: 'GIFs for docs',
    missing: () => missingPrograms('gifsicle'),
    meanTargets: { maxSize: 1 },
    jobs: () => [
      ...['gosper-gun', 'pulsar', 'copperhead'].map((pattern) => docsGif(pattern, true)),
      docsGif('gosper-gun --grid'),
      docsGif('lwss --color-by trail'),
      docsGif('r-pentomino --frames 100 --caption {generation}'),
      docsGif('--grid-size 60 --rule brians-brain --frames 60'),
    ],
  },
];
