import { InputError } from '../../model/errors.js';
import { quoted } from '../../model/printable.js';
import { matrixOf, type Matrix } from '../from-matrix.js';
import { isUnderTitles } from './block.js';
import { isComment, type TextReader } from './format.js';
import { tableClaims, type Axes } from './table.js';

/** Tables are looked for no deeper than this. */
const MAX_DEPTH = 8;

interface Found {
  readonly key: string;
  readonly table: Matrix;
  readonly axes?: Axes;
}

const opens = (text: string): boolean => /^(\[\s*)?\{\s*("|$)|^\[$/.test(text);

/** A JSON object that holds one matrix, or one list of `{"x": 1, "y": 2}`, under any key. */
export const jsonObject: TextReader = {
  isRow: (text) => opens(text) || /^"[^"]*"\s*:/.test(text),

  claims(_source, lines) {
    const start = lines.findIndex(({ text }) => opens(text));
    if (start < 0 || !isUnderTitles(lines.slice(0, start))) return [];
    const texts = lines.slice(start).map(({ text }) => text);
    if (!texts.some((text) => /"\s*:/.test(text))) return [];
    const json = parse(texts.filter((text) => !isComment(text)).join('\n'));
    const found = tablesIn(json, '', 0);
    if (found.length === 0) throw new InputError('this JSON holds no matrix');
    if (found.length > 1) {
      const keys = found.slice(0, 3).map(({ key }) => quoted(key));
      throw new InputError(`this JSON holds ${found.length} matrices, as at ${keys.join(', ')}`, {
        hint: 'Keep only the one to start from.',
      });
    }
    const { rule, name, title } = json as Record<string, unknown>;
    const extra = { rule: textOf(rule), name: textOf(name) ?? textOf(title) };
    return tableClaims(found[0].table, found[0].axes, extra);
  },
};

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new InputError('this is not valid JSON', { cause });
  }
}

function textOf(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

function isValue(value: unknown): value is number | boolean {
  return typeof value === 'number' || typeof value === 'boolean';
}

function tablesIn(value: unknown, key: string, depth: number): Found[] {
  if (typeof value !== 'object' || value === null || depth > MAX_DEPTH) return [];
  if (Array.isArray(value) && value.length > 0) {
    if (value.every((row) => Array.isArray(row) && row.every(isValue))) {
      return [{ key, table: matrixOf(value) }];
    }
    const points = value.map((item: Record<string, unknown> | null) => [
      item?.x,
      item?.y,
      item?.state ?? item?.alive ?? 1,
    ]);
    if (points.every((point) => point.every(isValue)))
      return [{ key, table: matrixOf(points), axes: 'xy' }];
  }
  return Object.entries(value).flatMap(([inner, item]) =>
    tablesIn(item, key ? `${key}.${inner}` : inner, depth + 1),
  );
}
