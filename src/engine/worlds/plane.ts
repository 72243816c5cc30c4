import type { RunVisitor } from '../../model/cells.js';
import type { Block, Machine } from '../machine.js';

/** The infinite plane as aligned square blocks, which is how one engine hands over to the other. */
export abstract class Plane {
  abstract readonly machine: Machine;
  abstract readonly generation: number;

  /** Visits each block that has cells. A block's memory is valid only during its visit. */
  abstract forEachBlock(visit: (block: Block) => void): void;

  forEachRun(visit: RunVisitor): void {
    this.forEachBlock((block) => this.machine.visitRuns(block, visit));
  }

  protected blockAt(address: number, x: number, y: number): Block {
    const { side, usesBits } = this.machine.kernel;
    return { address, stride: usesBits ? 4 : side, x, y, width: side, height: side };
  }
}
