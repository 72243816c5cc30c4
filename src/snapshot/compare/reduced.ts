// The fast way to read a video. ffmpeg sends only the mean of each cell's middle, and a frame's
// pixels are fetched where one of those means leaves doubt, or a report shows them.
import { isDeepStrictEqual } from 'node:util';
import type { Bitmap, Colour } from '../../codecs/decode/bitmap.js';
import type { Mesh, Strip } from '../../io/ffmpeg/middles.js';
import { yieldToEventLoop, type Task } from '../../model/task.js';
import type { Geometry } from '../geometry.js';
import type { ImageFrame, ImageSequence, Video } from '../sequence.js';
import { ColourCounter } from './by-colour.js';
import { layoutOf, type CellGrid, type Layout } from './cell-grid.js';
import { DOUBTFUL, MEAN_READER, SMALLEST_CELL, type NoisyReader } from './lossy.js';

/** Whole cells, and a cut one at each end. Cells of uneven widths would need a filter each. */
const MOST_STRIPS = 3;
/** Of means. A longer video is decoded a second time. */
const KEPT_BYTES = 128e6;

function stripsOf(edges: readonly number[], partsOf: (width: number) => number): Strip[] {
  const strips: Strip[] = [];
  for (let from = 0, to = 1; to < edges.length; to++) {
    const width = edges[to] - edges[to - 1];
    if (edges[to + 1] - edges[to] === width) continue;
    const [start, count] = [edges[from], (to - from) * partsOf(width)];
    strips.push({ start, length: edges[to] - start, count });
    from = to;
  }
  return strips;
}

/** The column or row of cells that each column or row of boxes lies in. */
function ownersOf(edges: readonly number[], partsOf: (width: number) => number): number[] {
  return edges.slice(1).flatMap((end, i) => new Array<number>(partsOf(end - edges[i])).fill(i));
}

const edgesOf = ({ x, y }: Layout): (readonly number[])[] => [x.edges, y.edges];

/** A video that is read by the means of its cells, or of the cells' parts. */
export class ReducedVideo {
  private kept?: Bitmap[];

  private constructor(
    private readonly video: Video,
    private readonly geometry: Geometry,
    private readonly layout: Layout,
    private readonly mesh: Mesh,
    private readonly owners: readonly number[][],
  ) {}

  /** Nothing, unless the side is a video, and its cells are squares of one size. */
  static of(
    { video }: ImageSequence,
    geometry: Geometry,
    inParts = false,
  ): ReducedVideo | undefined {
    if (!video || geometry.lattice) return undefined;
    const layout = layoutOf(video.size, geometry, MEAN_READER);
    const partsOf = (width: number): number => (inParts ? Math.floor(width / SMALLEST_CELL) : 1);
    const [x, y] = edgesOf(layout).map((edges) => stripsOf(edges, partsOf));
    if ([x, y].some(({ length }) => length === 0 || length > MOST_STRIPS)) return undefined;
    const owners = edgesOf(layout).map((edges) => ownersOf(edges, partsOf));
    return new ReducedVideo(video, geometry, layout, { x, y }, owners);
  }

  /** Keeps the means for `frames`, if they fit. Without `visit`, it stops once they do not. */
  async readAhead(task: Task, visit?: (means: Bitmap) => void): Promise<void> {
    let kept: Bitmap[] | undefined = [];
    for await (const means of this.video.middles(this.mesh)) {
      if (kept && kept.push(means) * means.pixels.byteLength > KEPT_BYTES) kept = undefined;
      if (!kept && !visit) return;
      visit?.(means);
      await yieldToEventLoop(task);
    }
    this.kept = kept;
  }

  /** How often each shade occurs, unless some are not opaque. */
  async countShades(task: Task): Promise<Map<Colour, number> | undefined> {
    const counter = new ColourCounter();
    await this.readAhead(task, ({ pixels }) => counter.add(pixels));
    const shades = counter.totals();
    return [...shades.keys()].every((shade) => shade >>> 24 === 255) ? shades : undefined;
  }

  async *frames(reader: NoisyReader): AsyncGenerator<ImageFrame, void> {
    const { video, kept, mesh } = this;
    for await (const { means, bitmap } of video.withPixels(kept ?? video.middles(mesh))) {
      const readCells: ImageFrame['readCells'] = (geometry) => {
        const grid = this.gridOf(means, geometry, reader);
        return grid && { size: video.size, grid };
      };
      yield { readCells, bitmap };
    }
  }

  private gridOf(means: Bitmap, geometry: Geometry, reader: NoisyReader): CellGrid | undefined {
    const layout = this.layoutFor(geometry);
    if (!layout) return undefined;
    const colours = this.joinParts(reader.snapSurely(means.pixels));
    const { hidden } = layout;
    const isInDoubt = hidden
      ? colours.some((colour, cell) => colour === DOUBTFUL && !hidden[cell])
      : colours.includes(DOUBTFUL);
    return isInDoubt ? undefined : { ...layout, colours };
  }

  /** Nothing, where a camera has moved the cells off the mesh. */
  private layoutFor(geometry: Geometry): Layout | undefined {
    if (geometry === this.geometry) return this.layout;
    const layout = layoutOf(this.video.size, geometry, MEAN_READER);
    return isDeepStrictEqual(edgesOf(layout), edgesOf(this.layout)) ? layout : undefined;
  }

  /** A cell whose parts disagree is in doubt. */
  private joinParts(parts: Uint32Array): Uint32Array {
    const { x, y } = this.layout;
    if (parts.length === x.count * y.count) return parts;
    const [columns, rows] = this.owners;
    const colours = new Uint32Array(x.count * y.count);
    for (let row = 0, part = 0; row < rows.length; row++) {
      const start = rows[row] * x.count;
      for (let column = 0; column < columns.length; column++, part++) {
        const cell = start + columns[column];
        colours[cell] =
          colours[cell] === 0 || colours[cell] === parts[part] ? parts[part] : DOUBTFUL;
      }
    }
    return colours;
  }
}
