import { existsSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { expect, type MatcherState } from 'vitest';
import { check, InputError, LifereelError, type CheckOptions, type SceneOptions } from './index.js';

export type MatchFramesOptions = Pick<CheckOptions, 'maxDiffCells' | 'maxDiffPixels' | 'report'>;

declare module 'vitest' {
  // A declaration merges only if it repeats the type parameter.
  // eslint-disable-next-line @typescript-eslint/no-unused-vars, @typescript-eslint/no-explicit-any
  interface Matchers<T = any> {
    /** Compares a scene's frames with the baseline in `__frames__/<test file>/<name>`. */
    toMatchFrames(name: string, options?: MatchFramesOptions): Promise<void>;
  }
}

/** One folder's name, on any system. */
const NAME = /^[^\\/:*?"<>|.\p{C}][^\\/:*?"<>|\p{C}]*$/u;

async function toMatchFrames(
  this: MatcherState,
  scene: SceneOptions,
  name: string,
  options?: MatchFramesOptions,
): Promise<{ pass: boolean; message: () => string }> {
  if (this.isNot) throw new InputError('toMatchFrames cannot be used with .not');
  if (typeof name !== 'string' || !NAME.test(name)) {
    throw new InputError(`toMatchFrames needs a name for a folder, got ${JSON.stringify(name)}`);
  }
  const { testFilePath, snapshotUpdateState } = this.snapshotState;
  // The peer dependency takes any version, so that an older vitest does not block an install.
  if (!snapshotUpdateState) throw new InputError('toMatchFrames needs vitest 4.1 or later');
  const baseline = join(dirname(testFilePath), '__frames__', basename(testFilePath), name);
  const isNew = !existsSync(baseline);
  const update = snapshotUpdateState === 'all' || (snapshotUpdateState === 'new' && isNew);
  const updateCommand = 'npx vitest run -u';
  const heading = `Frames "${name}" (${relative('.', baseline)})`;

  try {
    const result = await check({ ...scene, ...options, baseline, update, updateCommand });
    const tally = result.update?.changed && (isNew ? 'added' : 'updated');
    this.snapshotState[tally || (result.passed ? 'matched' : 'unmatched')].increment(
      this.task?.id ?? name,
    );
    return { pass: result.passed, message: () => `${heading}: ${result.message}` };
  } catch (error) {
    // Vitest prints only the message.
    if (error instanceof LifereelError && error.hint) error.message += `\n${error.hint}`;
    throw error;
  }
}

expect.extend({ toMatchFrames });
