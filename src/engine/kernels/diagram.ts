/** Registers 0 and 1 are all dead and all live. The nine cells follow, from the north-west. */
const FIRST_CELL = 2;
const FIRST_NODE = 11;
const CELLS = [0, 1, 2, 3, 4, 5, 6, 7, 8];

/** The reduced binary decision diagram that decides on the cells of `order` from last to first. */
function diagramInOrder(lives: Uint8Array, order: readonly number[]): number[] {
  const nodes: number[] = [];
  const registers = new Map<number, number>();
  const build = (depth: number, index: number): number => {
    if (depth < 0) return lives[index];
    const cell = order[depth];
    const ifLive = build(depth - 1, index | (256 >> cell));
    const ifDead = build(depth - 1, index);
    if (ifLive === ifDead) return ifLive;
    if (ifLive === 1 && ifDead === 0) return FIRST_CELL + cell;
    const key = (cell << 16) | (ifLive << 8) | ifDead;
    if (!registers.has(key)) {
      registers.set(key, FIRST_NODE + registers.size);
      nodes.push(FIRST_CELL + cell, ifLive, ifDead);
    }
    return registers.get(key)!;
  };
  const root = build(8, 0);
  // The answer is read from the last node, so a constant or a lone cell needs one too.
  return root < FIRST_NODE ? [1, root, root] : nodes;
}

/**
 * A short list of nodes that works out a rule: for each, the register to test, then those to take
 * where it is live and where it is dead. No function of nine bits needs more than 141.
 */
export function decisionDiagram(lives: Uint8Array): number[] {
  let order = CELLS;
  let best = diagramInOrder(lives, order);
  for (const cell of CELLS) {
    const others = order.filter((other) => other !== cell);
    for (const place of CELLS) {
      const candidate = others.toSpliced(place, 0, cell);
      const diagram = diagramInOrder(lives, candidate);
      if (diagram.length < best.length) [order, best] = [candidate, diagram];
    }
  }
  return best;
}
