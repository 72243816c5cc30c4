// Constants that change speed and memory, never a result. JavaScript's are in ../tuning.ts.

/** A table rule's cache has 2^this entries, and starts again when half are used. */
export const ANSWER_CACHE_BITS = 18;
/** Empty tiles are freed when the tiles have doubled, and grown by this many. */
export const SWEEP_SLACK: u32 = 64;
/** Tiles double, but by at most one part in this many of the budget, which others need too. */
export const TILE_GROWTH_STEPS: u32 = 16;
export const FIRST_NODE_CAPACITY: u32 = 1 << 14;
/** HashLife's hash table has this many entries for each node that it could hold. */
export const ENTRIES_PER_NODE: u32 = 2;
/** HashLife works out at most this many nodes together, and one more for so many in its store. */
export const MOST_BATCH: u32 = 64;
export const NODES_PER_BATCH_PLACE: u32 = 1 << 15;
/** A collection that leaves more of the store in use is repeated, forgetting results. */
export const CROWDED_SHARE: f64 = 0.7;
/** If more than this share is still in use, the run cannot fit. */
export const FULL_SHARE: f64 = 0.95;
/** Indexing this many slots takes about as long as working out one result. A multiple of 16. */
export const SLOTS_PER_RESULT: u32 = 16;

/** Finding a tile by its place costs about as much as passing over this many. */
export const LOOK_UP_COST: f64 = 2;
