// How the pictures of two sides become boards: where the cells lie, and how one is read.
import { InputError } from '../../model/errors.js';
import { breathe, type Task } from '../../model/task.js';
import type { Camera, Facts, Footage, Legend, Print } from '../footage.js';
import { sameSize, type Colour, type Picture } from '../picture.js';
import { CENTRE_READER, readBoard, type Board, type CellReader } from './board.js';
import { EdgeTally, latticeCamera } from './lattice.js';
import { cannotJudge, coloursAmong, MEAN_READER, SMALLEST_CELL, snappingReader } from './lossy.js';
import type { Change } from './result.js';

/** A frame as far as it can be understood. */
export interface Reading {
  readonly picture: Picture;
  readonly camera: Camera;
  readonly board: Board;
  readonly facts?: Facts;
  readonly legend?: Legend;
}

export interface Interpreter {
  /** Whether pixels can be trusted, and not only cells. */
  readonly exact: boolean;
  /** False where no cells could be found, and each pixel stands for one. */
  readonly knowsCells: boolean;
  readonly inferredCellSize?: number;
  read(prints: Change<Print>): Promise<Change<Reading>>;
}

/** Enough to show the cells of a lossless side, without decoding all of it twice. */
const SURVEYED_FRAMES = 16;
const CELL_SIZE_HINT = 'Give the pixels per cell with --cell-size, or compare with a baseline.';

type Readers = Change<CellReader>;

function reading(sides: Change<Footage>, readers: Readers, fallback?: Camera): Interpreter['read'] {
  return async (prints) => {
    const read = async (side: keyof Readers, other: keyof Readers): Promise<Reading> => {
      const picture = await prints[side].picture();
      const { facts, camera = prints[other].camera ?? fallback } = prints[side];
      if (!camera) throw new Error('a frame has no camera');
      if (readers[side].narrowest > 1) requireLargeCells(camera.scale);
      const board = readBoard(picture, camera, readers[side]);
      return { picture, camera, board, facts, legend: sides[side].legend };
    };
    return { expected: await read('expected', 'actual'), actual: await read('actual', 'expected') };
  };
}

/** `pair` is the first that differs. Until there is one, a lossless comparison needs no cells. */
export async function exactInterpreter(
  sides: Change<Footage>,
  pair: Change<Print>,
  { cellSize, needsCells }: { cellSize?: number; needsCells: boolean },
  task: Task,
): Promise<Interpreter> {
  const readers = { expected: CENTRE_READER, actual: CENTRE_READER };
  if (pair.expected.camera ?? pair.actual.camera) {
    return { exact: true, knowsCells: true, read: reading(sides, readers) };
  }
  const picture = await pair.expected.picture();
  const tally = await tallyEdges(sides.expected, SURVEYED_FRAMES, task);
  tally.add(picture);
  // A stray pixel on the actual side must not hide cells that the expected side shows.
  const expectedSize = tally.cellSize();
  const expectedCamera = tally.camera(expectedSize || 1);
  tally.add(await pair.actual.picture());
  const size = cellSize ?? (tally.cellSize() > 1 ? tally.cellSize() : expectedSize);
  const knowsCells = size > 1 || cellSize !== undefined;
  if (needsCells && !knowsCells) {
    throw new InputError('--max-diff-cells: the pictures do not show how large a cell is', {
      hint: CELL_SIZE_HINT,
    });
  }
  const lattice = size === expectedSize ? expectedCamera : tally.camera(size || 1);
  const camera = knowsCells ? lattice : latticeCamera(picture, 1);
  const inferredCellSize = knowsCells && cellSize === undefined ? size : undefined;
  return { exact: true, knowsCells, inferredCellSize, read: reading(sides, readers, camera) };
}

/** Refuses whatever could let a wrong cell pass as noise. */
export async function lossyInterpreter(
  sides: Change<Footage>,
  cellSize: number | undefined,
  task: Task,
): Promise<Interpreter> {
  const guide = sides.actual.lossy ? sides.expected : sides.actual;
  const camera = guide.legend ? undefined : await findCamera(guide, cellSize, task);
  const inferredCellSize = cellSize === undefined ? camera?.scale : undefined;
  const palette = camera
    ? await findColours(guide, camera, task)
    : [...(guide.legend?.keys() ?? [])];
  const noisy = snappingReader(palette, (inferredCellSize ?? 0) >= 2 * SMALLEST_CELL);
  const clean = { ...CENTRE_READER, narrowest: SMALLEST_CELL };
  const readers = {
    expected: sides.expected.lossy ? noisy : clean,
    actual: sides.actual.lossy ? noisy : clean,
  };
  return {
    exact: false,
    knowsCells: true,
    inferredCellSize,
    read: reading(sides, readers, camera),
  };
}

function requireLargeCells(size: number): void {
  if (size >= SMALLEST_CELL) return;
  throw cannotJudge(
    `cells are under ${SMALLEST_CELL} pixels wide`,
    'Render larger cells, or compare PNG frames, a GIF or an APNG.',
  );
}

async function findCamera(
  guide: Footage,
  cellSize: number | undefined,
  task: Task,
): Promise<Camera> {
  if (cellSize !== undefined) requireLargeCells(cellSize);
  if (guide.lossy) {
    if (cellSize === undefined) throw cannotJudge('the cell size is unknown', CELL_SIZE_HINT);
    for await (const picture of picturesOf(guide, task)) return latticeCamera(picture, cellSize);
    throw noFrames(guide);
  }
  const tally = await tallyEdges(guide, Infinity, task);
  const found = tally.cellSize();
  if (cellSize === undefined && found < SMALLEST_CELL * (tally.showsOneShape() ? 2 : 1)) {
    const reason = `${guide.name} shows no cells of ${SMALLEST_CELL} pixels or more`;
    throw cannotJudge(reason, CELL_SIZE_HINT);
  }
  if (cellSize !== undefined && found % cellSize !== 0) {
    const reason = `${guide.name} is not made of cells of ${cellSize} pixels`;
    throw cannotJudge(reason, 'Correct --cell-size. Pictures with text need a baseline.');
  }
  return tally.camera(cellSize ?? found);
}

async function findColours(guide: Footage, camera: Camera, task: Task): Promise<Colour[]> {
  const reader = guide.lossy ? MEAN_READER : { ...CENTRE_READER, narrowest: SMALLEST_CELL };
  const counts = new Map<Colour, number>();
  for await (const picture of picturesOf(guide, task)) {
    if (!sameSize(picture, camera.viewport)) continue;
    const { colours } = readBoard(picture, camera, reader);
    for (const colour of colours) counts.set(colour, (counts.get(colour) ?? 0) + 1);
  }
  const colours = guide.lossy ? coloursAmong(counts) : [...counts.keys()];
  if (colours.length > (guide.lossy ? 1 : 0)) return colours;
  throw cannotJudge(`no two colours can be told apart in ${guide.name}`, CELL_SIZE_HINT);
}

async function tallyEdges(footage: Footage, limit: number, task: Task): Promise<EdgeTally> {
  let tally: EdgeTally | undefined;
  for await (const picture of picturesOf(footage, task)) {
    (tally ??= new EdgeTally(picture)).add(picture);
    if (--limit === 0) break;
  }
  if (!tally) throw noFrames(footage);
  return tally;
}

async function* picturesOf(footage: Footage, task: Task): AsyncGenerator<Picture> {
  for await (const print of footage.prints()) {
    await breathe(task);
    yield print.picture();
  }
}

export function noFrames({ name }: Footage): InputError {
  return new InputError(`${name} has no frames`);
}
