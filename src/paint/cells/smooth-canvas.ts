import type { Dots } from './smooth-guides.js';
import { BlockRow } from './smooth-layers.js';
import type { Mixer } from './smooth-mixers.js';
import { type Footprints, MAX_TAPS } from './smooth-footprints.js';
import type { SmoothTracks } from './smooth-tracks.js';

/** How one view falls on one axis of the picture. */
export interface AxisCover {
  readonly tracks: SmoothTracks;
  readonly fine: (row: number) => Footprints;
  /** Of pairs of blocks. */
  readonly coarse: (row: number) => Footprints;
  /** For each track, the share that lies inside the view's region, and that which lines take. */
  readonly inside: Float32Array;
  readonly lines: Float32Array;
  readonly dots: Dots;
}

/** Two rows of blocks are open at a time. */
const OPEN_ROWS = 2 * MAX_TAPS;

/** A band that is filled from the top down. Only the rows still being added to have sums. */
export class Canvas {
  private readonly indices: Uint8Array;
  private readonly width: number;
  private readonly sums: Float32Array[];
  /** For each open row, the columns between which it has ink. Most of a wide view has none. */
  private readonly inkStarts: Int32Array;
  private readonly inkEnds = new Int32Array(OPEN_ROWS);
  /** Each column as a block of the grid's colour that covers just that column. */
  private readonly grid?: { blocks: BlockRow; columns: Footprints };
  private resolved = 0;

  constructor(
    private readonly mixer: Mixer,
    private readonly x: AxisCover,
    private readonly y: AxisCover,
    lineEntry?: number,
  ) {
    const width = (this.width = x.inside.length);
    this.indices = new Uint8Array(width * y.inside.length);
    this.inkStarts = new Int32Array(OPEN_ROWS).fill(width);
    const length = (width + MAX_TAPS) * mixer.channels;
    this.sums = Array.from({ length: OPEN_ROWS }, () => new Float32Array(length));
    if (lineEntry === undefined) return;
    const blocks = new BlockRow(width);
    blocks.length = width;
    blocks.values.fill(lineEntry);
    blocks.columns.forEach((_, column) => (blocks.columns[column] = column));
    const shares = new Float32Array(width * MAX_TAPS).fill(1);
    this.grid = { blocks, columns: { firsts: blocks.columns, shares, taps: 1 } };
  }

  /** Adds the row of blocks numbered `row`. */
  add(blocks: BlockRow, columns: Footprints, rows: Footprints, row: number, weight: number): void {
    if (blocks.length === 0) return;
    const start = columns.firsts[blocks.columns[0]];
    // A block that is out of view, on either side, starts at 0.
    const end = (columns.firsts[blocks.columns[blocks.length - 1]] || this.width) + MAX_TAPS;
    for (let tap = 0; tap < rows.taps; tap++) {
      const share = rows.shares[row * MAX_TAPS + tap];
      if (share === 0) continue;
      const slot = (rows.firsts[row] + tap) % OPEN_ROWS;
      this.mixer.add(this.sums[slot], blocks, columns, share * weight);
      this.inkStarts[slot] = Math.min(this.inkStarts[slot], start);
      this.inkEnds[slot] = Math.max(this.inkEnds[slot], end);
    }
  }

  /** Nothing more may be added above this row of the band. */
  resolveAbove(limit: number): void {
    const { mixer, width } = this;
    for (; this.resolved < limit; this.resolved++) {
      const [row, slot] = [this.resolved, this.resolved % OPEN_ROWS];
      const start = this.grid ? 0 : this.inkStarts[slot];
      const end = this.grid ? width : Math.min(width, this.inkEnds[slot]);
      if (start >= end) continue;
      const sums = this.sums[slot];
      this.addLines(sums, row);
      const inked = sums.subarray(start * mixer.channels, (end + MAX_TAPS) * mixer.channels);
      mixer.resolve(inked, this.indices.subarray(row * width + start, row * width + end));
      inked.fill(0);
      this.inkStarts[slot] = width;
      this.inkEnds[slot] = 0;
    }
  }

  finish(): Uint8Array {
    this.resolveAbove(this.y.inside.length);
    return this.indices;
  }

  /** Lines take all of the region that cells do not get. */
  private addLines(sums: Float32Array, row: number): void {
    if (!this.grid) return;
    const { blocks, columns } = this.grid;
    const { inside, lines } = this.x;
    const [across, between] = [this.y.lines[row], this.y.inside[row] - this.y.lines[row]];
    for (let at = 0; at < this.width; at++) {
      blocks.inks[at] = across * inside[at] + between * lines[at];
    }
    this.mixer.add(sums, blocks, columns, 1);
  }
}
