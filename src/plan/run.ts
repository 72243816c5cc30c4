import type { Setup } from '../model/pattern.js';
import type { PlanRequest } from '../model/plan.js';
import type { Task } from '../model/task.js';
import type { World } from '../model/world.js';
import { generationAfter } from './limits.js';
import type { Cycle } from './motion/cycle.js';
import { findCycle } from './motion/search.js';
import { forkAt, type Sighting, survey } from './survey.js';
import { frameCount, timeline } from './timeline.js';

/** A run as it was asked for. It finds things out about itself on demand, and at most once. */
export class Run {
  /** The generation of each frame, unless the run becomes a loop. */
  readonly generations: readonly number[];
  readonly wantsLoop: boolean;
  /** How many generations before a frame its colours depend on. */
  readonly memory: number;
  private foundCycle?: Promise<Cycle | null>;
  private surveyed?: Promise<Sighting[]>;
  private latest: World;

  constructor(
    private readonly world: World,
    readonly setup: Setup,
    readonly request: PlanRequest,
    readonly task: Task,
  ) {
    const first = generationAfter(setup.generation, request.start ?? 0);
    this.generations = timeline(first, frameCount(request), request.step);
    this.wantsLoop = request.loop ?? request.medium === 'animation';
    this.memory =
      request.historyFrames * request.step.from + Number(request.needsPreviousGeneration);
    this.latest = world;
  }

  /** Whether the first frame may be put off until the pattern has reached its final cycle. */
  get skipsLeadIn(): boolean {
    return this.request.loop === true && this.request.start === undefined;
  }

  /** The world at a generation, to be read or forked but not stepped. A long jump is made once. */
  async worldAt(generation: number): Promise<World> {
    if (generation < this.latest.generation) this.latest = this.world;
    if (generation > this.latest.generation) {
      this.latest = await forkAt(this.latest, generation, this.task);
    }
    return this.latest;
  }

  /** The cycle that the frames will show, if they show one. */
  cycle(): Promise<Cycle | null> {
    return (this.foundCycle ??= this.search());
  }

  /** One for each of `generations`. */
  sightings(): Promise<Sighting[]> {
    return (this.surveyed ??= this.sightingsAt(this.generations));
  }

  async sightingsAt(generations: readonly number[]): Promise<Sighting[]> {
    return survey(await this.worldAt(generations[0]), generations, this.task);
  }

  /** The pattern as loaded comes first: it is small, and a gun there has no streams yet. */
  private async search(): Promise<Cycle | null> {
    const { setup, request, task } = this;
    const [first] = this.generations;
    const effort = request.loop ? 'thorough' : 'quick';
    const origins = [setup.generation, Math.max(setup.generation, first - this.memory)];
    for (const origin of new Set(origins)) {
      const cycle = await findCycle(await this.worldAt(origin), setup, effort, task);
      if (cycle && (cycle.kind === 'gun' || cycle.since <= origins[1] || this.skipsLeadIn)) {
        return cycle;
      }
    }
    return null;
  }
}
