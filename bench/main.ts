// npm run bench [-- WORD...]: times whole commands beside their peers, and prints Markdown tables.
// A word picks the suites, or else the jobs, whose names hold it.
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { missingPrograms, type Job, type Suite } from './job.js';
import { measureAll, ownMegabytes } from './measure.js';
import { engineSuites } from './suites/engines.js';
import { pictureSuites } from './suites/pictures.js';
import { projectSuites } from './suites/projects.js';
import { videoSuites } from './suites/video.js';
import { atMost, judge, meanOf, type Result, type Verdict } from './verdicts.js';

const SUITES = [...videoSuites, ...pictureSuites, ...engineSuites, ...projectSuites];
const wanted = process.argv.slice(2);
const isWanted = (name: string): boolean =>
  wanted.length === 0 || wanted.some((word) => name.toLowerCase().includes(word.toLowerCase()));
let misses = 0;

function printRow(job: string, who: string, result: Result | null, verdicts: Verdict[]): void {
  const figure = (value = NaN, digits = 0): string => (value >= 0 ? value.toFixed(digits) : '');
  const { seconds, cpuSeconds, peakMegabytes, bytes = NaN } = result ?? {};
  const figures = [figure(seconds, 3), figure(cpuSeconds, 2), figure(peakMegabytes)];
  const texts = verdicts.map(({ text, isMet }) => (isMet ? text : `**${text}: missed**`));
  misses += verdicts.filter(({ isMet }) => !isMet).length;
  console.log(
    `| ${[job, who, ...figures, figure(bytes / 1000, 1), texts.join(', ')].join(' | ')} |`,
  );
}

/** Gives our result and that of the first peer reported. */
async function runJob(job: Job): Promise<[Result, Result]> {
  await job.prepare?.();
  const [measured, ...measuredPeers] = measureAll([job.ours, ...job.peers], !!job.bestPeerOnly);
  const limit = job.maxOwnMegabytes;
  const needsMemory = limit ?? job.peers.some(({ targets }) => targets?.maxOwnMemory);
  const ours = { ...measured, ownMegabytes: needsMemory ? ownMegabytes(job.ours) : undefined };
  const memory = limit ? [atMost('# MB in our process', ours.ownMegabytes!, limit)] : [];
  printRow(job.name, job.ours.name, ours, memory);

  let peers = job.peers.map((peer, index) => {
    const own = peer.targets?.maxOwnMemory && ownMegabytes(peer);
    return { peer, result: { ...measuredPeers[index], ownMegabytes: own } };
  });
  if (job.bestPeerOnly)
    peers = peers.sort((a, b) => a.result.seconds - b.result.seconds).slice(0, 1);
  for (const { peer, result } of peers) {
    printRow('', peer.name, result, judge(ours, result, peer.targets));
  }
  return [ours, peers[0].result];
}

async function runSuite(suite: Suite): Promise<void> {
  const missing = [...missingPrograms('time', 'timeout'), ...suite.missing()];
  if (missing.length > 0) {
    if (isWanted(suite.name))
      console.log(`\n### ${suite.name}\n\nSkipped. Missing: ${missing.join('; ')}.`);
    return;
  }
  const jobs = suite.jobs().filter((job) => isWanted(suite.name) || isWanted(job.name));
  if (jobs.length === 0) return;
  console.log(`\n### ${suite.name}\n`);
  console.log('| Job | Program | Wall s | CPU s | Peak MB | KB | lifereel beside it (target) |');
  console.log('| --- | --- | --: | --: | --: | --: | --- |');
  const pairs: [Result, Result][] = [];
  for (const job of jobs) pairs.push(await runJob(job));
  if (!suite.meanTargets) return;
  const [ours, peer] = [0, 1].map((side) => meanOf(pairs.map((pair) => pair[side])));
  printRow('Geometric mean', '', null, judge(ours, peer, suite.meanTargets));
}

// With this set, Node reads every certificate at start-up, whatever it then runs.
delete process.env.NODE_EXTRA_CA_CERTS;
const scratch = mkdtempSync(join(tmpdir(), 'lifereel-bench-'));
process.chdir(scratch);
console.log(`${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.version}`);
try {
  for (const suite of SUITES) await runSuite(suite);
} finally {
  rmSync(scratch, { recursive: true });
}
console.log(`\nTargets missed: ${misses}`);
