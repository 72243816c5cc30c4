// WebAssembly has no prefetch instruction. A loop that does nothing but load is the next best:
// the processor runs far ahead in it, so some twenty cache misses take the time of one.

/** Keeps the loads from being optimised away. */
const SINK = memory.data(4, 4);

/** Brings into the cache what a list of addresses points to. It reads on to a multiple of four. */
export function prefetch(addresses: usize, count: u32): void {
  let touched: u32 = 0;
  for (let at = addresses, end = at + 4 * count; at < end; at += 16) {
    touched |= load<u32>(load<u32>(at)) | load<u32>(load<u32>(at, 4));
    touched |= load<u32>(load<u32>(at, 8)) | load<u32>(load<u32>(at, 12));
  }
  store<u32>(SINK, touched);
}
