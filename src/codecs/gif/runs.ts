import type { BandPair } from '../changes.js';

/** A picture as runs of one colour. Each row of runs stands for one or more equal lines. */
export interface Runs {
  /** A length in pixels, shifted left by 8 bits, plus a colour. */
  readonly runs: Int32Array;
  /** Where each row's runs end. */
  readonly rowEnds: number[];
  readonly rowHeights: number[];
  /** The bitwise or of every colour. */
  readonly colourBits: number;
}

/**
 * A pixel that has not changed may be drawn again or left transparent, and no one choice compresses
 * best everywhere: take whichever gives the `longest` run, skip the unchanged stretches that are of
 * `mixed` colours, `skip` them all, or `redraw` them all.
 */
export const STRATEGIES = ['longest', 'mixed', 'skip', 'redraw'] as const;
export type Strategy = (typeof STRATEGIES)[number];

/** Cuts pictures into runs. Each result is valid until the next. */
export class RunCutter {
  private runs = new Int32Array(0);
  private count = 0;
  private colourBits = 0;
  private transparent = 0;

  cut(pairs: readonly BandPair[], strategy: Strategy, transparent: number): Runs {
    const most = pairs.reduce((sum, { indices }) => sum + indices.length, 0);
    if (this.runs.length < most) this.runs = new Int32Array(2 * most);
    this.count = this.colourBits = 0;
    this.transparent = transparent;
    const rowEnds: number[] = [];
    const rowHeights: number[] = [];
    for (const pair of pairs) {
      const width = pair.columnWidths.length;
      pair.rowHeights.forEach((height, row) => {
        const start = row * width;
        if (strategy === 'longest' || strategy === 'mixed')
          this.addWrappedRow(pair, start, strategy);
        else this.addCells(pair, start, start, start + width, strategy);
        rowEnds.push(this.count);
        rowHeights.push(height);
      });
    }
    return { runs: this.runs, rowEnds, rowHeights, colourBits: this.colourBits };
  }

  /** A line's end runs into the start of its repeat, so its two unchanged ends are one stretch. */
  private addWrappedRow(pair: BandPair, start: number, strategy: Strategy): void {
    const { indices, before } = pair;
    const end = start + pair.columnWidths.length;
    const colour = indices[indices[start] === before[start] ? start : end - 1];
    let [from, to, differences] = [start, end, 0];
    while (from < to && indices[from] === before[from]) differences |= indices[from++] ^ colour;
    while (to > from && indices[to - 1] === before[to - 1]) differences |= indices[--to] ^ colour;
    const isDrawn = strategy === 'mixed' && differences === 0;
    const ends = isDrawn ? colour : this.transparent;
    this.addRun(pair, 0, from - start, ends);
    this.addCells(pair, start, from, to, strategy);
    this.addRun(pair, to - start, end - start, ends);
  }

  /** Adds the entries between `from` and `to` of the row that begins at `start`. */
  private addCells(
    pair: BandPair,
    start: number,
    from: number,
    to: number,
    strategy: Strategy,
  ): void {
    const { indices, before } = pair;
    const [maySkip, mustSkip, isMixed] = [
      strategy !== 'redraw',
      strategy === 'skip',
      strategy === 'mixed',
    ];
    for (let at = from; at < to;) {
      const colour = indices[at];
      let skipped = at;
      if (maySkip) while (skipped < to && indices[skipped] === before[skipped]) skipped++;
      let drawn = at;
      while (drawn < to && indices[drawn] === colour && !(mustSkip && before[drawn] === colour)) {
        drawn++;
      }
      const isSkipped = isMixed ? skipped > drawn : skipped >= drawn;
      // Where the next colour is unchanged too, a mixed stretch has begun inside this run.
      if (isMixed && !isSkipped && drawn < to && indices[drawn] === before[drawn]) {
        while (before[drawn - 1] === colour) drawn--;
      }
      const next = isSkipped ? skipped : drawn;
      this.addRun(pair, at - start, next - start, isSkipped ? this.transparent : colour);
      at = next;
    }
  }

  private addRun({ columnWidths }: BandPair, first: number, end: number, colour: number): void {
    if (first === end) return;
    let length = 0;
    for (let column = first; column < end; column++) length += columnWidths[column];
    this.runs[this.count++] = (length << 8) | colour;
    this.colourBits |= colour;
  }
}
