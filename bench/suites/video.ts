import { spawnSync } from 'node:child_process';
import { availableParallelism } from 'node:os';
import type { SceneOptions } from '../../src/index.js';
import type { Palette } from '../../src/model/colour.js';
import { codecArguments, H264 } from '../../src/output/ffmpeg/settings.js';
import { encoderAlone } from '../encoder.js';
import { enlarged, lifeSource, writeFfmpegSoup } from '../inputs.js';
import { ffmpeg, findPython, flagsFor, missingPrograms, missingPython } from '../job.js';
import { peerScript, rendering, words, type Job, type Suite, type Targets } from '../job.js';
import type { Contender } from '../job.js';

const VIRIDIS: Palette = [
  [68, 1, 84, 255],
  [253, 231, 37, 255],
];
const TO_YUV = 'out_color_matrix=bt709,format=yuv420p';

/** Beside the frames that ffmpeg would hand to x264 for the same soup. */
function psnrOf(path: string, source: string, filter: string): number {
  const graph = `[1:v]${filter}[reference];[0:v][reference]psnr=shortest=1`;
  const args = words(`-nostdin -i ${path} -f lavfi -i ${source} -lavfi ${graph} -f null -`);
  const { stderr } = spawnSync('ffmpeg', args, { encoding: 'utf8' });
  return Number(/average:(\S+)/.exec(stderr)?.[1].replace('inf', 'Infinity'));
}

function soupJob(gridSize: string, cellSize: number, targets: Targets, density = 0.2): Job {
  const source = lifeSource(gridSize, 30);
  const filter = `${enlarged(cellSize)}:${TO_YUV}`;
  const life = `-f lavfi -i ${source} -vf ${filter} -frames:v 300`;
  const ourSettings = codecArguments(
    H264,
    { grain: cellSize, cellSize, palette: VIRIDIS },
    'balanced',
  );
  return {
    name: `${gridSize} soup of density ${density}, ${cellSize} px, 300 frames`,
    prepare: () => writeFfmpegSoup(gridSize, density),
    maxOwnMegabytes: 150,
    ours: {
      ...rendering(
        `--grid-size ${gridSize} --density ${density} --cell-size ${cellSize}`,
        'ours.mp4',
      ),
      psnr: () => psnrOf('ours.mp4', source, filter),
    },
    peers: [
      {
        name: 'ffmpeg `life`, default x264',
        commands: [ffmpeg(`${life} -c:v libx264 default.mp4`)],
        output: 'default.mp4',
        psnr: () => psnrOf('default.mp4', source, filter),
        targets,
      },
      {
        name: 'ffmpeg `life`, our x264 settings',
        commands: [ffmpeg(life, ...ourSettings, 'tuned.mp4')],
        output: 'tuned.mp4',
        targets: { maxTime: 1.2 },
      },
    ],
  };
}

function smallJob(): Job {
  const job = soupJob('240x135', 8, { maxSize: 0.9, minPsnr: 60 });
  const small = rendering('--grid-size 240x135 --cell-size 8 --quality small', 'ours.mp4');
  const ours = { ...job.ours, ...small };
  return { ...job, name: `${job.name}, small`, ours, peers: job.peers.slice(0, 1) };
}

function bundledOn(cores: string, name: string): Contender {
  const { commands, output } = rendering('--grid-size 240x135 --cell-size 8', 'ours.mp4');
  const prefix = words(`env FFMPEG_PATH=bundled taskset -c ${cores}`);
  return { name, output, commands: commands.map((command) => [...prefix, ...command]) };
}

/** Scenes that leave the plainest path, at 1920x1080. */
export const DRESSED_SCENES: Record<string, SceneOptions> = {
  'grid lines': { gridSize: '240x135', cellSize: 8, grid: true },
  trails: { gridSize: '240x135', cellSize: 8, colorBy: 'trail' },
  caption: { gridSize: '240x128', cellSize: 8, caption: '{generation}:{population}' },
  zoom: { gridSize: '480x270', size: '1080p', cellSize: '32..4' },
};

export function besideEncoder(name: string, scene: SceneOptions, targets: Targets): Job {
  const encoder = encoderAlone(scene, 'mp4');
  const ours = rendering(flagsFor(scene), 'ours.mp4');
  return { name, prepare: encoder.prepare, ours, peers: [{ ...encoder, targets }] };
}

function repeating(pattern: string, frames: number): Job {
  const name = `\`${pattern}\`, which repeats, ${frames} frames`;
  return besideEncoder(name, { pattern, frames }, { maxTime: 1, maxSize: 1.5 });
}

export const videoSuites: Suite[] = [
  {
    name: 'MP4',
    missing: () => [...missingPrograms('ffmpeg'), ...missingPython()],
    jobs: () => [
      ...[0.1, 0.2, 0.35, 0.6].map((density) =>
        soupJob('240x135', 8, { timesFaster: 5, maxSize: 1.05, minPsnr: 60 }, density),
      ),
      smallJob(),
      soupJob('120x68', 16, { timesFaster: 4, maxSize: 1.05, minPsnr: 60 }),
      soupJob('480x270', 4, { timesFaster: 3, maxSize: 1.25, minPsnr: 'peer' }),
      {
        name: '100x100 soup, 300 frames, all defaults',
        ours: rendering('--frames 300', 'ours.mp4'),
        peers: [
          {
            name: 'matplotlib `FuncAnimation`',
            commands: [[findPython()!, peerScript('matplotlib_video.py'), 'figure.mp4']],
            output: 'figure.mp4',
            targets: { timesFaster: 25 },
          },
        ],
      },
      {
        name: '240x135 soup, 8 px, 3,000 frames',
        maxOwnMegabytes: 150,
        ours: rendering('--grid-size 240x135 --frames 3000', 'long.mp4'),
        peers: [
          {
            ...rendering('--grid-size 240x135', 'ours.mp4', 'lifereel, 300 frames'),
            targets: { maxOwnMemory: 1.1 },
          },
        ],
      },
      ...Object.entries(DRESSED_SCENES).map(([name, scene]) =>
        besideEncoder(`1080p with ${name}, 150 frames`, { ...scene, frames: 150 }, { maxTime: 2 }),
      ),
      repeating('gosper-gun', 300),
      repeating('copperhead', 1800),
    ],
  },
  {
    name: 'MP4 with the bundled ffmpeg',
    missing: () => [
      ...missingPrograms('taskset'),
      ...(availableParallelism() < 2 ? ['a second core'] : []),
    ],
    jobs: () => [
      {
        name: '240x135 soup, 8 px, 300 frames, on two cores',
        ours: bundledOn('0,1', 'lifereel'),
        peers: [{ ...bundledOn('0', 'lifereel, on one core'), targets: { timesFaster: 1.6 } }],
      },
    ],
  },
];
