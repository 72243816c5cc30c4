import { type Rect, rectBetween } from '../../model/rect.js';

/** The least level whose blocks fill a pixel. */
export function levelFor(scale: number): number {
  return Math.max(0, Math.ceil(-Math.log2(scale)));
}

/** The whole blocks that a rectangle touches at this scale. */
export function aligned({ x, y, width, height }: Rect, scale: number): Rect {
  const block = 2 ** levelFor(scale);
  const down = (cell: number): number => Math.floor(cell / block) * block;
  const up = (cell: number): number => Math.ceil(cell / block) * block;
  return rectBetween(down(x), down(y), up(x + width), up(y + height));
}
