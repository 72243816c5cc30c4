/* eslint-disable no-loss-of-precision -- AssemblyScript reads 64-bit literals exactly. */

/** A cheap hash whose top bits are good for coordinates and short keys. */
export function quickHash(a: u64, b: u64): u64 {
  return a * 0x9e3779b97f4a7c15 + b * 0xc2b2ae3d27d4eb4f;
}

/** A hash in which every bit depends on every bit. */
export function hashOf(a: u64, b: u64): u64 {
  const mixed = (rotl(a * 0x9e3779b97f4a7c15, 29) + b) * 0xc2b2ae3d27d4eb4f;
  return (mixed ^ (mixed >> 32)) * 0xd6e8feb86659fd93;
}
