// Cuts text that has one row a line into blocks of rows, each under its titles.
import { InputError } from '../../model/errors.js';
import { isComment } from '../../patterns/formats/format.js';
import { formatCount, MAX_FRAME_LINES } from '../../patterns/limits.js';
import { checkFrameLength, CLEAR, type TextReader } from './text-reader.js';
import { isCounting, isFrameTitle } from './titles.js';

export interface Block {
  readonly titles: readonly string[];
  /** With the space around them. Empty lines and faulty rows stay. The last block may have none. */
  readonly rows: readonly string[];
  /** The number of the first row's line. */
  readonly line: number;
}

export interface Layout {
  isRow(text: string): boolean;
  /** Lines that part frames here, though elsewhere they are rows. */
  isDivider(text: string): boolean;
  /** Whether this row starts another frame, though nothing parts it from those before. */
  startsFrame?(row: string, rows: readonly string[]): boolean;
  readonly isPartedByEmptyLines: boolean;
}

/** Of the titles above a block, only so many are kept. */
const MAX_TITLES = 20;

/** `above` are the lines that have been read already. */
export async function* blocksOf(
  reader: TextReader,
  above: readonly string[],
  layout: Layout,
): AsyncGenerator<Block> {
  let [titles, rows]: string[][] = [[], []];
  let [line, firstLine, characters] = [0, 0, 0];
  for (;;) {
    const whole = above[line++] ?? reader.readyLine() ?? (await reader.nextLine());
    if (whole === undefined) break;
    for (const part of whole.includes(CLEAR) ? whole.split(/(\f)/).filter(Boolean) : [whole]) {
      const text = part === CLEAR ? part : part.trim();
      const role = roleOf(text, layout);
      if (role === 'comment') continue;
      if (rows.length > 0 && (role === 'parting' || layout.startsFrame?.(part, rows))) {
        yield { titles, rows, line: firstLine };
        [titles, rows, characters] = [[], [], 0];
      }
      if (role === 'row') {
        if (rows.push(part) === 1) firstLine = line;
        checkFrameLength((characters += part.length));
        if (rows.length <= MAX_FRAME_LINES) continue;
        throw new InputError(`a frame may have at most ${formatCount(MAX_FRAME_LINES)} lines`);
      }
      if (text && titles.push(text) > MAX_TITLES) titles.shift();
    }
  }
  yield { titles, rows, line: firstLine };
}

export function roleOf(text: string, layout: Layout): 'row' | 'parting' | 'comment' {
  if (text === '') return layout.isPartedByEmptyLines ? 'parting' : 'row';
  if (text === CLEAR || layout.isDivider(text)) return 'parting';
  if (layout.isRow(text)) return 'row';
  if (isComment(text)) return isCounting(text) ? 'parting' : 'comment';
  return isFrameTitle(text) ? 'parting' : 'row';
}

export function isBlank({ rows }: Block): boolean {
  return !rows.some((row) => /\S/.test(row));
}

/** Reads on into `ahead` until there is enough, or no more. */
export async function lookAhead(
  blocks: AsyncIterator<Block, unknown>,
  ahead: Block[],
  isEnough: () => boolean,
): Promise<void> {
  while (!isEnough()) {
    const step = await blocks.next();
    if (step.done) return;
    ahead.push(step.value);
  }
}

export async function* chained(ahead: Block[], rest: AsyncIterable<Block>): AsyncGenerator<Block> {
  yield* ahead.splice(0);
  yield* rest;
}
