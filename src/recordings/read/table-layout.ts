// What parts one frame of numbers from the next.
import { RULE_OFF } from '../../patterns/formats/block.js';
import { bracketedMatrix } from '../../patterns/formats/bracketed-matrix.js';
import { delimitedMatrix } from '../../patterns/formats/delimited-matrix.js';
import { SURE_LENGTH_AROUND_BITS } from '../../patterns/formats/numbering.js';
import { valueOf } from '../../patterns/formats/text-matrix.js';
import { MAX_FRAME_CHARACTERS, MAX_FRAME_LINES } from '../../patterns/limits.js';
import { roleOf, type Layout } from './blocks.js';
import { CLEAR, type TextReader } from './text-reader.js';

/** A generation's number on a line of its own, as opposed to a row of bits. */
export const BARE_NUMBER = /^(\d|(?![01]+$)\d+)$/;

export function isTableRow(text: string): boolean {
  if (/^\[\d+(\/\d+)?\]$/.test(text)) return false;
  return delimitedMatrix.isRow(text) || (text.startsWith('[') && bracketedMatrix.isRow(text));
}

/** The lines that it reads to find out are added to `above`. */
export async function tableLayout(
  reader: TextReader,
  above: string[],
  firstRow: string,
): Promise<Layout> {
  const isNumbered = /\D/.test(firstRow) && above.some((text) => BARE_NUMBER.test(text.trim()));
  const fields = firstRow.split(/[,;]/).map((field) => field.replaceAll('"', '').trim());
  const hasHeading = isHeading(firstRow);
  const blanksAreCells =
    !hasHeading && fields.includes('') && !fields.some((field) => valueOf(field) === 0);
  const layout: Layout = {
    isRow: (text) => isTableRow(text) || (blanksAreCells && /^[\s,;"]+$/.test(text)),
    isDivider: (text) => RULE_OFF.test(text) || (isNumbered && /^\d+$/.test(text)),
    isPartedByEmptyLines: true,
  };
  if (hasHeading) {
    return { ...layout, startsFrame: (row, [top, next = top]) => row === top && next !== top };
  }
  const comment = await repeatedComment(reader, above, layout);
  return { ...layout, isDivider: (text) => text === comment || layout.isDivider(text) };
}

/** The numbers of the columns, which pandas writes again above each frame that it appends. */
function isHeading(row: string): boolean {
  const hasCorner = /^("")?[,;]/.test(row);
  const numbers = row.split(/[\s,;"]+/, 100).filter(Boolean);
  return (
    numbers.length >= (hasCorner ? 3 : SURE_LENGTH_AROUND_BITS) &&
    numbers.every((number, at) => number === String(at))
  );
}

/** A comment that counts nothing, such as `# New slice`, parts frames only if it comes again. */
async function repeatedComment(
  reader: TextReader,
  read: string[],
  layout: Layout,
): Promise<string | undefined> {
  const comments = new Set(read.map((line) => line.trim()));
  let characters = 0;
  while (read.length < 2 * MAX_FRAME_LINES && characters < MAX_FRAME_CHARACTERS) {
    const line = reader.readyLine() ?? (await reader.nextLine());
    if (line === undefined) break;
    read.push(line);
    characters += line.length;
    const text = line.trim();
    const role = line.includes(CLEAR) ? 'parting' : roleOf(text, layout);
    if (role === 'parting') break;
    if (role === 'row') continue;
    if (comments.has(text)) return text;
    comments.add(text);
  }
  return undefined;
}
