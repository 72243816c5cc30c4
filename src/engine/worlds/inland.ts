import type { Cells, RunVisitor } from '../../model/cells.js';
import type { Rect } from '../../model/rect.js';
import type { Sample, SampleMode, Sharing, World } from '../../model/world.js';
import { checkGeneration, MemoryError } from '../limits.js';
import { INLAND_GRID_COPIES, LEAST_INLAND_NANOSECONDS, LEAST_INLAND_STRIDE } from '../tuning.js';
import { GridWorld, type GridSetting } from './grid.js';
import { layOut } from './grid-layout.js';

/** Brent's search for a cycle, among the generations at which strides end. */
interface Search {
  readonly first: number;
  readonly checkpoint?: { readonly generation: number; readonly hash: string };
  readonly period?: number;
}

/**
 * A bounded grid whose cells are far from its edges, and so act as on the infinite plane. It runs
 * there, in strides too short to reach an edge, and becomes a dense grid once they get too short.
 */
export class InlandWorld implements World {
  private constructor(
    private readonly setting: GridSetting,
    private world: World,
    /** No cell can reach an edge before this generation of `world`. */
    private safeUntil: number,
    private search: Search,
    /** Whole periods, by which `world` lags behind. */
    private skipped = 0,
  ) {}

  static on(plane: World, setting: GridSetting): InlandWorld {
    return new InlandWorld(setting, plane, plane.generation, { first: plane.generation });
  }

  /** Whether the dense grid would be slow, and the budget has room for both. */
  static suits(cells: Cells, setting: GridSetting): boolean {
    const { grid, kernel, budget } = setting;
    return (
      grid.width * grid.height * kernel.cellNanoseconds >= LEAST_INLAND_NANOSECONDS &&
      INLAND_GRID_COPIES * 2 * layOut(grid, kernel).bufferBytes <= budget.limit / 2 &&
      strideFrom(cells.bounds(), setting) >= LEAST_INLAND_STRIDE
    );
  }

  get generation(): number {
    return this.world.generation + this.skipped;
  }

  stepToward(generation: number): void {
    checkGeneration(generation);
    if (generation <= this.generation) return;
    if (this.world.generation === this.safeUntil) this.beginStride();
    const [left, { period }] = [generation - this.generation, this.search];
    if (period) this.skipped += left - (left % period);
    try {
      this.world.stepToward(Math.min(generation - this.skipped, this.safeUntil));
    } catch (error) {
      if (!(error instanceof MemoryError) || this.world instanceof GridWorld) throw error;
      this.becomeDense();
    }
  }

  private beginStride(): void {
    const stride = strideFrom(this.world.bounds(), this.setting);
    if (stride < LEAST_INLAND_STRIDE) return this.becomeDense();
    this.search = searched(this.search, this.world);
    // A whole cycle has then been stepped without reaching an edge.
    this.safeUntil = this.search.period ? Infinity : this.world.generation + stride;
  }

  private becomeDense(): void {
    const plane = this.world;
    this.world = GridWorld.load(plane, plane.generation, this.setting);
    this.safeUntil = Infinity;
    plane.release();
  }

  population(): bigint {
    return this.world.population();
  }

  bounds(): Rect | null {
    return this.world.bounds();
  }

  hash(): string {
    return this.world.hash();
  }

  sample(region: Rect, level: number, mode: SampleMode): Sample {
    return this.world.sample(region, level, mode);
  }

  forEachRun(visit: RunVisitor): void {
    this.world.forEachRun(visit);
  }

  fork(sharing: Sharing = 'shared'): InlandWorld {
    const { setting, world, safeUntil, search, skipped } = this;
    const own = { ...setting, budget: setting.budget.forFork(sharing) };
    return new InlandWorld(own, world.fork(sharing), safeUntil, search, skipped);
  }

  release(): void {
    this.world.release();
  }
}

/** A power of two: HashLife leaps best by those, and a period has to keep the generation's parity. */
function strideFrom(bounds: Rect | null, { grid, kernel }: GridSetting): number {
  if (!bounds) return LEAST_INLAND_STRIDE;
  const [left, top] = [bounds.x - grid.x, bounds.y - grid.y];
  const [right, bottom] = [grid.width - bounds.width - left, grid.height - bounds.height - top];
  const generations = Math.min(left, top, right, bottom) / kernel.radius;
  return 2 ** Math.floor(Math.log2(generations));
}

function searched(search: Search, world: World): Search {
  const { first, checkpoint } = search;
  const [generation, hash] = [world.generation, world.hash()];
  if (hash === checkpoint?.hash) return { first, period: generation - checkpoint.generation };
  const hasDoubled = !checkpoint || generation - first >= 2 * (checkpoint.generation - first);
  return hasDoubled ? { first, checkpoint: { generation, hash } } : search;
}
