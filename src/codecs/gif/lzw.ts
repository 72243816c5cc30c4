// LZW that takes a run of one colour in a single step.
//
// The dictionary is a tree of strings. The strings that differ only in how often their last colour
// repeats form a chain, and each chain is stored in order. So following n equal pixels is one
// look-up, n places along the chain, and the cost follows runs and codes instead of pixels.
import type { Runs } from './runs.js';

const MAX_CODES = 4096;
const MAX_WIDTH = 12;
/** A full dictionary is judged after this many codes. */
const TRIAL_CODES = 512;
/** Learning anew is dear, so a dictionary stays until it falls to this share of its first rate. */
const STALE_SHARE = 0.8;

export interface Compressed {
  readonly minimumCodeSize: number;
  readonly bytes: Uint8Array;
}

export class RunCompressor {
  /** The first string of the chain that follows a string with another colour, or 0. */
  private readonly branches = new Uint16Array(MAX_CODES << 8);
  /** By code: its entry in `branches` if it starts a chain, its last colour, chain and place. */
  private readonly branchOf = new Int32Array(MAX_CODES);
  private readonly colourOf = new Uint8Array(MAX_CODES);
  private readonly chainOf = new Uint16Array(MAX_CODES);
  private readonly placeOf = new Uint16Array(MAX_CODES);
  /** By a chain's first code: its length, and where in `links` its codes stand. */
  private readonly chainLength = new Uint16Array(MAX_CODES);
  private readonly chainStart = new Uint16Array(MAX_CODES);
  /** A chain moves to twice the room when it is full, so it uses under four times its length. */
  private readonly links = new Uint16Array(4 * MAX_CODES);
  private linksUsed = 0;

  private codeSize = 0;
  private nextCode = 0;
  private width = 0;
  private bytes = new Uint8Array(1 << 16);
  private byteCount = 0;
  private bits = 0;
  private bitCount = 0;

  /** Runs read when the dictionary was last cleared or judged, and codes written since. */
  private judgedAt = 0;
  private codesSinceJudged = 0;
  private runsPerCodeWhileLearning = 0;

  compress({ runs, rowEnds, rowHeights, colourBits }: Runs): Compressed {
    this.codeSize = Math.max(2, 32 - Math.clz32(colourBits));
    this.byteCount = this.bits = this.bitCount = 0;
    this.width = this.codeSize + 1;
    this.clear(0);

    // The first pixel is the first string, so it is taken off the first run.
    let code = runs[0] & 0xff;
    let taken = 1;
    let runsRead = 0;
    for (let row = 0, start = 0; row < rowEnds.length; start = rowEnds[row++]) {
      for (let line = rowHeights[row]; line > 0; line--) {
        code = this.addLine(code, runs, start, rowEnds[row], taken, runsRead - start);
        runsRead += rowEnds[row] - start;
        taken = 0;
      }
    }
    this.write(code);
    if (this.nextCode === 1 << this.width && this.width < MAX_WIDTH) this.width++;
    this.write((1 << this.codeSize) + 1);
    if (this.bitCount > 0) this.bytes[this.byteCount++] = this.bits;
    return { minimumCodeSize: this.codeSize, bytes: this.bytes.slice(0, this.byteCount) };
  }

  /** Extends the string `code` by a line of runs, and gives the string that is still open. */
  private addLine(
    code: number,
    runs: Int32Array,
    start: number,
    end: number,
    taken: number,
    runsBefore: number,
  ): number {
    const { branches, colourOf, chainOf, placeOf, chainLength, chainStart, links, codeSize } = this;
    for (let i = start; i < end; i++, taken = 0) {
      const colour = runs[i] & 0xff;
      for (let left = (runs[i] >> 8) - taken; left > 0; left--) {
        if (colourOf[code] === colour) {
          const chain = chainOf[code];
          const steps = Math.min(left, chainLength[chain] - 1 - placeOf[code]);
          code = links[chainStart[chain] + placeOf[code] + steps];
          left -= steps;
          if (left === 0) break;
        } else {
          const branch = branches[(code << codeSize) | colour];
          if (branch !== 0) {
            code = branch;
            continue;
          }
        }
        this.endString(code, colour, runsBefore + i);
        code = colour;
      }
    }
    return code;
  }

  /** Writes a string that the dictionary cannot extend by `colour`, and learns the longer one. */
  private endString(code: number, colour: number, runsRead: number): void {
    this.write(code);
    this.codesSinceJudged++;
    if (this.nextCode === MAX_CODES) return this.judge(runsRead);
    if (this.nextCode === 1 << this.width) this.width++;
    const added = this.nextCode++;
    if (this.colourOf[code] === colour) return this.extendChain(this.chainOf[code], added);
    this.startChain(added, colour);
    this.branchOf[added] = (code << this.codeSize) | colour;
    this.branches[this.branchOf[added]] = added;
  }

  /** Clears a full dictionary once it does much worse than it did while it was filling. */
  private judge(runsRead: number): void {
    if (this.codesSinceJudged < TRIAL_CODES) return;
    const runsPerCode = (runsRead - this.judgedAt) / this.codesSinceJudged;
    this.judgedAt = runsRead;
    this.codesSinceJudged = 0;
    if (this.runsPerCodeWhileLearning < 0) this.runsPerCodeWhileLearning = runsPerCode;
    else if (runsPerCode < STALE_SHARE * this.runsPerCodeWhileLearning) this.clear(runsRead);
  }

  private startChain(code: number, colour: number): void {
    this.colourOf[code] = colour;
    this.chainOf[code] = code;
    this.placeOf[code] = 0;
    this.chainLength[code] = 1;
    this.chainStart[code] = this.linksUsed;
    this.links[this.linksUsed++] = code;
  }

  private extendChain(chain: number, code: number): void {
    const { links, chainStart } = this;
    const length = this.chainLength[chain]++;
    if ((length & (length - 1)) === 0) {
      for (let i = 0; i < length; i++) links[this.linksUsed + i] = links[chainStart[chain] + i];
      chainStart[chain] = this.linksUsed;
      this.linksUsed += 2 * length;
    }
    links[chainStart[chain] + length] = code;
    this.colourOf[code] = this.colourOf[chain];
    this.chainOf[code] = chain;
    this.placeOf[code] = length;
  }

  private clear(runsRead: number): void {
    const clearCode = 1 << this.codeSize;
    this.write(clearCode);
    for (let code = 0; code < this.nextCode; code++) this.branches[this.branchOf[code]] = 0;
    this.linksUsed = 0;
    for (let colour = 0; colour < clearCode; colour++) this.startChain(colour, colour);
    this.nextCode = clearCode + 2;
    this.width = this.codeSize + 1;
    this.judgedAt = runsRead;
    this.codesSinceJudged = 0;
    this.runsPerCodeWhileLearning = -1;
  }

  private write(code: number): void {
    if (this.byteCount + 4 > this.bytes.length) {
      const larger = new Uint8Array(2 * this.bytes.length);
      larger.set(this.bytes);
      this.bytes = larger;
    }
    this.bits |= code << this.bitCount;
    for (this.bitCount += this.width; this.bitCount >= 8; this.bitCount -= 8) {
      this.bytes[this.byteCount++] = this.bits;
      this.bits >>= 8;
    }
  }
}
