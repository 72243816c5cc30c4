import { diff, flags, writeJunit, type DiffResult, type Flag } from '../../src/index.js';
import { JSON_FLAG, type Command } from '../command.js';
import type { Session } from '../session.js';

export const MACHINE_FLAGS: readonly Flag[] = [
  JSON_FLAG,
  { name: 'junit', key: 'junit', takes: 'FILE', help: 'Write the verdict as JUnit XML' },
];

/** Tells the verdict in each way that was asked for, and gives the exit status. */
export async function deliver(
  name: string,
  { json, junit }: Record<string, unknown>,
  session: Session,
  compare: () => Promise<DiffResult>,
): Promise<number> {
  const record = async (outcome: DiffResult | Error): Promise<void> => {
    if (typeof junit === 'string') await writeJunit(junit, name, outcome);
  };
  const result = await compare().catch(async (error: Error) => {
    // An earlier run's file must not go on saying that all is well.
    if (!session.task.signal?.aborted) await record(error);
    throw error;
  });
  if (json) session.print(JSON.stringify(result));
  else if (!result.passed || !session.quiet) session.print(result.message);
  await record(result);
  return result.passed ? 0 : 1;
}

export const diffCommand: Command = {
  name: 'diff',
  operands: { usage: 'EXPECTED ACTUAL', min: 2, max: 2 },
  summary: 'Compare two renders cell by cell: baselines, PNG folders, PNG, GIF, APNG or video',
  examples: ['diff before.gif after.gif --report report', 'diff frames life.mp4 --cell-size 8'],
  flags: { Comparison: [...flags.diff, ...MACHINE_FLAGS] },

  run({ operands: [expected, actual], options: { json, junit, ...options } }, session) {
    return deliver(`${expected} and ${actual}`, { json, junit }, session, () =>
      diff(expected, actual, options, session.task),
    );
  },
};
