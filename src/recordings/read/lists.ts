// Frames as nested lists: JSON, JSON lines, and what NumPy, Python and Node print. They are cut at
// their brackets and not at line ends, since one line may hold the whole run.
import { InputError } from '../../model/errors.js';
import { quoted } from '../../model/printable.js';
import type { CellMatrix } from '../../model/recording.js';
import { readLists } from '../../patterns/formats/bracketed-matrix.js';
import { leftOut } from '../../patterns/formats/text-matrix.js';
import type { Matrix } from '../../patterns/from-matrix.js';
import { mayBePoints, readExcerpt } from './excerpt.js';
import { cutShort, frameOf, type Frames } from './states.js';
import type { TextReader } from './text-reader.js';
import { announcesFrame } from './titles.js';

const TYPED_ARRAY = /\w+Array\(\d+\)/g;
const FRAME_START = /\[\s*(\w+Array\(\d+\)\s*)?\[\s*[-+.\dtfn]/i;
const FRAME_END = /\][\s,]*(\.\.\. \d+ more items?\s*)?\]/;
/** The end of what comes before the first frame, if one list holds them all. */
const OUTER_LIST = /\[\s*([\w.]+\()?$/;
const BETWEEN_ITEMS = /^(,\s*(dtype|shape)=[^)]*)?\)?[\s,]*([\w.]+\()?$/;
const KEY = /"([^"]*)"\s*:\s*$/;
const NODE_LEFT_OUT = /\.\.\. \d+ more item|\[(\w*Array)\]/;

/** Whether this line starts nested lists, or JSON that may hold some. */
export function opensLists(text: string): boolean {
  return /\[\s*($|\[|\{|\w+Array\(|(np\.)?array\()|^\{\s*("|$)/.test(text);
}

/** Undefined for one matrix. `titles` are the lines that were read above the lists. */
export async function listFrames(
  reader: TextReader,
  titles: readonly string[],
  label: string,
  isAsked: boolean,
): Promise<Frames | undefined> {
  const { before: head, match } = await reader.upTo(FRAME_START);
  checkNothingLeftOut(head);
  if (!match) return undefined;
  const opening = head.slice(-200);
  const nextMatrix = (): Promise<Matrix> => readMatrix(reader, label);
  if (OUTER_LIST.test(opening)) {
    if (!/\[\s*\[\s*$/.test(opening)) return itemsOfList(reader, nextMatrix);
    throw new InputError('a recording must have three dimensions: frame, row, column');
  }

  const key = KEY.exec(opening)?.[1];
  const first = await nextMatrix().catch((error: unknown) => {
    if (isAsked || !(error instanceof InputError)) throw error;
  });
  if (!first) return undefined;
  let gap = await reader.upTo(FRAME_START);
  const isSeries = gap.match ? KEY.exec(gap.before)?.[1] === key : /^\s*[[{]/m.test(gap.before);
  if (!isAsked && (!isSeries || mayBePoints(first))) return undefined;

  return (async function* series(): AsyncGenerator<CellMatrix> {
    checkNoFrameIn(head, key);
    yield frameOf(first);
    let depth = depthOf(head);
    for (; gap.match; gap = await reader.upTo(FRAME_START)) {
      depth += depthOf(gap.before);
      const stray = /^\s*\[[-\d.]*[\s,[].*/m.exec(gap.before)?.[0];
      if (stray) throw notAFrame(stray);
      checkNoFrameIn(gap.before, key);
      if (KEY.exec(gap.before)?.[1] !== key) throw new InputError('it is under another JSON key');
      yield frameOf(await nextMatrix());
    }
    const isAnnounced = announcesFrame(linesOf(gap.before), [...titles, ...linesOf(head)]);
    if (depth + depthOf(gap.before) > 0 || isAnnounced) throw cutShort();
    if (/^\s*\[\s*[[\]]/m.test(gap.before)) throw notAFrame(gap.before);
    checkNoFrameIn(gap.before, key);
  })();
}

async function* itemsOfList(
  reader: TextReader,
  nextMatrix: () => Promise<Matrix>,
): AsyncGenerator<CellMatrix> {
  for (;;) {
    yield frameOf(await nextMatrix());
    const { before, match } = await reader.upTo(FRAME_START);
    checkNothingLeftOut(before);
    const end = before.indexOf(']');
    const between = end < 0 ? before : before.slice(0, end);
    if (end < 0 && !match) throw cutShort();
    if (!BETWEEN_ITEMS.test(between)) throw notAFrame(between);
    if (end < 0) continue;
    if (match) throw new InputError('it comes after the end of the list of frames');
    return;
  }
}

async function readMatrix(reader: TextReader, label: string): Promise<Matrix> {
  const { line } = reader;
  const { before, match } = await reader.upTo(FRAME_END);
  if (!match) throw cutShort();
  let text = before + reader.take(match.length);
  if (text.includes('...')) checkNothingLeftOut(text);
  if (text.includes('Array')) text = text.replace(TYPED_ARRAY, (name) => ' '.repeat(name.length));
  return readExcerpt({ text, line }, label, readLists);
}

function checkNothingLeftOut(text: string): void {
  if (NODE_LEFT_OUT.test(text)) {
    throw new InputError('console.log left cells out of this print', {
      hint: 'Print JSON.stringify(grid), with Array.from(row) for a typed array.',
    });
  }
  if (/^\s*\.\.\.,?$/m.test(text)) throw leftOut();
}

/** The search passes over a frame whose first value is no number. Its key gives it away. */
function checkNoFrameIn(passed: string, key?: string): void {
  for (const { index } of passed.matchAll(/\[(?=\s*\[)/g)) {
    if (KEY.exec(passed.slice(Math.max(0, index - 200), index))?.[1] !== key) continue;
    throw new InputError(`${quoted(passed.slice(index))} does not start with a number`);
  }
}

function notAFrame(text: string): InputError {
  return new InputError(`${quoted(text.replace(/^[\s,]+/, ''))} is not a list of rows`);
}

function depthOf(text: string): number {
  return text.split(/[[{]/).length - text.split(/[\]}]/).length;
}

function linesOf(text: string): string[] {
  return text.split(/\s*[\n\f]\s*/).filter(Boolean);
}
