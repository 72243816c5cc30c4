import type { Rect } from './rect.js';

/** How the edges of a bounded grid are joined. The five kinds are Golly's P, T, K, C and S. */
export type Topology =
  | { readonly kind: 'plane' }
  /** `shiftX` slides the top and bottom edges (`:T10+3,10`), `shiftY` the left and right ones. */
  | { readonly kind: 'torus'; readonly shiftX: number; readonly shiftY: number }
  /** `:K10*,20` twists the top and bottom edges. `shift` slides the twisted pair. */
  | { readonly kind: 'klein'; readonly twisted: 'topBottom' | 'leftRight'; readonly shift: number }
  | { readonly kind: 'cross' }
  | { readonly kind: 'sphere' };

export interface Grid extends Rect {
  readonly topology: Topology;
}
