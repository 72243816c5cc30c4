import type { Shot } from '../model/plan.js';
import type { Sample } from '../model/world.js';

/** What the world shows to one shot. */
export interface Moment {
  readonly shot: Shot;
  readonly frameNumber: number;
  /** The shot's region at its level. The painter may keep it as part of a frame. */
  readonly sample: Sample;
  /** The same one generation earlier, where that is needed and there was one. */
  readonly previous?: Sample;
  population(): bigint;
}
