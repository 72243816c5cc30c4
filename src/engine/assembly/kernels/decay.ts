/** Generations' ageing: state 1 lives on or starts to die, and a dying cell counts up to 0. */
export function decayed(cells: v128, lives: v128, states: v128): v128 {
  const one = i8x16.splat(1);
  const older = i8x16.add(cells, i8x16.min_u(cells, one));
  const aged = v128.andnot(older, i8x16.eq(older, states));
  const mayLive = i8x16.le_u(cells, one);
  return v128.bitselect(one, aged, v128.and(lives, mayLive));
}
