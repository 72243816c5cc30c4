import type { FrameView, Plan } from '../model/plan.js';
import type { Rect } from '../model/rect.js';

/** Which pixels show which cells. */
export interface Geometry extends Omit<FrameView, 'generation'> {
  readonly viewport: Rect;
  /** Absent for squares. */
  readonly lattice?: Plan['lattice'];
  /** The pixels that marks may cover. */
  readonly marked?: readonly Rect[];
}
