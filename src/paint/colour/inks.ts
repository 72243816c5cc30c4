import type { Rgba } from '../../model/colour.js';
import { difference, isLight, mix } from './blend.js';

const MAX_PALETTE = 256;
const TEXT_STRENGTH = 0.88;

/** The colour of text on a background. Nothing is known of what lies behind a clear one. */
export function textColour(background: Rgba, alive: Rgba): Rgba {
  if (background[3] < 128) return alive;
  const level = isLight(background) ? 0 : 255;
  return mix(background, [level, level, level, 255], TEXT_STRENGTH);
}

/**
 * Adds a colour to a palette and gives its index. A full palette lends its nearest entry other than
 * the background, so the cells' own colours, which are added first, always stay exact.
 */
export function addColour(palette: Rgba[], colour: Rgba): number {
  if (palette.length < MAX_PALETTE) return palette.push(colour) - 1;
  const differences = palette.map((entry, index) => (index ? difference(entry, colour) : Infinity));
  return differences.indexOf(Math.min(...differences));
}
