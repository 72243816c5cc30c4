// Frames as rows of numbers, one row a line, perhaps each in brackets.
import { InputError } from '../../model/errors.js';
import type { CellMatrix } from '../../model/recording.js';
import { readLists } from '../../patterns/formats/bracketed-matrix.js';
import { delimitedMatrix, readSheet } from '../../patterns/formats/delimited-matrix.js';
import { inset } from '../../patterns/formats/numbering.js';
import type { Matrix } from '../../patterns/from-matrix.js';
import { PlacedError } from '../../patterns/source.js';
import { blocksOf, chained, lookAhead, type Block } from './blocks.js';
import { mayBePoints, readExcerpt } from './excerpt.js';
import { cutShort, frameOf, type Frames } from './states.js';
import { belowStrayGap, BLOCKS_WEIGHED } from './stray-gap.js';
import { tableLayout } from './table-layout.js';
import type { TextReader } from './text-reader.js';
import { announcesFrame, hasBareCounter, shareCounter } from './titles.js';

/** Undefined for one matrix, in which empty lines may be mere gaps. */
export async function tableFrames(
  reader: TextReader,
  above: readonly string[],
  firstRow: string,
  label: string,
  isAsked: boolean,
): Promise<Frames | undefined> {
  const ahead: Block[] = [];
  const isBracketed = firstRow.startsWith('[');
  const read = ({ rows, line }: Block): Matrix =>
    readExcerpt<Matrix>({ text: rows.join('\n'), line }, label, (source, lines) => {
      if (!isBracketed) return readSheet(source, lines);
      const lists = readLists(source, lines);
      if (lists.end < lines.length) throw source.error(lines[lists.end], 0, 'this is not a row');
      return lists;
    });

  let blocks: AsyncGenerator<Block>;
  let margins = { left: 0, top: 0 };
  let isSeries = false;
  try {
    const lines = [...above];
    blocks = blocksOf(reader, lines, await tableLayout(reader, lines, firstRow));
    await lookAhead(blocks, ahead, () => ahead.length === 2);
    const [first, second] = ahead;
    isSeries = Boolean(second?.rows.length) && areFrames(first, second);
    if (!isSeries) {
      await lookAhead(blocks, ahead, () => ahead.length === BLOCKS_WEIGHED);
      const below = belowStrayGap(ahead);
      const joined = { ...first, rows: [...first.rows, ...(second?.rows ?? [])] };
      if (below && (isAsked || !mayBePoints(read(joined)))) {
        isSeries = true;
        throw strayGap(below);
      }
      if (!isAsked) return undefined;
    }
    const table = read(first);
    if (!isAsked && mayBePoints(table)) return undefined;
    if (!isBracketed) margins = numberingOf(first, table, label);
  } catch (error) {
    if (isAsked || hasBareCounter(above) || !(error instanceof InputError)) throw error;
    // A row that is faulty here may still suit a reader of patterns.
    if (isSeries && !(error instanceof PlacedError)) throw error;
    return undefined;
  }

  const { titles } = ahead[0];
  return (async function* frames(): AsyncGenerator<CellMatrix> {
    for await (const block of chained(ahead, blocks)) {
      if (block.rows.length === 0) {
        if (announcesFrame(block.titles, titles)) throw cutShort();
      } else {
        const { left, top } = margins;
        yield frameOf(left + top > 0 ? inset(read(block), left, top) : read(block));
      }
    }
  })();
}

function areFrames(first: Block, second: Block): boolean {
  const { length } = first.rows;
  return shareCounter(first.titles, second.titles) || (length > 1 && length === second.rows.length);
}

function strayGap({ line }: Block): InputError {
  return new InputError(`the gap above line ${line} seems to lie inside a frame of a recording`, {
    hint: 'Delete that gap, or give --read-as matrix if all the rows are one matrix.',
  });
}

/** The row and column of numbers that pandas adds. The first frame settles them for all. */
function numberingOf(block: Block, table: Matrix, label: string): { left: number; top: number } {
  const text = [...block.titles.filter((title) => /^[,;]/.test(title)), ...block.rows].join('\n');
  const [claim] = readExcerpt({ text, line: block.line }, label, (source, lines) =>
    delimitedMatrix.claims(source, lines, {}),
  );
  const { width, height } = claim?.read().board ?? table;
  return { left: table.width - width, top: table.height - height };
}
