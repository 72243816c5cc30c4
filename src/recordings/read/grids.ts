// Frames with one symbol a cell. All share one legend, so a frame of one symbol is no riddle.
import { InputError } from '../../model/errors.js';
import type { CellMatrix } from '../../model/recording.js';
import type { Size } from '../../model/rect.js';
import type { ReadOptions } from '../../patterns/choose.js';
import { RULE_OFF } from '../../patterns/formats/block.js';
import { isComment } from '../../patterns/formats/format.js';
import { Legend, symbolsIn } from '../../patterns/formats/legend.js';
import { strayCell } from '../../patterns/formats/life-1.js';
import { blocksOf, chained, isBlank, lookAhead, type Block } from './blocks.js';
import { readExcerpt } from './excerpt.js';
import { cutShort, emptyFrame, otherSize, type Frames } from './states.js';
import { CLEAR, type TextReader } from './text-reader.js';
import { announcesFrame, hasBareCounter, isCounting, shareCounter } from './titles.js';

/** Where rows end at their last live cell, so much text is measured for the size of the grid. */
const MEASURED_CHARACTERS = 16 * 2 ** 20;

/** Undefined for one grid. Its empty lines are dead rows, unless a recording was asked for. */
export async function gridFrames(
  reader: TextReader,
  above: readonly string[],
  firstRow: string,
  label: string,
  options: ReadOptions,
): Promise<Frames | undefined> {
  const isAsked = options.readAs === 'recording';
  const legend = new Legend(options);
  const blocks = blocksOf(reader, above, {
    // Among rows of #, a line such as `#?.` is a faulty row and no comment.
    isRow: (text) => legend.isRow(text) || /^#[^\s\p{L}\d]+$/u.test(text),
    isDivider: (text) =>
      (/^\d+$/.test(text) && !legend.isRow(text)) ||
      (RULE_OFF.test(text) && !firstRow.includes(text[0]) && /[^\s#*@oxOX█]/.test(firstRow)),
    isPartedByEmptyLines: isAsked && !above.some((text) => /[\d\f]/.test(text)),
  });
  const ahead: Block[] = [];
  try {
    await lookAhead(blocks, ahead, () => ahead.filter((block) => !isBlank(block)).length === 2);
  } catch (error) {
    if (isAsked || hasBareCounter(above) || !(error instanceof InputError)) throw error;
    return undefined;
  }
  const { titles } = ahead.find((block) => !isBlank(block)) ?? ahead[0];
  const [first, second] = ahead.filter((block) => isFrame(block, titles));
  if (!isAsked && !(second && areFrames(first, second))) return undefined;
  return framesOfGrids(ahead, blocks, label, options);
}

/** Empty lines alone are a frame in which nothing lives, if they have a frame's title. */
function isFrame(block: Block, frameTitles: readonly string[]): boolean {
  if (!isBlank(block)) return true;
  return block.rows.length > 1 && shareCounter(frameTitles, block.titles.slice(-1));
}

function areFrames(first: Block, second: Block): boolean {
  if (shareCounter(first.titles, second.titles) || second.titles.includes(CLEAR)) return true;
  const [rows, others] = [first, second].map((block) => trimmed(block.rows));
  return (
    second.titles.some((title) => !isComment(title) || (isCounting(title) && !first.titles[0])) &&
    rows.length > 1 &&
    rows.length === others.length &&
    isRectangle([...rows, ...others])
  );
}

/** `ahead` holds the first blocks, up to one that is not blank. */
export async function* framesOfGrids(
  ahead: Block[],
  rest: AsyncGenerator<Block>,
  label: string,
  options: ReadOptions,
): AsyncGenerator<CellMatrix> {
  const sample = ahead.find((block) => !isBlank(block)) ?? ahead[0];
  const symbols = new Symbols(options, label);
  symbols.learn(sample);
  const { hasDead } = symbols;
  // Spaces part the cells where a symbol is dead, and are the dead cells where none is.
  const cellsOf = ({ rows }: Block): readonly string[] =>
    hasDead
      ? trimmed(rows.map((row) => row.replace(/[\uFE0F\s,;]+/g, '')))
      : rows.map((row) => row.replaceAll('\uFE0F', ''));
  const isStripped = !ahead
    .filter((block) => isFrame(block, sample.titles))
    .slice(0, 1)
    .map((block) => trimmed(cellsOf(block)))
    .every((rows) => isRectangle(rows) && (hasDead || rows.some((row) => row.endsWith(' '))));

  let size: Size | undefined;
  if (isStripped) {
    let [counted, characters] = [0, 0];
    await lookAhead(rest, ahead, () => {
      for (; counted < ahead.length; counted++) characters += ahead[counted].rows.join('\n').length;
      return characters > MEASURED_CHARACTERS;
    });
    size = sizeOfStripped(ahead.filter((block) => isFrame(block, sample.titles)).map(cellsOf));
  }

  let isAnnounced = false;
  for await (const block of chained(ahead, rest)) {
    isAnnounced = !isFrame(block, sample.titles) && announcesFrame(block.titles, sample.titles);
    if (!isFrame(block, sample.titles)) continue;
    const live = symbols.learn(block);
    const rows = size ? cellsOf(block) : trimmed(cellsOf(block));
    const found = { width: widthOf(rows), height: rows.length };
    if (!size && !isRectangle(rows)) throw new InputError('its rows are not all of one length');
    const hasRoom = size && found.width <= size.width && !rows.slice(size.height).some(Boolean);
    if (size && (!hasRoom || found.height < size.height)) throw otherSize(found, size);
    yield frameOfRows(rows, size ?? found, live);
  }
  if (isAnnounced) throw cutShort();
}

/** The symbols seen so far. Each new one must fit the same legend. */
class Symbols {
  hasDead = false;
  private seen: string[] = [];
  private live: Uint8Array = new Uint8Array(0);
  private readonly legend: Legend;

  constructor(
    options: ReadOptions,
    private readonly label: string,
  ) {
    this.legend = new Legend(options);
  }

  /** Gives the state of each code point. */
  learn({ rows, line }: Block): Uint8Array {
    const { legend } = this;
    const symbols = symbolsIn(rows, this.seen);
    if (symbols.length === this.seen.length) return this.live;
    readExcerpt({ text: rows.join('\n'), line }, this.label, (source, lines) => {
      const faulty = lines.find(({ text }) => legend.strayIn(text) >= 0);
      if (faulty) throw strayCell(source, faulty, legend.strayIn(faulty.text));
    });
    const alive = legend.liveAmong(symbols);
    this.hasDead = symbols.some((symbol) => !alive.includes(symbol));
    this.seen = symbols;
    return (this.live = legend.statesByCode(symbols));
  }
}

/** Without the empty lines above and below. */
function trimmed(rows: readonly string[]): readonly string[] {
  return rows.slice(Math.max(0, rows.findIndex(Boolean)), rows.findLastIndex(Boolean) + 1);
}

function lengthOf(row: string): number {
  return /[\uD800-\uDBFF]/.test(row) ? [...row].length : row.length;
}

function widthOf(rows: readonly string[]): number {
  return rows.reduce((most, row) => Math.max(most, lengthOf(row)), 0);
}

function isRectangle(rows: readonly string[]): boolean {
  const width = widthOf(rows);
  return width > 0 && rows.every((row) => lengthOf(row) === width);
}

/** The last frame may lack the empty line that parts the others. */
function sizeOfStripped(frames: readonly (readonly string[])[]): Size {
  const { length } = frames[0];
  const isParted =
    frames.at(-1)!.length === length - 1 && frames.every((rows) => !rows[length - 1]);
  return {
    width: frames.reduce((most, rows) => Math.max(most, widthOf(rows)), 0),
    height: length - Number(isParted),
  };
}

function frameOfRows(rows: readonly string[], size: Size, live: Uint8Array): CellMatrix {
  const frame = emptyFrame(size);
  const { states } = frame;
  for (let y = 0; y < size.height; y++) {
    const row = rows[y];
    for (let at = 0, to = y * size.width; at < row.length; at++, to++) {
      let code = row.charCodeAt(at);
      if (code >= 0xd800 && code < 0xdc00) code = row.codePointAt(at++)!;
      states[to] = code < live.length ? live[code] : 0;
    }
  }
  return frame;
}
