// A filter graph that reduces a picture to one pixel a box: the mean of the box's middle. It is
// what lets a 1080p frame cross the pipe as 130 kB in place of 8 MB.
import type { Size } from '../../model/rect.js';

/** Along one axis, `count` equal boxes that share `length` pixels. */
export interface Strip {
  readonly start: number;
  readonly length: number;
  readonly count: number;
}

export interface Mesh {
  readonly x: readonly Strip[];
  readonly y: readonly Strip[];
}

export const TO_RGBA = 'scale=flags=neighbor+accurate_rnd+full_chroma_int,format=rgba';

/** Keeps the even rows and the even columns. */
const EVERY_OTHER = 'field,transpose=cclock_flip,field,transpose=cclock_flip';

/** Half boxes from the first middle to the last, of which every other one is a middle. */
function halvesOf({ start, length, count }: Strip): Strip {
  const pitch = length / count;
  const inset = Math.round(pitch / 4);
  return { start: start + inset, length: Math.ceil(length - pitch / 2), count: 2 * count - 1 };
}

function reduction(across: Strip, down: Strip): string {
  const [x, y] = [across, down].map(halvesOf);
  return [
    `crop=${x.length}:${y.length}:${x.start}:${y.start}:exact=1`,
    `scale=${x.count}:${y.count}:flags=area+accurate_rnd`,
    'format=yuv444p|yuva444p|gbrp|gbrap',
    EVERY_OTHER,
    TO_RGBA,
  ].join(',');
}

/** Runs each graph on a copy of the picture, and stacks the results. */
function stacked(stack: string, name: string, graphs: readonly string[]): string {
  if (graphs.length === 1) return graphs[0];
  const [ins, outs] = ['in', 'out'].map((end) => graphs.map((_, i) => `[${name}${end}${i}]`));
  return [
    `split=${graphs.length}${ins.join('')}`,
    ...graphs.map((graph, i) => `${ins[i]}${graph}${outs[i]}`),
    `${outs.join('')}${stack}=${graphs.length}`,
  ].join(';');
}

/** A video may change its size midway, and is then scaled back to `size`. */
export function middlesFilter({ width, height }: Size, mesh: Mesh): string {
  const rows = mesh.y.map((down, row) => {
    const reductions = mesh.x.map((across) => reduction(across, down));
    return stacked('hstack', `row${row}`, reductions);
  });
  return `scale=${width}:${height},${stacked('vstack', 'all', rows)}`;
}
