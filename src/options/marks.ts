import * as v from 'valibot';
import { MAX_MARKS, type Mark } from '../model/mark.js';
import { nested, OptionError } from './parse.js';
import * as is from './values.js';

const generation = v.optional(is.integer(0, 2 ** 53));

const markSchema = nested(
  {
    text: v.optional(is.lettering),
    at: v.optional(is.position),
    box: v.optional(is.rect),
    arrow: v.optional(is.arrow),
    color: v.optional(v.string('a CSS colour')),
    from: generation,
    to: generation,
    velocity: v.optional(is.velocity),
  },
  'text and its place, a box or an arrow',
);

export const marksSchema = v.pipe(
  v.array(markSchema, 'a list of marks'),
  v.maxLength(MAX_MARKS, `at most ${MAX_MARKS} marks`),
  v.description('Text, boxes and arrows, tied to cells'),
);

export function checkMarks(marks: readonly Mark[] = []): void {
  marks.forEach((mark, index) => {
    const fault = faultIn(mark);
    if (fault) throw new OptionError(['marks', index], `marks.${index}${fault}`);
  });
}

function faultIn({ text, at, box, arrow, from = 0, to = Infinity }: Mark): string | null {
  if (text === undefined && !box && !arrow) return ': give text, a box or an arrow';
  if (!at && !box && !arrow) return '.at: missing, and there is no box or arrow';
  if (at && text === undefined) return '.text: missing, and at places only text';
  return to < from ? `: to ${to} is before from ${from}` : null;
}
