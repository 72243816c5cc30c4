// Where hexagons and triangles lie in a picture. A block of cells is taken to be a larger cell.
import { blocksOf, cellCentre } from '../../frame/projection.js';
import { type Lattice, outlineOf, toCells } from '../../model/lattice.js';
import { boundsOf, grown, intersection, rectBetween, roundedOut } from '../../model/rect.js';
import type { Point, Rect, Size } from '../../model/rect.js';
import type { Geometry } from '../geometry.js';

/** Half the side of a square that is clear of the edges, as a share of the nearest one's distance. */
const CORE_SHARE = 0.5;
/** No picture has more blocks than this to a pixel, along either axis. */
const DENSEST = 4;

export class Tiles {
  /** The blocks that may show, counted from the world's origin. */
  readonly blocks: Rect;
  private readonly picture: Rect;
  private readonly size: number;

  constructor(
    private readonly geometry: Geometry,
    private readonly lattice: Lattice,
    { width, height }: Size,
  ) {
    const { viewport, offset, scale, level } = geometry;
    const none = { x: 0, y: 0, width: 0, height: 0 };
    this.picture = intersection(viewport, { ...none, width, height }) ?? none;
    this.size = scale * 2 ** level;
    const corners = [0, this.picture.width].flatMap((x) =>
      [0, this.picture.height].map((y) =>
        toCells(lattice, { x: (x - offset.x) / this.size, y: (y - offset.y) / this.size }),
      ),
    );
    const all = blocksOf({ ...geometry, generation: 0 });
    const seen = intersection(roundedOut(boundsOf(corners)), { ...all, x: 0, y: 0 });
    const shown = seen && this.size * DENSEST >= 1 ? seen : none;
    this.blocks = { ...shown, x: all.x + shown.x, y: all.y + shown.y };
  }

  /** The pixels that a block is read from. Null where the picture's edge cuts them. */
  core(index: number): Rect | null {
    const corners = this.corners(index);
    const [x, y] = (['x', 'y'] as const).map(
      (axis) => corners.reduce((sum, corner) => sum + corner[axis], 0) / corners.length,
    );
    const [a, b] = corners;
    const inradius = Math.hypot((a.x + b.x) / 2 - x, (a.y + b.y) / 2 - y);
    const middle = { x: Math.floor(x), y: Math.floor(y), width: 1, height: 1 };
    const core = grown(middle, Math.max(0, Math.floor(CORE_SHARE * inradius - 0.5)));
    const shown = intersection(core, this.picture);
    return shown?.width === core.width && shown.height === core.height ? core : null;
  }

  /** The pixels within `spill` of a block, a row at a time. */
  rows(index: number, spill: number): Rect[] {
    const corners = this.corners(index);
    const box = roundedOut(grown(boundsOf(corners), spill));
    return Array.from({ length: box.height }, (_, row) => box.y + row).flatMap((y) => {
      const inside = between(corners, y + 0.5 - spill, y + 0.5 + spill);
      if (inside.length === 0) return [];
      const { x, width } = grown(boundsOf(inside), spill);
      const span = rectBetween(Math.round(x), y, Math.round(x + width), y + 1);
      return intersection(span, this.picture) ?? [];
    });
  }

  private corners(index: number): Point[] {
    const { geometry, lattice, blocks, size } = this;
    const view = { ...geometry, generation: 0 };
    const block = {
      x: blocks.x + (index % blocks.width),
      y: blocks.y + Math.floor(index / blocks.width),
    };
    const centre = cellCentre({ ...view, region: blocksOf(view), scale: size }, lattice, block);
    return outlineOf(lattice, block).map(({ x, y }) => ({
      x: geometry.viewport.x + centre.x + x * size,
      y: geometry.viewport.y + centre.y + y * size,
    }));
  }
}

/** The corners of the part of a convex polygon that lies between two heights. */
function between(corners: readonly Point[], top: number, bottom: number): Point[] {
  return corners.flatMap((from, at) => {
    const to = corners[(at + 1) % corners.length];
    const crossings = [top, bottom]
      .filter((y) => (y - from.y) * (y - to.y) < 0)
      .map((y) => ({ x: from.x + ((to.x - from.x) * (y - from.y)) / (to.y - from.y), y }));
    return from.y >= top && from.y <= bottom ? [from, ...crossings] : crossings;
  });
}
