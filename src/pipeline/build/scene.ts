// One scene of a build. What goes in and comes out is plain data, so that it can cross threads.
import { LifereelError } from '../../model/errors.js';
import { OptionError } from '../options/parse.js';
import type { Written } from '../outputs.js';
import { render, type RenderOptions } from '../render.js';
import { verify, type Verdict } from './verify.js';

export interface Order {
  readonly options: RenderOptions;
  readonly check: boolean;
}

export interface Failure {
  readonly message: string;
  readonly hint?: string;
  readonly keys?: OptionError['keys'];
}

export interface Outcome {
  readonly written: readonly Written[];
  /** Under `check`, one for each output. */
  readonly verdicts: readonly Verdict[];
  readonly notes: readonly string[];
  readonly failure?: Failure;
}

export async function runScene({ options, check }: Order, signal?: AbortSignal): Promise<Outcome> {
  const notes: string[] = [];
  const task = { signal, onNote: (note: string) => notes.push(note) };
  const nothing = { written: [], verdicts: [], notes };
  try {
    if (check) return { ...nothing, verdicts: await verify(options, task) };
    return { ...nothing, written: await render(options, task) };
  } catch (error) {
    return { ...nothing, failure: failureOf(error) };
  }
}

/** Throws on what is not the scene's own failure: an abort, or a bug. */
export function failureOf(error: unknown): Failure {
  if (!(error instanceof LifereelError)) throw error;
  const keys = error instanceof OptionError ? error.keys : undefined;
  return { message: error.message, hint: error.hint, keys };
}
