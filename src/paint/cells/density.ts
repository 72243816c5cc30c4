export const SHADE_COUNT = 12;

/**
 * Palette entries for blocks' live counts. An empty block is entry 0. The others go by the square
 * root of their density, which spends the shades on the low densities that patterns mostly have.
 */
export function shaded(counts: ArrayLike<number>, level: number, shades: Uint8Array): Uint8Array {
  const indices = new Uint8Array(counts.length);
  const gain = (shades.length - 1) / 2 ** level;
  for (let at = 0; at < indices.length; at++) {
    if (counts[at] > 0) indices[at] = shades[(Math.sqrt(counts[at]) * gain + 0.5) | 0];
  }
  return indices;
}
