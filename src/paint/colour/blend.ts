import { rgb } from 'd3-color';
import { luma, mix, toByte, type Palette, type Rgba } from '../../model/colour.js';
import { InputError } from '../../model/errors.js';

/** A colour for each position from 0 to 1. */
export type Gradient = (position: number) => Rgba;

export function parseColour(css: string): Rgba {
  const { r, g, b, opacity } = rgb(css);
  if (opacity <= 0) return [0, 0, 0, 0];
  if (Number.isNaN(r)) {
    const lacksHash = !Number.isNaN(rgb(`#${css}`).r);
    throw new InputError(`${JSON.stringify(css)} is not a CSS colour`, {
      hint: lacksHash
        ? `Did you mean #${css}?`
        : 'Write a name such as navy, or #1e90ff, rgb(30,144,255) or transparent.',
    });
  }
  return [toByte(r), toByte(g), toByte(b), toByte(255 * opacity)];
}

/** Runs straight through evenly spaced stops. */
export function gradient(stops: readonly Rgba[]): Gradient {
  return (position) => {
    const along = position * (stops.length - 1);
    return mix(stops[Math.floor(along)], stops[Math.ceil(along)], along % 1);
  };
}

export function partOf(whole: Gradient, from: number, to: number): Gradient {
  return (position) => whole(from + (to - from) * position);
}

/** Evenly spaced colours that take in both ends. A single one is the high end. */
export function spread(colours: Gradient, count: number): Rgba[] {
  return Array.from({ length: count }, (_, index) => colours(count > 1 ? index / (count - 1) : 1));
}

/** By NTSC's weights. Others would change the ink on some backgrounds, and so stored baselines. */
export function isLight(colour: Rgba): boolean {
  return luma(colour, [0.3, 0.59, 0.11]) > 140;
}

export function difference(a: Rgba, b: Rgba): number {
  return a.reduce((sum, channel, index) => sum + (channel - b[index]) ** 2, 0);
}

/** The first of them, where several are as near. */
export function nearestEntry(palette: Palette, colour: Rgba): number {
  const differences = palette.map((entry) => difference(entry, colour));
  return differences.indexOf(Math.min(...differences));
}
