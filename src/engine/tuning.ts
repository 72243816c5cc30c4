// Constants that change speed, never a result. WebAssembly's are in assembly/tuning.ts.

/** What one call of `stepToward` aims at, going by the estimates below. */
export const SLICE_NANOSECONDS = 8e6;
/** Rough costs of stepping one cell. */
export const CELL_NANOSECONDS = {
  bits: 0.05,
  generations: 0.5,
  history: 1,
  table: 3,
  range: 2,
  custom: 50,
};
export const RANGE_RECTANGLE_NANOSECONDS = 0.3;
/** Tiles of a range rule are at least this wide, and at least twice the radius. */
export const LEAST_RANGE_TILE = 64;

/** Generations before a grid first copies itself to look for a cycle. */
export const FIRST_CHECKPOINT = 256;

/** A grid runs on the plane only if a generation of it, stored whole, would take this long. */
export const LEAST_INLAND_NANOSECONDS = 20_000;
/** And only while its cells are this many generations from an edge. At least 2. */
export const LEAST_INLAND_STRIDE = 8;
/** The plane then gets half the budget, and the rest must hold this many dense copies. */
export const INLAND_GRID_COPIES = 8;

/** Results that HashLife works out in one call of `stepToward`. */
export const RESULTS_PER_SLICE = 40_000;
/** Each later leap may be as long as all before it. */
export const FIRST_LEAP = 32;

/**
 * What auto may lose by trying HashLife: shares of the time spent, and of what tiles would still
 * need. The pace behind that forecast is trusted in full only after some generations.
 */
export const RISKS = {
  sparse: { spent: 0.12, forecast: 0.25, trustedGenerations: 1000 },
  crowded: { spent: 0.08, forecast: 0.03, trustedGenerations: 8000 },
};
/** HashLife can save up this share of the time so far, against a slow stretch. */
export const CREDIT_SHARE = 0.12;
/** The share of the tiles' cells that live, above which a pattern is taken for a soup. */
export const CROWDED_DENSITY = 0.1;
/** A pace that is not yet trusted is taken to fall with the generation, by up to this factor. */
export const MOST_TILE_SPEEDUP = 8;
/** The cap on the present pace over the mean one, which says that a pattern is growing. */
export const MOST_TREND = 3;
export const LEAST_TRIAL_MILLISECONDS = 8;
/** A pace is the mean over about this long. */
export const PACE_WINDOW_MILLISECONDS = 5;
/** One pace must beat another by this factor to count as better. */
export const PACE_MARGIN = 1.3;
/** What a change of engine and back costs, for each 32x32 block to be converted. */
export const SWITCH_MILLISECONDS_PER_BLOCK = 0.015;
/** The share of blocks that tiles are taken to step, until they have been timed. */
export const ASSUMED_ACTIVITY = 0.5;
/** An idle HashLife store is kept for the next trial up to this share of the memory limit. */
export const IDLE_STORE_SHARE = 0.25;
/** The share of the memory limit that auto allows for holding both engines while it changes. */
export const HANDOVER_SHARE = 0.125;
/** Room for a new HashLife store, however small the limit. */
export const LEAST_HANDOVER_BYTES = 2 ** 20;
/** A trial of HashLife leaves room for this many times the tiles that it replaced. */
export const TILE_HEADROOM = 2;
