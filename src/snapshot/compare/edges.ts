import type { Rect, Size } from '../../model/rect.js';
import type { Geometry } from '../geometry.js';
import { placesOf } from '../wave.js';
import { bytesOf, sameSize, type Bitmap } from '../../codecs/decode/bitmap.js';
import { gapOf, interiorOf, originOf, pitchOf, withoutMargins } from './lattice.js';
import type { Profile, Ruler } from './lattice.js';

/**
 * The geometry for square cells of `size` pixels that fill `box`. Cell (0, 0) starts `x` and `y`
 * pixels from the box's corner.
 */
export function squareCells(box: Size & Partial<Rect>, size: number, x = 0, y = 0): Geometry {
  const { width, height } = box;
  const [left, top] = [Number(x > 0), Number(y > 0)];
  return {
    viewport: { x: box.x ?? 0, y: box.y ?? 0, width, height },
    region: {
      x: 0 - left,
      y: 0 - top,
      width: left + Math.ceil((width - x) / size),
      height: top + Math.ceil((height - y) / size),
    },
    level: 0,
    scale: size,
    offset: { x: x - left * size, y: y - top * size },
  };
}

/** Whether a pixel differs from the one to its west, and from the one to its north. */
const [WEST, NORTH] = [1, 2];

function blankProfiles({ width, height }: Size): Profile[] {
  return [width, height].map((length) => ({
    edges: new Float64Array(length),
    crossings: new Float64Array(length),
  }));
}

function count(profiles: Profile[], x: number, y: number, sides: number): void {
  const columns = profiles[0];
  const rows = profiles[1];
  if (sides & WEST) {
    columns.edges[x]++;
    rows.crossings[y]++;
  }
  if (sides & NORTH) {
    rows.edges[y]++;
    columns.crossings[x]++;
  }
}

/** Counts where the colour changes in images of one size, to learn where their cells lie. */
export class EdgeHistogram {
  private readonly totals: Profile[];
  /** For each pixel, the sides on which any image has an edge. */
  private readonly sides: Uint8Array;
  private frameCount = 0;
  private measured?: Ruler[];

  constructor(private readonly size: Size) {
    this.totals = blankProfiles(size);
    this.sides = new Uint8Array(size.width * size.height);
  }

  add(bitmap: Bitmap): void {
    if (!sameSize(bitmap, this.size)) return;
    this.frameCount++;
    this.measured = undefined;
    const { width, height, pixels } = bitmap;
    const bytes = bytesOf(bitmap);
    const mark = (x: number, y: number, side: number): void => {
      this.sides[y * width + x] |= side;
      count(this.totals, x, y, side);
    };
    const changes: number[] = [];
    for (let y = 0, row = 0; y < height; y++, row += width) {
      // Most rows repeat the one above, and so do their edges.
      const at = 4 * row;
      if (y === 0 || bytes.compare(bytes, at - 4 * width, at, at, at + 4 * width) !== 0) {
        changes.length = 0;
        for (let x = 0, i = row; x < width; x++, i++) {
          if (x > 0 && pixels[i] !== pixels[i - 1]) changes.push(x);
          if (y > 0 && pixels[i] !== pixels[i - width]) mark(x, y, NORTH);
        }
      }
      for (const x of changes) mark(x, y, WEST);
    }
  }

  /** From one cell to the next: 1 where no cells explain the edges, and 0 with too few edges. */
  cellSize(): number {
    return pitchOf(this.rulers());
  }

  /** The pixels between two cells of this size. */
  gap(cellSize: number): number {
    return gapOf(this.rulers(), cellSize);
  }

  /** Whether the images show one rectangle, which may as well be several smaller cells. */
  showsOneShape(): boolean {
    return this.totals.every(({ edges }) => placesOf(edges).length <= 2);
  }

  geometry(cellSize: number): Geometry {
    // Among single pixels, a row of live cells cannot be told from a margin's edge.
    if (cellSize === 1) return squareCells(this.size, 1);
    const [across, down] = this.rulers();
    const [x, y] = [across, down].map((ruler) => originOf(ruler, cellSize) - ruler.start);
    const [width, height] = [across.end - across.start, down.end - down.start];
    return squareCells({ x: across.start, y: down.start, width, height }, cellSize, x, y);
  }

  private rulers(): Ruler[] {
    return (this.measured ??= this.measure());
  }

  /** Leaves out what lies in the margins, such as a figure's ticks and title. */
  private measure(): Ruler[] {
    const mean = (counts: Float64Array): Float64Array => counts.map((n) => n / this.frameCount);
    const [across, down] = withoutMargins(
      this.totals.map(({ edges, crossings }) => ({
        edges: mean(edges),
        crossings: mean(crossings),
      })),
    );
    const inside = blankProfiles(this.size);
    const [columns, rows] = [across, down].map((extent, axis) => interiorOf(extent, inside[axis]));
    for (let y = rows.start; y < rows.end; y++) {
      for (let x = columns.start; x < columns.end; x++) {
        count(inside, x, y, this.sides[y * this.size.width + x]);
      }
    }
    return [across, down].map(({ start, end }, axis) => ({ ...inside[axis], start, end }));
  }
}
