/** Registers 0 and 1 are all dead and all live. The nine cells follow, from the north-west. */
const FIRST_CELL = 2;
const FIRST_NODE = 11;
const CELLS = [0, 1, 2, 3, 4, 5, 6, 7, 8];

/** The reduced binary decision diagram that has nodes for the cells of `order`, in that order. */
function diagramInOrder(lives: Uint8Array, order: readonly number[]): number[] {
  const nodes: number[] = [];
  // For each state of the cells not yet tested, the register that holds the answer.
  const answers = lives.slice();
  let untested = 511;
  for (const cell of order) {
    const bit = 256 >> cell;
    const registers = new Map([[1 << 8, FIRST_CELL + cell]]);
    untested ^= bit;
    let index = untested;
    do {
      const ifLive = answers[index | bit];
      const ifDead = answers[index];
      const key = (ifLive << 8) | ifDead;
      if (ifLive !== ifDead && !registers.has(key)) {
        registers.set(key, FIRST_NODE + nodes.length / 3);
        nodes.push(FIRST_CELL + cell, ifLive, ifDead);
      }
      answers[index] = registers.get(key) ?? ifDead;
      index = (index - 1) & untested;
    } while (index !== untested);
  }
  const [root] = answers;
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
